"""The protocol of `evaluate`: any actor, the same episodes, one reset each, nothing disturbed."""

import json
import math
import random

import gymnasium as gym
import numpy as np
import pytest
import stable_baselines3 as sb3
import torch
from gymnasium.spaces import Box, Dict, Discrete, Tuple
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv, VectorWrapper
from gymnasium.wrappers import TimeLimit
from scipy import stats
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

import minirl
from minirl import PPO, evaluate
from minirl.tools import EvalCallback
from minirl.tools._cli import main
from tests.helpers import exactly, learn, weights


def by_hand(act, env, seeds):
    returns = []
    for seed in seeds:
        (obs, _), total, over = env.reset(seed=seed), 0.0, False
        while not over:
            obs, reward, terminated, truncated, _ = env.step(act(obs))
            total, over = total + reward, terminated or truncated
        returns.append(total)
    return returns


def greedy(model):
    return lambda obs: model.predict(obs, deterministic=True)[0]


@pytest.mark.parametrize("kind", ["agent", "sb3", "rule"])
@pytest.mark.parametrize("form", ["id", "env", "sync", "wrapped"])
def test_episode_k_is_the_one_that_seed_plus_k_starts(kind, form):
    actor = {
        "agent": lambda: PPO("CartPole-v1", seed=0, n_envs=2),
        "sb3": lambda: sb3.PPO("MlpPolicy", "CartPole-v1", seed=1, device="cpu"),
        "rule": lambda: lambda obs: int(obs[2] > 0),
    }[kind]()
    three = gym.make_vec("CartPole-v1", 3, "sync")
    env = {"id": "CartPole-v1", "env": three.envs[0], "sync": three}.get(form, VectorWrapper(three))
    act = actor if kind == "rule" else greedy(actor)
    expected = by_hand(act, gym.make("CartPole-v1"), range(5, 12))
    result = evaluate(actor, env, 7, seed=5)
    assert result.returns == expected and result.cut == 0
    assert len(set(expected)) > 1, "equal returns cannot tell the episodes apart"
    assert result.interval == pytest.approx(stats.ttest_1samp(expected, 0).confidence_interval())


def test_an_sb3_model_sees_through_its_normalizer():
    envs = VecNormalize(DummyVecEnv([lambda: gym.make("Pendulum-v1", max_episode_steps=5)]))
    envs.obs_rms.mean += 3
    model = sb3.PPO("MlpPolicy", envs, seed=0, device="cpu")
    env = envs.venv.envs[0]
    expected = by_hand(lambda obs: greedy(model)(envs.normalize_obs(obs)), env, [0])
    assert evaluate(model, env, 1, seed=0).returns == pytest.approx(expected, rel=1e-12)


def test_predict_is_passed_its_state_its_starts_and_a_mask_if_it_takes_one():
    class Model:
        def predict(self, obs, state, episode_start, deterministic, action_masks):
            seen.append((state, *episode_start))
            return action_masks.nonzero()[0][-1], (state or 0) + 1

    seen = []
    result = evaluate(Model(), "Taxi-v4", 2, seed=0, env_kwargs={"max_episode_steps": 3})
    assert seen == [(None, True), (1, False), (2, False)] * 2
    assert result.returns == [-3, -3]  # no fines


class Echo(gym.Env):
    observation_space = Dict(x=Box(0, 1e10, (1,), np.float64), pair=Tuple([Discrete(3)] * 2))
    action_space = Dict(x=Box(0, 1e10, (1,), np.float64), gear=Discrete(2, start=1))

    def reset(self, *, seed=None, options=None):
        return {"x": np.array([1e9 + 0.5]), "pair": (1, 2)}, {}

    def step(self, action):
        assert action in self.action_space
        return self.reset()[0], action["x"][0], True, False, {}


def test_a_function_gets_and_gives_values_in_the_spaces_own_types():
    def rule(obs):
        return {"x": obs["x"] + 0.25, "gear": {(1, 2): 2}[obs["pair"]]}

    assert evaluate(rule, Echo, 2).returns == [1e9 + 0.75] * 2


