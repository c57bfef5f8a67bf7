"""Workers and A3C, with every worker in this process. test_ray.py has the real ones."""

import sys
import threading

import gymnasium as gym
import numpy as np
import pytest
import torch
from torch import nn

import minirl
from minirl import A2C, A3C, PG, PPO
from minirl.errors import EnvError, NonFiniteError, ReplayWarning
from minirl.scale._workers import WorkerWarning
from minirl.sequences import replay
from minirl.spaces import tree_leaves
from minirl.testing import in_process
from tests.helpers import learn


class Counter(gym.Env):
    """Shows a number of its own and how many steps it has taken."""

    observation_space, action_space = gym.spaces.Box(0, 1e4, (2,)), gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.name, self.t = self.np_random.random(), 0
        return np.float32([self.name, 0]), {}

    def step(self, action):
        self.t += 1
        return np.float32([self.name, self.t]), 1.0, False, False, {}


FAULTS = []  # what the coming steps of `Faulty` do: None is a sound step


class Faulty(Counter):
    def step(self, action):
        fault = FAULTS.pop(0) if FAULTS else None
        if isinstance(fault, BaseException):
            raise fault
        obs, reward, *rest = super().step(action)
        return obs, reward if fault is None else fault, *rest


@pytest.fixture
def faults():
    yield FAULTS
    FAULTS.clear()


class Modes(nn.Module):
    """Counts its calls in train mode, and refuses a mode that does not go with the gradients."""

    def __init__(self, observation_space, action_space, dropout=0.0):
        super().__init__()
        self.net = nn.Sequential(nn.Linear(2, 8), nn.Dropout(dropout), nn.Linear(8, 3))
        self.register_buffer("losses", torch.zeros(()))

    def forward(self, obs, state):
        assert self.training == torch.is_grad_enabled()
        self.losses += self.training
        out = self.net(obs)
        return out[..., :2], out[..., 2], state


def test_16000_steps_over_28_workers_are_split_and_joined():
    agent = in_process(PPO(Counter, workers=28, n_envs=160, n_steps=100, batch_size=4000, seed=0))
    rollout, _ = agent.collect()
    assert sorted(agent.source.shares) == [5] * 8 + [6] * 20
    assert {x.shape[:2] for x in tree_leaves(rollout)} == {(100, 160)}
    names, steps = rollout.obs[..., 0], rollout.obs[..., 1]
    assert (names == names[0]).all() and len(set(names[0])) == 160  # one env a column, no twins
    assert (steps == np.arange(100)[:, None]).all()
    np.testing.assert_array_equal(rollout.next_values[:-1], rollout.values[1:])
    last = np.stack([names[0], np.full(160, 100)], 1)
    np.testing.assert_allclose(rollout.next_values[-1], agent.predict_value(last), atol=1e-5)
    agent.update(rollout)
    assert agent.history["timesteps"] == [16_000]
    assert agent.history["minibatches"] == [4 * agent.n_epochs]
    (part,) = agent.policy.normalizer.parts
    seen = rollout.obs.reshape(-1, 2).astype(float)
    assert part.moments.n == 16_000
    np.testing.assert_allclose([part.moments.mean, part.moments.var], [seen.mean(0), seen.var(0)])


@pytest.mark.parametrize("cls", [PPO, A2C, PG])
def test_workers_act_with_the_learners_weights_and_keep_their_own_state(cls):
    agent = in_process(cls("CartPole-v1", workers=2, n_envs=5, n_steps=12, memory="lstm", seed=0))
    learn(agent, 120)
    rollout, _ = agent.collect()
    assert rollout.states[0][0][~rollout.starts[0]].any()
    (batch,) = agent.prepare(rollout).epoch()
    with agent.policy.mode(learning=False):
        torch.testing.assert_close(replay(agent.policy, batch)[0], batch.params)


def test_live_settings_reach_the_workers_and_infos_come_back():
    def make():
        env = gym.wrappers.TimeLimit(Counter(), 3)
        step = env.step
        env.step = lambda action: (*step(action)[:4], {"x": 7, "lock": threading.Lock()})
        return env

    agent = learn(in_process(PPO(make, workers=2, n_envs=2, n_steps=4, seed=0)), 8)
    agent.n_steps, agent.info_keywords = 6, ["x"]
    assert learn(agent, 1).history["timesteps"] == [8, 20]
    assert agent.history["info/x"][-1] == 7


@pytest.mark.parametrize("cls", [PPO, A3C])
def test_a_failed_rollout_is_dropped_whole(cls, faults):
    agent = in_process(cls(Faulty, workers=2, n_envs=2, n_steps=4, seed=0))
    faults += [1e6, 1e6, OSError("hiccup")]
    with pytest.warns(WorkerWarning, match=r"(?s)worker 0 failed.*OSError: hiccup"):
        learn(agent, 16)
    assert agent.num_timesteps == agent.return_moments.n == 16
    assert agent.return_moments.mean < 10


