"""The logged means are fair samples of the episodes."""

import math
from statistics import fmean

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.spaces import Discrete

from minirl import A2C, History
from minirl.stepping import Episode
from tests.helpers import learn


class Lottery(gym.Env):
    """One episode in five is won at once, and says so. The rest are lost in 50 steps."""

    observation_space, action_space = Discrete(1), Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.t, self.won = 0, self.np_random.random() < 0.2
        return 0, {}

    def step(self, action):
        self.t += 1
        info = {"is_success": True, "prize": 7} if self.won else {}
        return 0, float(self.won), self.won or self.t == 50, False, info


def test_the_first_episodes_to_end_neither_stop_a_run_nor_make_its_mean():
    agent = A2C(Lottery, n_envs=128, n_steps=8, info_keywords=["is_success", "prize"], seed=0)
    for _ in range(2):  # fresh episodes race again
        goal = agent.num_timesteps + 25 * 1024
        assert learn(agent, 25 * 1024, stop_reward=0.95).num_timesteps == goal
        agent.close()
    history = agent.history
    assert (
        fmean(history.episode_returns[:20]) == 1 and np.isnan(history["episode_return"][:6]).all()
    )
    for key in "episode_return", "info/is_success":
        assert np.nanmax(abs(np.array(history[key]) - 0.2)) < 0.12  # 3.4 standard errors
    assert not np.isnan(history["episode_return"][6:]).any()
    assert np.nanmin(history["info/prize"]) == 7


@pytest.mark.parametrize("n_envs", [1, 4, 10])
def test_with_episodes_of_one_length_the_mean_is_that_of_the_last_twenty(n_envs):
    history = History()
    for first in range(0, 96, 2 * n_envs):
        ended = [Episode(k % n_envs, float(k), 1, {}) for k in range(first, first + 2 * n_envs)]
        history.append(first, {}, ended, n_envs=n_envs)
        assert history["episode_return"][-1] == fmean(history.episode_returns[-20:])


@pytest.mark.parametrize("n_envs", [2, 6, 16, 30])
def test_each_env_counts_the_same(n_envs):
    history, half = History(), n_envs // 2
    ended = [Episode(k % n_envs, float(k % n_envs < half), 1, {}) for k in range(20 * n_envs)]
    history.append(0, {}, ended, n_envs=n_envs)
    assert history["episode_return"] == [0.5]


def logged(key, *updates):
    history = History()
    for values in updates:
        ended = [Episode(0, 0.0, 1, {} if x is None else {key: x}) for x in values]
        history.append(0, {}, ended, [key])
    return history[f"info/{key}"]


@pytest.mark.parametrize("yes", [True, np.True_, 1, np.float32(1), np.array([True])])
def test_a_flag_that_is_missing_is_false(yes):
    assert logged("won", [yes, None, None, None], [None]) == [0.25, 0]
    assert logged("is_success", [None], [yes, None]) == [0, 0.5]


def test_a_number_that_is_missing_is_left_out():
    np.testing.assert_equal(logged("laps", [3, None], [1, None], [None]), [3, 1, math.nan])