@pytest.mark.parametrize(
    "actor, env, message",
    [
        (lambda obs: 0, None, "pass env="),
        (PPO, "CartPole-v1", "takes an agent"),
        ("CartPole-v1", None, "takes an agent"),
        (lambda obs: 2, "CartPole-v1", r"action must be in Discrete\(2\)"),
        (lambda obs: 0.5, "CartPole-v1", r"action must be in Discrete\(2\)"),
        (lambda obs: (0, None), "CartPole-v1", "action must be numbers"),
        (lambda obs: [0, 0], "Pendulum-v1", "action must have shape"),
    ],
)
def test_a_slip_is_named(actor, env, message):
    with pytest.raises((TypeError, ValueError), match=message):
        evaluate(actor, env)


class Scenarios(gym.Env):
    """Each reset takes the next of four scenarios. Scenario k lasts k + 1 steps, and pays k."""

    observation_space, action_space = Discrete(4), Discrete(2)
    resets = 0

    def reset(self, *, seed=None, options=None):
        self.k, self.t, self.resets = self.resets % 4, 0, self.resets + 1
        return self.k, {}

    def step(self, action):
        self.t += 1
        return self.k, self.k * (self.t == 1), self.t > self.k, False, {}


@pytest.mark.parametrize("mode", [None, *AutoresetMode])
def test_an_episode_takes_one_reset(mode):
    for actor in PPO(Scenarios), lambda obs: 0:
        env = Scenarios()
        given = env
        if mode:
            given = VectorWrapper(SyncVectorEnv([lambda env=env: env], autoreset_mode=mode))
        assert evaluate(actor, given, 4).returns == [0, 1, 2, 3] and env.resets == 4


def test_an_env_that_waits_or_is_not_needed_is_not_reset():
    envs = SyncVectorEnv([Scenarios] * 2)
    envs.envs[1].resets = 2
    assert evaluate(PPO(Scenarios), envs, 3).returns == [0, 2, 1]
    assert [vars(env)["resets"] for env in envs.envs] == [2, 3]


def test_fresh_envs_that_all_play_one_episode_are_pointed_out():
    for env in None, SyncVectorEnv([Scenarios] * 4):
        with pytest.warns(UserWarning, match="same episode.*one env object"):
            evaluate(PPO(Scenarios), env, 4, deterministic=False)
    assert evaluate(PPO(Scenarios), episodes=1).interval == (-math.inf, math.inf)
    assert evaluate(PPO("CartPole-v1"), env_kwargs={"max_episode_steps": 2}).std == 0


class Lasts(gym.Env):
    observation_space, action_space = Discrete(1), Discrete(2)

    def __init__(self, steps=math.inf):
        self.steps = steps

    def reset(self, *, seed=None, options=None):
        self.left = self.steps if seed % 2 else 3
        return 0, {}

    def step(self, action):
        self.left -= 1
        return 0, 1.0, False, not self.left, {}


def test_a_declared_limit_is_played_out_and_a_hidden_one_shows_as_cut():
    assert evaluate(lambda obs: 0, TimeLimit(Lasts(), 10_500), 1, seed=1).lengths == [10_500]
    with pytest.warns(UserWarning, match="1 of 2 episodes were cut short"):
        result = evaluate(lambda obs: 0, Lasts(10_500), 2, seed=0)
    assert result.lengths == [3, 10_000] and result.cut == 1 and "cut=1" in repr(result)
    assert evaluate(lambda obs: 0, Lasts(5), 2, seed=0, max_episode_steps=5).cut == 0


@pytest.mark.filterwarnings("ignore:.* episodes were cut short")
def test_the_callback_and_the_command_show_what_was_cut(tmp_path, capsys):
    agent = PPO("CartPole-v1", n_envs=2, n_steps=4, seed=0)
    learn(agent, 8, EvalCallback(8, 2, max_episode_steps=3)).save(tmp_path / "a.pt")
    assert agent.history["eval/cut"] == [2]
    command = f"evaluate {tmp_path}/a.pt --episodes 2 --max-episode-steps 3".split()
    assert main(command) == 0 and "2 of them cut short" in capsys.readouterr().out
    assert main([*command, "--json"]) == 0
    assert {"cut": 2, "interval": [3, 3]}.items() <= json.loads(capsys.readouterr().out).items()