@pytest.mark.parametrize("cls", [PPO, A3C])
@pytest.mark.parametrize("sound_steps", [0, 6])
def test_an_env_that_keeps_failing_ends_the_run_and_leaves_a_usable_agent(
    cls, sound_steps, faults, tmp_path
):
    agent = learn(in_process(cls(Faulty, workers=1, n_envs=1, n_steps=4, seed=0)), 4)
    faults += [*[None] * sound_steps, OSError("no physics")] * 20
    with pytest.warns(WorkerWarning), pytest.raises(EnvError, match="keeps failing") as caught:
        learn(agent, 1000)
    assert "raise fault" in str(caught.value) and "OSError: no physics" in str(caught.value)
    agent.save(tmp_path / "agent.pt")
    faults.clear()
    before = agent.num_timesteps
    assert learn(agent, 4).num_timesteps == before + 4


def test_lost_workers_end_the_run_only_if_five_come_in_a_row(monkeypatch):
    agent = learn(in_process(PPO(Counter, workers=1, n_envs=1, n_steps=4, seed=0)), 4)
    wait, losses = agent.source.pool.wait, iter(([True] * 4 + [False]) * 2 + [True] * 5)

    def lossy():
        i, reply = wait()
        return i, "killed" if next(losses) else reply

    monkeypatch.setattr(agent.source.pool, "wait", lossy)
    with pytest.warns(WorkerWarning), pytest.raises(EnvError, match="0 keeps failing: its process"):
        learn(agent, 1000)
    assert agent.num_timesteps == 12


@pytest.mark.parametrize("cls", [PPO, A3C])
@pytest.mark.parametrize(
    "fault, error", [(np.nan, NonFiniteError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_a_nan_or_ctrl_c_is_not_retried_and_learning_can_go_on(cls, fault, error, faults):
    agent = in_process(cls(Faulty, workers=2, n_envs=2, n_steps=4, seed=0))
    faults.append(fault)
    with pytest.raises(error):
        learn(agent, 8)
    assert agent.source is None and agent.num_timesteps == 0
    assert learn(agent, 8).num_timesteps == 8


@pytest.mark.parametrize("cls", [PPO, A3C])
def test_workers_act_in_eval_mode_and_every_loss_is_in_train_mode(cls):
    agent = in_process(cls(Counter, model=Modes, workers=1, n_envs=2, n_steps=4, seed=0))
    assert learn(agent, 24).policy.model.losses == sum(agent.history["minibatches"])


def test_a_warning_in_a_worker_reaches_the_learner_once():
    agent = in_process(A3C(Counter, model=lambda *spaces: Modes(*spaces, dropout=0.5), seed=0))
    with pytest.warns(ReplayWarning, match="dropout"):
        learn(agent, 300)


def test_an_env_that_cannot_be_sent_is_refused_before_any_worker_starts():
    lock = threading.Lock()
    agent = in_process(PPO(lambda: lock and Counter(), workers=2))
    with pytest.raises(TypeError, match="by pickle"):
        learn(agent, 1)


def test_without_ray_workers_are_refused_but_a_saved_a3c_loads(monkeypatch, tmp_path):
    agent = learn(in_process(A3C("CartPole-v1", seed=0)), 200)
    agent.save(tmp_path / "agent.pt")
    monkeypatch.setitem(sys.modules, "ray", None)
    for build in (lambda: PPO("CartPole-v1", workers=1), lambda: A3C("CartPole-v1")):
        with pytest.raises(ImportError, match="ray"):
            build()
    loaded, obs = minirl.load(tmp_path / "agent.pt"), np.ones(4)
    assert type(loaded) is A3C and loaded.workers == 0
    assert loaded.predict_value(obs) == agent.predict_value(obs)
    assert learn(loaded, 1).history["staleness"][-1] == 0


def test_a_loaded_agent_takes_workers_if_it_has_an_env(tmp_path):
    PPO(Counter, n_envs=4, n_steps=4).save(path := tmp_path / "agent.pt")
    with pytest.raises(ValueError, match="pass env="):
        learn(in_process(minirl.load(path, workers=2)), 1)
    assert learn(in_process(minirl.load(path, Counter, workers=3)), 1).num_timesteps == 16


class Tagged(gym.Env):
    """Each episode is one step that pays `tag`, and only action 1 is allowed."""

    observation_space, action_space, tag = gym.spaces.Discrete(1), gym.spaces.Discrete(2), 0

    def reset(self, *, seed=None, options=None):
        return 0, {"action_mask": [0, 1]}

    def step(self, action):
        assert action == 1
        return 0, self.tag, True, False, {}


@pytest.mark.parametrize("cls", [A2C, A3C])
def test_workers_get_the_recipe_find_the_mask_and_count_equally(cls, tmp_path):
    agent = cls(Tagged, n_envs=4, n_steps=5, workers=0, seed=0)
    agent.envs.set_attr("tag", [1, 2, 3, 10])
    agent.save(tmp_path / "a.pt")
    agent = learn(in_process(minirl.load(tmp_path / "a.pt", Tagged, workers=2)), 40)
    assert agent.action_masks is True and agent.history["episode_return"][-1] == 4
