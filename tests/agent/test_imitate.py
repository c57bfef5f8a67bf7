"""`imitate` clones any policy, refuses bad demonstrations, and hands the clone to `learn` whole."""

import copy

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Tuple

import minirl
from minirl import A2C, PG, PPO
from minirl.envs._checks import Spaces
from minirl.spaces import tree_leaves
from tests.helpers import exactly, learn, weights

QUICK = {"n_epochs": 150, "learning_rate": 0.02, "progress_bar": False}
RNG = np.random.default_rng(0)
POLES = RNG.normal(0, [1, 1, 0.05, 0.5], (200, 4))
BALANCING = [(POLES, (POLES[:, 2] + 0.2 * POLES[:, 3] > 0).astype(int))]
ACTIONS = [
    Discrete(3, start=-1),
    MultiDiscrete([[2, 3], [4, 2]], start=[[1, 0], [-2, 0]]),
    MultiBinary((2, 2)),
    Box(2, 6, (2,), np.float64),
    Box(-1, 1, ()),
    Box(0, 9, (2,), np.int64),
    Dict(a=Discrete(4), b=Tuple([Box(-1, 1, (2, 1)), MultiBinary(2)])),
]


@pytest.mark.parametrize(
    "space, squash", [(x, False) for x in ACTIONS] + [(ACTIONS[3], True), (ACTIONS[-1], True)]
)
def test_any_action_space(space, squash):
    space.seed(0)
    seen = Dict(room=Discrete(3, start=1), far=Box(0, 1e4, (1,)))
    observations = [{"room": i + 1, "far": [5000.0 + i]} for i in range(3)]
    actions = [space.sample() for _ in observations]
    agent = PPO(Spaces(seen, space), squash=squash, seed=0)
    assert agent.imitate([(observations, actions)], **QUICK) is agent
    for obs, action in zip(observations, actions):
        for got, wanted in zip(
            *map(tree_leaves, (agent.predict(obs, deterministic=True)[0], action))
        ):
            np.testing.assert_allclose(got, wanted, atol=0.1)


def test_images_and_squashed_actions_at_their_bounds():
    frames = RNG.integers(256, size=(2, 16, 16, 3), dtype=np.uint8)
    agent = PPO(Spaces(Box(0, 255, (16, 16, 3), np.uint8), Box(0, 2, (1,))), squash=True, seed=0)
    agent.imitate([(frames, [[0], [2]])], n_epochs=100, progress_bar=False)
    np.testing.assert_allclose(agent.predict(frames, deterministic=True)[0], [[0], [2]], atol=0.1)


@pytest.mark.parametrize("memory, seq_len", [("lstm", None), ("attention", None), ("gru", 4)])
def test_memory_reaches_across_sequences_and_not_across_episodes(memory, seq_len):
    """The first observation is the answer throughout, and the episodes' lengths differ."""
    episodes = [([bit] + [2] * n, [bit] * (n + 1)) for bit in (0, 1) for n in (2, 9, 14)]
    agent = PPO(Spaces(Discrete(3), Discrete(2)), memory=memory, seq_len=seq_len, seed=0)
    agent.imitate(episodes, n_epochs=60, progress_bar=False)
    for observations, actions in episodes:
        state = None
        for obs, action in zip(observations, actions):
            dist, state = agent.predict_distribution(obs, state)
            assert dist.probs[action] > 0.9


@pytest.mark.parametrize("in_obs", [False, True])
def test_a_forced_action_teaches_nothing(in_obs):
    """Unmasked, the likeliest action would be 0. But 1 was chosen whenever it was allowed."""
    masks, actions = [[1, 0]] * 9 + [[1, 1]], [0] * 9 + [1]

    class Blind(torch.nn.Module):
        def __init__(self, *spaces):
            super().__init__()
            self.out = torch.nn.Parameter(torch.zeros(3))

        def forward(self, obs, state):
            out = self.out.expand(*tree_leaves(obs)[0].shape[:2], 3)
            return out[..., :2], out[..., 2], state

    space = Dict(action_mask=MultiBinary(2)) if in_obs else Discrete(1)
    observations = [{"action_mask": mask} if in_obs else 0 for mask in masks]
    episode = (observations, actions) if in_obs else (observations, actions, masks)
    for setting, likeliest in (None, 1), (False, 0):
        agent = PPO(Spaces(space, Discrete(2)), model=Blind, action_masks=setting, seed=0)
        agent.imitate([episode], **QUICK)
        assert agent.policy.model.out[:2].argmax() == likeliest
        assert agent.action_masks is (setting is None)


GOOD = np.zeros((3, 4)), [0, 1, 0]


@pytest.mark.parametrize(
    "env, bad, words",
    [
        ("CartPole-v1", (np.zeros((4, 4)), [0, 1, 0]), "step 3: .*4 observations, 3 actions"),
        ("CartPole-v1", (*GOOD, [[1, 1]]), "step 1: .*1 masks"),
        (
            "CartPole-v1",
            (GOOD[0], [0, 1, 2]),
            r"step 2: the action must be in Discrete\(2\), got 2",
        ),
        ("CartPole-v1", (GOOD[0], [0, 0.5, 1]), "step 1: the action must be in"),
        ("CartPole-v1", (GOOD[0], [0, "left", 1]), "step 1: the action must be numbers"),
        ("CartPole-v1", ([[0] * 4, [0] * 3], [0, 1]), "step 1: the observation must have shape"),
        (
            "CartPole-v1",
            ([[0] * 4, [np.nan] * 4], [0, 1]),
            "step 1: the observation must be finite",
        ),
        ("CartPole-v1", (*GOOD, [[1, 1], [1, 0], [1, 1]]), "step 1: the action mask forbids"),
        ("Pendulum-v1", (np.zeros((2, 3)), [[2.0], [2.1]]), "step 1: the action must be in Box"),
        ("Pendulum-v1", (np.zeros((2, 3)), [[0], [np.inf]]), "step 1: the action must be finite"),
        (Spaces(Discrete(1), MultiBinary(2)), ([0], [[0, 2]]), "step 0: the action must be in"),
    ],
)
def test_a_bad_demonstration_is_named_and_changes_nothing(env, bad, words):
    agent = PPO(env, seed=0)
    before, settings = copy.deepcopy(agent.policy.state_dict()), agent.settings
    good = [agent.observation_space.sample()], [agent.action_space.sample()]
    with pytest.raises(ValueError, match=f"^episode 1, {words}"):
        agent.imitate([good, bad])
    exactly(agent.policy.state_dict(), before)
    assert agent.settings == settings