class RandomAges(VectorEnv):
    """Episodes of 100 steps, of which `reset` skips a random part, as Isaac Lab's may."""

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}
    single_observation_space, single_action_space = Discrete(1), Discrete(2)

    def __init__(self, n):
        self.num_envs = n

    def reset(self, *, seed=None, options=None):
        self.age = np.random.default_rng(seed).integers(100, size=self.num_envs)
        return 0 * self.age, {}

    def step(self, actions):
        self.age = (self.age + 1) % 100
        zeros = 0 * self.age
        return zeros, zeros + 1, zeros, self.age == 0, {"final_obs": zeros}


@pytest.mark.parametrize("n", [1, 3, 64])
def test_episodes_that_a_batch_starts_at_random_ages_are_not_scored(n):
    assert evaluate(PPO(RandomAges(n)), RandomAges(n), 4).returns == [100] * 4


def test_a_batch_plays_its_episodes_in_a_row_unless_one_is_cut():
    class Counts(RandomAges):
        resets = 0

        def reset(self, **given):
            self.resets += 1
            return super().reset(**given)

    assert len(evaluate(lambda obs: 0, envs := Counts(2), 5).returns) == 5 and envs.resets == 1
    envs.max_episode_length = 100
    with pytest.warns(UserWarning, match="5 of 5"):
        assert evaluate(lambda obs: 0, envs, 5, max_episode_steps=7).lengths == [7] * 5


def test_nor_are_they_logged_if_the_batch_shows_its_ages():
    class Telling(RandomAges):
        episode_length_buf = property(lambda self: torch.tensor(self.age))

    history = learn(PPO(Telling(8), n_steps=200, n_epochs=1, seed=0), 1).history
    assert history.episode_returns == [100] * 8 and history["episode_return"] == [100]


GLOBALS = {
    "numpy": (np.random.seed, np.random.random),
    "python": (random.seed, random.random),
    "torch": (torch.manual_seed, lambda: torch.rand(()).item()),
}


class Reseeds(gym.Env):
    """Seeds a global generator, and pays its next two numbers."""

    observation_space, action_space = Discrete(1), Discrete(2)

    def __init__(self, kind):
        self.kind = kind

    def reset(self, *, seed=None, options=None):
        if seed is not None:
            GLOBALS[self.kind][0](seed)
        self.t = 0
        return 0, {}

    def step(self, action):
        self.t += 1
        return 0, GLOBALS[self.kind][1](), self.t == 2, False, {}


@pytest.mark.parametrize("kind", GLOBALS)
def test_the_global_generators_are_private_to_training_and_to_each_episode(kind, tmp_path):
    def make():
        return PPO(Reseeds, env_kwargs={"kind": kind}, n_envs=4, n_steps=8, n_epochs=1, seed=0)

    seed, draw = GLOBALS[kind]
    seed(1)
    expected = draw()
    seed(1)
    watched, plain = learn(make(), 320, EvalCallback(32, 2)), learn(make(), 320)
    assert draw() == expected
    assert len(set(watched.history.episode_returns)) == 160
    exactly(weights(watched), weights(plain))
    assert evaluate(plain, episodes=5, seed=7).returns == by_hand(int, Reseeds(kind), range(7, 12))


@pytest.mark.parametrize("kind", GLOBALS)
def test_a_checkpoint_holds_the_place_in_each_global_generator(kind, tmp_path):
    agent, draw = PPO("CartPole-v1", seed=0), GLOBALS[kind][1]
    with agent.random.active():
        first = draw()
    agent.save(tmp_path / "a.pt")
    with agent.random.active(), minirl.load(tmp_path / "a.pt").random.active():
        loaded = draw()
    with agent.random.active():
        assert draw() == loaded != first
