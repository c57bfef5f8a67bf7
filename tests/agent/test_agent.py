"""What an agent promises about learning, seeds, settings and its manners as a guest."""

import inspect
import math
import signal
import warnings

import gymnasium as gym
import numpy as np
import pytest
import torch
from torch import nn

import minirl
from minirl import A2C, PG, PPO
from minirl.errors import NonFiniteError
from tests.helpers import weights

SMALL = {"n_envs": 2, "n_steps": 16, "net_arch": [8]}
KEYS = {"timesteps", "episode_return", "policy_loss", "value_loss", "entropy", "approx_kl"}
KEYS |= {"explained_variance", "grad_norm", "learning_rate"}


def trained(algorithm=PPO, env="CartPole-v1", steps=96, callback=None, **settings):
    small = SMALL | {"memory_size": 4} if settings.get("memory") else SMALL
    return algorithm(env, **{"seed": 0, **small, **settings}).learn(steps, callback, False)


@pytest.mark.parametrize("algorithm", [PG, A2C, PPO])
@pytest.mark.parametrize("memory", [None, "lstm", "gru"])
@pytest.mark.parametrize("use_critic", [True, False])
@pytest.mark.parametrize("env", ["CartPole-v1", "Pendulum-v1"])
def test_every_combination_trains(algorithm, memory, use_critic, env):
    agent = trained(algorithm, env, steps=0, memory=memory, use_critic=use_critic)
    before = [p.clone() for p in agent.policy.parameters()]
    history = agent.learn(64, progress_bar=False).history
    assert not any(map(torch.equal, before, agent.policy.parameters()))
    assert KEYS <= set(history) and history["timesteps"] == [32, 64]
    for key, column in history.items():
        assert len(column) == 2 and all(type(x) in (int, float) for x in column)
        assert key.startswith("episode_") or all(map(math.isfinite, column))
    assert (history["value_loss"][0] > 0) == use_critic


@pytest.mark.parametrize("memory", [None, "lstm"])
def test_a_seed_fixes_the_run_whatever_else_happens(memory):
    def meddle(agent):
        torch.rand(3), np.random.rand(3)
        agent.predict(np.zeros(4))
        minirl.evaluate(agent, episodes=1, deterministic=False)
        trained(steps=1, seed=5)

    plain = trained(memory=memory)
    assert torch.equal(weights(plain), weights(trained(memory=memory, callback=meddle)))
    in_two_calls = trained(memory=memory, steps=32).learn(64, progress_bar=False)
    assert torch.equal(weights(plain), weights(in_two_calls))
    assert not torch.equal(weights(plain), weights(trained(memory=memory, seed=1)))


def test_an_unseeded_run_can_be_repeated_from_the_seed_that_it_drew():
    first = trained(seed=None)
    assert torch.equal(weights(first), weights(trained(seed=first.seed)))
    assert first.seed != trained(seed=None, steps=0).seed


def test_the_library_is_a_guest():
    def surroundings():
        rng = torch.get_rng_state().tolist(), np.random.get_state()[1].tolist()
        handlers = signal.getsignal(signal.SIGINT), list(warnings.filters)
        return rng, handlers, torch.get_num_threads(), torch.is_grad_enabled()

    PPO("CartPole-v1", **SMALL).learn(1)  # torch's own imports add filters
    before = surroundings()
    minirl.evaluate(PPO("CartPole-v1", **SMALL).learn(1), episodes=1)
    assert surroundings() == before


def test_it_learns_inside_no_grad():
    with torch.no_grad():
        assert torch.equal(weights(trained()), weights(trained(steps=0).learn(96, None, False)))
        assert not torch.equal(weights(trained()), weights(trained(steps=0)))


def test_the_progress_bar_shows_steps_and_return(capsys):
    PPO("CartPole-v1", seed=0, **SMALL).learn(100)
    last = capsys.readouterr().err.strip().split("\r")[-1]
    assert "100%" in last and "return" in last


def test_schedules_follow_the_total_step_count():
    agent = trained(steps=64, learning_rate=[(0, 1e-3), (128, 0)]).learn(96, progress_bar=False)
    assert agent.history["learning_rate"] == pytest.approx([1e-3, 7.5e-4, 5e-4, 2.5e-4, 0])
    h = trained(A2C, steps=64, ent_coef=[(0, 0), (32, 1)], vf_coef=0).history
    bonus = np.subtract(h["policy_loss"], h["loss"]) / h["entropy"]
    assert bonus == pytest.approx([0, 1], abs=1e-5)
    h = trained(steps=64, clip_range=[(0, 9), (32, 0)]).history
    assert h["clip_fraction"][0] == 0 and h["clip_fraction"][1] > 0.8


