"""`agent.envs` reaches every kind of env."""

from copy import deepcopy

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv, VectorWrapper
from gymnasium.wrappers import RecordEpisodeStatistics, TimeLimit

import minirl
from minirl import PPO
from minirl.errors import EnvError

SMALL = {"n_steps": 4, "n_epochs": 1, "seed": 0}


class Levels(gym.Env):
    """Shows the `level` that it had at its reset, and pays its present one."""

    observation_space, action_space = Box(0, 99, (1,)), Discrete(2)
    level, t, index, make, goal = 1, "own", "own", "own", None

    def reset(self, *, seed=None, options=None):
        self.shown = np.float32([self.level])
        return self.shown, {}

    def step(self, action):
        return self.shown, self.level, False, False, {}

    def harder(self, by=1):
        self.level += by
        return self.level


def wrapped():
    return RecordEpisodeStatistics(TimeLimit(Levels(), 50))


FORMS = {
    "sync": lambda: (wrapped, {"n_envs": 2}),
    "async": lambda: (wrapped, {"n_envs": 2, "vector": "async"}),
    "own Env": lambda: (wrapped(), {}),
    "own sync": lambda: (VectorWrapper(SyncVectorEnv([wrapped] * 2)), {}),
    "own async": lambda: (AsyncVectorEnv([wrapped] * 2), {}),
}


@pytest.fixture(params=FORMS)
def agent(request):
    env, options = FORMS[request.param]()
    with PPO(env, **SMALL, **options) as agent:
        yield agent
    if not callable(env):
        env.close()


def test_a_value_reaches_the_first_reset_and_later_steps(agent):
    n = agent.envs.num_envs
    assert agent.envs.get_attr("level") == (1,) * n
    agent.envs.set_attr("level", 3)
    rollout = agent.collect()[0]
    assert (rollout.obs == 3).all() and (rollout.rewards == 3).all()
    agent.envs.set_attr("level", [5, 6][:n])
    assert agent.envs.call("harder", by=2) == (7, 8)[:n]
    rollout = agent.collect()[0]
    assert (rollout.rewards == [7, 8][:n]).all() and not rollout.starts.any()


def test_minirls_wrappers_hide_no_name_and_get_attr_calls_nothing(agent):
    for name in "t", "index", "make":
        assert set(agent.envs.get_attr(name)) == {"own"}
        agent.envs.set_attr(name, "new")
        assert set(agent.envs.get_attr(name)) == {"new"}
    assert callable(agent.envs.get_attr("harder")[0]) and set(agent.envs.get_attr("level")) == {1}
    assert agent.collect()[0].real.all()


def test_a_slip_is_refused_and_the_episodes_go_on(agent):
    agent.collect()
    for slip in lambda: agent.envs.set_attr("levl", 2), lambda: agent.envs.call("levl"):
        with pytest.raises(AttributeError, match="no attribute 'levl'"):
            slip()
    with pytest.raises(ValueError, match="3"):
        agent.envs.set_attr("level", [1, 2, 3])
    with pytest.raises(ValueError, match="only the agent may reset"):
        agent.envs.call("reset")
    assert not agent.collect()[0].starts.any()


def test_a_value_outlasts_close(agent):
    agent.envs.set_attr("level", 4)
    agent.collect()
    agent.close()
    assert (agent.collect()[0].obs == 4).all()


@pytest.mark.parametrize("vector", ["sync", "async"])
def test_a_call_that_new_envs_have_not_had_is_warned_of(vector):
    with PPO(Levels, n_envs=2, vector=vector, **SMALL) as agent:
        agent.envs.call("harder")
        agent.close()
        with pytest.warns(UserWarning, match="made afresh.*harder"):
            agent.collect()


def test_calling_a_name_that_was_set_keeps_its_value():
    agent = PPO(Levels, n_envs=2, **SMALL)
    agent.envs.set_attr("level", 4)
    assert agent.envs.call("level") == (4, 4)  # Gymnasium's `call` also reads attributes
    agent.close()
    assert agent.envs.get_attr("level") == (4, 4)


def test_a_call_that_ends_a_process_leaves_the_agent_usable():
    with PPO(Levels, n_envs=2, vector="async", **SMALL) as agent:
        agent.envs.set_attr("level", 4)
        with pytest.raises(EnvError, match="(?s)failed in harder.*TypeError"):
            agent.envs.call("harder", "much")
        assert (agent.collect()[0].rewards == 4).all()


def test_a_copy_of_the_agent_takes_the_values_to_envs_of_its_own():
    agent = PPO(Levels, n_envs=2)
    agent.envs.set_attr("level", 4)
    other = deepcopy(agent)
    agent.envs.set_attr("level", 5)
    assert other.envs.get_attr("level") == (4, 4)


def test_envs_share_no_array_that_was_set():
    agent, goal = PPO(Levels, n_envs=2), np.zeros(3)
    agent.envs.set_attr("goal", goal)
    goal += 1
    agent.envs.get_attr("goal")[0][:] = 2
    assert not agent.envs.get_attr("goal")[1].any()
    agent.close()
    assert not np.any(agent.envs.get_attr("goal"))


def test_a_callback_can_set_values_and_looking_changes_no_run():
    def curriculum(agent):
        agent.envs.set_attr("level", agent.num_timesteps)

    agent = PPO(Levels, n_envs=2, **SMALL).learn(16, curriculum, progress_bar=False)
    assert agent.envs.get_attr("level") == (16, 16)
    plain, watched = (PPO("CartPole-v1", n_envs=2, **SMALL) for _ in range(2))
    watched.envs.get_attr("gravity")
    weights = [each.learn(16, progress_bar=False).parameters for each in (plain, watched)]
    torch.testing.assert_close(*weights, rtol=0, atol=0)


def test_workers_refuse():
    with pytest.raises(ValueError, match="cannot reach envs inside workers=2"):
        PPO("CartPole-v1", workers=2).envs.set_attr("gravity", 1)


def test_assigning_to_envs_is_refused_for_it_would_reach_none():
    with pytest.raises(AttributeError, match=r"set_attr\('level', value\)"):
        PPO(Levels).envs.level = 3


def test_a_loaded_agent_names_a_call_that_its_envs_lack(tmp_path):
    agent = PPO(Levels, n_envs=2, **SMALL)
    agent.envs.call("harder")
    agent.save(tmp_path / "a.pt")
    with pytest.warns(UserWarning, match="made afresh.*'harder'"):
        minirl.load(tmp_path / "a.pt", Levels).collect()
    loaded = minirl.load(tmp_path / "a.pt", Levels)
    loaded.envs.call("harder")
    loaded.collect()  # with no warning