@pytest.mark.parametrize(
    "episodes", [BALANCING[0], [{"obs": GOOD[0], "actions": GOOD[1]}], [], [([], [])]]
)
def test_what_is_no_list_of_episodes_is_refused(episodes):
    with pytest.raises((TypeError, ValueError), match="in a list|at least one"):
        PPO("CartPole-v1").imitate(episodes)


def test_the_seed_decides_whatever_form_the_data_have(capsys):
    ((obs, actions),), state = BALANCING, torch.get_rng_state()
    forms = (
        BALANCING,
        iter([[obs.tolist(), list(actions)]]),
        [(torch.tensor(obs), torch.tensor(actions))],
    )
    clones = [PPO("CartPole-v1", seed=0).imitate(x, n_epochs=2, batch_size=50) for x in forms]
    exactly([weights(x) for x in clones[1:]], [weights(clones[0])] * 2)
    exactly(torch.get_rng_state(), state)
    assert "imitate" in capsys.readouterr().err and not clones[0].policy.training


def test_the_statistics_are_the_demonstrations_and_stay():
    still = POLES * [0, 1, 1, 1] + [0.1, 0, 0, 0]
    agent = PPO("CartPole-v1", seed=0).imitate([(still, BALANCING[0][1])], 1, progress_bar=False)
    learn(agent.imitate(BALANCING, 1, progress_bar=False), 1)
    moments = agent.policy.normalizer.parts[0].moments
    np.testing.assert_allclose(moments.mean, still.mean(0), atol=1e-6)
    np.testing.assert_allclose(moments.var, [1, *still.var(0)[1:]], rtol=1e-5)


def test_defaults_become_those_of_a_trained_agent_and_given_values_stay(tmp_path):
    agent = PPO("CartPole-v1", ent_coef=0.01, seed=0).imitate(BALANCING, 1, progress_bar=False)
    agent.save(tmp_path / "clone.pt")
    for each in agent, minirl.load(tmp_path / "clone.pt"):
        assert (each.learning_rate, each.n_steps, each.ent_coef) == (1e-4, 128, 0.01)
        assert (each.num_timesteps, each.critic_warmup, each.freeze_obs_stats) == (0, 10_000, True)
    assert PG("CartPole-v1").imitate(BALANCING, 1, progress_bar=False).critic_warmup == 0


def test_a_reset_of_the_step_count_does_not_lengthen_the_warm_up(tmp_path):
    agent, path = PPO("CartPole-v1", seed=0), tmp_path / "agent.pt"
    agent.num_timesteps = 10**6
    agent.imitate(BALANCING, 1, progress_bar=False).save(path)
    assert minirl.load(path).critic_warmup == 1_010_000
    assert minirl.load(path, reset_num_timesteps=True).critic_warmup == 10_000
    assert minirl.load(path, reset_num_timesteps=True, critic_warmup=5).critic_warmup == 5


@pytest.mark.parametrize("cls, settings", [(PPO, {}), (PPO, {"share_layers": True}), (A2C, {})])
def test_the_critic_learns_alone_and_then_the_policy_starts_gently(cls, settings):
    agent = cls("CartPole-v1", n_steps=16, ent_coef=0.1, adaptive_lr=0.01, seed=0, **settings)
    agent.imitate(BALANCING, n_epochs=20, progress_bar=False).critic_warmup = 1024
    cold, value = copy.deepcopy(agent), agent.predict_value(POLES)
    start, cold.critic_warmup = agent.predict_distribution(POLES)[0], 0
    moved = [start.kl(learn(x, 1024).predict_distribution(POLES)[0]).mean() for x in (agent, cold)]
    assert moved[0] < moved[1] / 3
    assert agent.predict_value(POLES).mean() > value.mean() + 1
    history = learn(agent, 1).history
    assert history["learning_rate"][-1] == history["learning_rate"][0]
    assert {int(x["step"]) for x in agent.optim.state.values()} == {history["minibatches"][-1]}


@pytest.mark.slow
@pytest.mark.parametrize("continuous", [False, True])
def test_a_clone_of_the_lander_lands_and_goes_on_landing(continuous):
    from gymnasium.envs.box2d.lunar_lander import heuristic

    env, episodes = gym.make("LunarLander-v3", continuous=continuous), []
    for seed in range(2000, 2050):
        steps, obs, ends = [], env.reset(seed=seed)[0], ()
        while not any(ends):
            steps.append((obs, heuristic(env, obs)))
            obs, _, *ends, _ = env.step(steps[-1][1])
        episodes.append(tuple(zip(*steps)))
    agent = PPO("LunarLander-v3", env_kwargs={"continuous": continuous}, seed=5)
    agent.imitate(episodes, progress_bar=False)
    for steps in 0, 12_000, 8_000, 20_000:
        assert minirl.evaluate(learn(agent, steps), episodes=60, seed=0).mean > 200