def test_target_kl_ends_an_update_and_the_penalty_adapts():
    assert trained().history["minibatches"] == [8, 8, 8]
    assert trained(target_kl=1e-9).history["minibatches"] == [2, 2, 2]
    assert trained(kl_coef=1, learning_rate=0).history["kl_coef"] == [1, 0.5, 0.25]
    assert trained(kl_coef=1, target_kl=1e-9, n_epochs=1).history["kl_coef"] == [1, 2, 4]


@pytest.mark.parametrize("by", ["global_norm", "norm", "value"])
def test_clipping_bounds_the_step(by):
    settings = {"optimizer": "sgd", "learning_rate": 1, "max_grad_norm": 1e-3, "grad_clip_by": by}
    before, after = trained(A2C, steps=0), trained(A2C, steps=1, **settings)
    moves = [(a - b).detach() for a, b in zip(after.parameters, before.parameters)]
    size = {
        "global_norm": (weights(after) - weights(before)).norm(),
        "norm": max(move.norm() for move in moves),
        "value": max(move.abs().max() for move in moves),
    }
    assert size[by] == pytest.approx(1e-3, rel=1e-3) and after.history["grad_norm"][0] > 0.01


def test_changing_a_setting_works_or_raises():
    agent = trained(steps=32)
    agent.learning_rate, agent.n_steps = 0, 5
    before = weights(agent)
    assert agent.learn(1, progress_bar=False).num_timesteps == 42
    assert torch.equal(before, weights(agent))
    for name, value in {"n_envs": 4, "memory": "gru", "device": "cpu", "lr": 1, "gama": 1}.items():
        with pytest.raises(AttributeError, match=name):
            setattr(agent, name, value)
    for name, value in {"gamma": 2, "seq_len": 6, "n_steps": 0}.items():
        with pytest.raises(ValueError, match=name):
            setattr(agent, name, value)
    assert (agent.gamma, agent.seq_len, agent.n_steps) == (0.99, None, 5)


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"learning_rat": 1}, "'learning_rate'"),
        ({"num_sgd_iter": 1}, "'n_epochs'"),
        ({"clip_coef": 1}, "'clip_range'"),
        ({"vf_clip_param": 10}, "squared error"),
        ({"n_steps": 8, "seq_len": 9}, "seq_len=9 is above n_steps=8"),
        ({"n_envs": 0}, "n_envs must be"),
        ({"activation": nn.ReLU}, "'relu'"),
        ({"learning_rate": lambda progress: 1e-3}, "schedule"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        PPO("CartPole-v1", **settings)


def test_the_signature_lists_every_setting():
    parameters = inspect.signature(PPO).parameters
    assert set(trained(steps=0).settings) <= set(parameters)
    assert parameters["gamma"].annotation is float and parameters["gamma"].default == 0.99


def test_a_given_env_fixes_n_envs():
    assert PPO(gym.make("CartPole-v1")).rollout_shape == (512, 1)
    with pytest.raises(ValueError, match="n_envs=4"):
        PPO(gym.make_vec("CartPole-v1", 3), n_envs=4)


def test_filler_rows_are_not_steps():
    short = {"env_kwargs": {"length": 2}}
    envs = gym.make_vec("minirl/RepeatAfterMe-v0", 1, length=2)
    assert A2C(envs, n_steps=1).learn(5, None, False).history["timesteps"] == [1, 2, 3, 4, 5]
    own = trained(A2C, "minirl/RepeatAfterMe-v0", 32, **short)
    assert own.history.episode_lengths == [2] * 16


def test_a_nan_from_the_model_changes_nothing():
    class Breaks(nn.Linear):
        def __init__(self, observation_space, action_space):
            super().__init__(4, 3)

        def forward(self, obs, state):
            out = super().forward(obs)
            return out[..., :2], out[..., 2] * (math.nan if self.training else 1), state

    agent = PPO("CartPole-v1", model=Breaks, n_envs=2, n_steps=8)
    before = {key: x.clone() for key, x in agent.policy.state_dict().items()}
    with pytest.raises(NonFiniteError, match="value for env 0, step 0"):
        agent.learn(1, progress_bar=False)
    torch.testing.assert_close(agent.policy.state_dict(), before, atol=0, rtol=0)
    assert agent.num_timesteps == agent.return_moments.n == 0


def test_predict_takes_one_observation_or_a_batch():
    agent = trained(env="Pendulum-v1", memory="lstm")
    obs = np.random.default_rng(0).normal(size=(5, 3))
    actions, state = agent.predict(obs, deterministic=True)
    action, _ = agent.predict(obs[2], deterministic=True)
    assert actions.shape == (5, 1) and action == pytest.approx(actions[2], abs=1e-6)
    assert agent.predict_value(obs[2]) == pytest.approx(agent.predict_value(obs)[2], rel=1e-4)
    assert agent.predict_distribution(obs[2])[0].mean == pytest.approx(action, abs=1e-6)

    again, _ = agent.predict(obs, state, np.arange(5) == 1, deterministic=True)
    assert (again == actions)[:, 0].tolist() == [False, True, False, False, False]
    assert trained().predict(np.zeros(4))[1] is None
    with pytest.raises(ValueError, match="needs a critic"):
        trained(PG).predict_value(np.zeros(4))


@pytest.mark.parametrize("algorithm, steps", [(PPO, 30_000), (A2C, 120_000)])
def test_memory_solves_what_no_memory_cannot(algorithm, steps):
    """A short form of the runs on the benchmark pages."""
    task = {"env": "minirl/RepeatAfterMe-v0", "seed": 0, "gamma": 0.5, "learning_rate": 3e-3}
    agent = algorithm(**task, memory="lstm", memory_size=16).learn(steps, None, False, 90)
    assert minirl.evaluate(agent, seed=0).mean >= 90
    without = algorithm(**task).learn(agent.num_timesteps // 4, progress_bar=False)
    assert abs(minirl.evaluate(without, seed=0).mean) < 12


class Careless(nn.Module):
    """Edits its observation and its state in place, and has a layer that starts frozen."""

    def __init__(self, observation_space, action_space):
        super().__init__()
        self.frozen, self.head = nn.Linear(4, 4).requires_grad_(False), nn.Linear(4, 3)

    def initial_state(self, batch_size):
        return (torch.zeros(batch_size),)

    def forward(self, obs, state):
        out = self.head(self.frozen(obs.mul_(3)))
        return out[..., :2], out[..., 2], (state[0].add_(len(obs)),)


def test_a_model_cannot_edit_the_record():
    settings = {"n_envs": 1, "n_steps": 4, "normalize_obs": False, "learning_rate": 0}
    agent = A2C("CartPole-v1", seed=0, model=Careless, **settings)
    rollout, _ = agent.collect()
    assert rollout.states[0][:, 0].tolist() == [0, 1, 2, 3]
    agent.update(rollout)
    assert agent.history["approx_kl"][0] < 1e-9


def test_a_layer_that_is_unfrozen_later_learns():
    agent = A2C("CartPole-v1", seed=0, model=Careless, n_envs=1, n_steps=4)
    layer = agent.policy.model.frozen
    before = layer.weight.clone()
    for thawed in (False, True):
        layer.requires_grad_(thawed)
        agent.learn(1, progress_bar=False)
        assert torch.equal(layer.weight, before) != thawed


def test_copies_of_an_agent_share_nothing():
    original, twin = trained(steps=32), trained(steps=0)
    twin.load_state_dict(original.state_dict())
    twin.learn(32, progress_bar=False)
    original.learn(64, progress_bar=False)
    assert torch.equal(weights(original), weights(trained()))


def test_a_default_that_would_be_ignored_is_refused():
    class Forgetful(PPO):
        gamma = 0.5

    with pytest.raises(TypeError, match="Forgetful sets gamma.*@dataclass"):
        Forgetful("CartPole-v1")
    with pytest.raises(AttributeError, match="A2C has no setting 'n_epochs'"):
        trained(A2C, steps=0).n_epochs = 4


def test_the_default_epochs_follow_the_memory_and_stay_a_number():
    assert [PPO("CartPole-v1", memory=memory).n_epochs for memory in (None, "gru")] == [8, 4]
    agent = PPO("CartPole-v1", memory="gru", n_epochs=9)
    assert agent.n_epochs == 9
    agent.n_epochs = None
    assert agent.n_epochs == 4


def test_the_habits_of_sb3_get_a_pointer():
    with pytest.raises(TypeError, match="takes the env first"):
        PPO("MlpPolicy", "CartPole-v1")
    with pytest.raises(TypeError, match="progress_bar="):
        PPO("CartPole-v1", verbose=1)
    with pytest.raises(TypeError, match="TensorBoardLogger"):
        PPO("CartPole-v1", tensorboard_log="logs")
