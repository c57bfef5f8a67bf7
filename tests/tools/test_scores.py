"""`evaluate` gives the game's score, or refuses."""

import gymnasium as gym
import numpy as np
import pytest
from ale_py import AtariVectorEnv
from gymnasium.spaces import Discrete
from gymnasium.vector import SyncVectorEnv, VectorEnv, VectorWrapper
from gymnasium.wrappers import ClipReward, RecordEpisodeStatistics, TimeLimit, TransformReward

from minirl import PPO, evaluate

pytestmark = pytest.mark.filterwarnings("ignore:every env played the same")


@pytest.fixture(autouse=True)
def metadata_that_ale_may_write_to(monkeypatch):
    monkeypatch.setattr(VectorEnv, "metadata", {})


class Game(gym.Env):
    """Three lives of five steps, and a point for each step."""

    observation_space, action_space = Discrete(1), Discrete(2)

    def __init__(self, key="lives"):
        self.key = key

    def reset(self, *, seed=None, options=None):
        self.t = 0
        return 0, {self.key: 3}

    def step(self, action):
        self.t += 1
        return 0, 1.0, self.t == 15, False, {self.key: 3 - self.t // 5}


class OneLife(gym.Wrapper):
    def reset(self, **kwargs):
        over = getattr(self.unwrapped, "t", 15) == 15
        return self.env.reset(**kwargs) if over else (0, {})

    def step(self, action):
        obs, reward, _, truncated, info = self.env.step(action)
        return obs, reward, self.unwrapped.t % 5 == 0, truncated, info


@pytest.mark.parametrize("own", [False, True])
@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: OneLife(Game()), "ended at a lost life, with 2 left"),
        (lambda: OneLife(RecordEpisodeStatistics(Game("hearts"))), "recorder inside it"),
        (
            lambda: TransformReward(RecordEpisodeStatistics(Game()), lambda r: r / 3),
            "return of 5 was recorded as 15",
        ),
        (lambda: ClipReward(Game(), 0, 0.5), "clips its rewards"),
    ],
)
def test_a_return_that_is_not_the_games_score_is_refused(make, message, own):
    with pytest.raises(ValueError, match=f"not the game's score.*{message}"):
        evaluate(PPO(make), VectorWrapper(SyncVectorEnv([make])) if own else None, episodes=3)


def test_one_that_is_the_score_is_given():
    def recorded():
        return RecordEpisodeStatistics(Game())

    outside = gym.wrappers.vector.RecordEpisodeStatistics
    for env in Game, recorded, outside(SyncVectorEnv([Game])), SyncVectorEnv([recorded]):
        assert evaluate(PPO(Game), env, episodes=2).mean == 15
    same_step = outside(SyncVectorEnv([Game], autoreset_mode="SameStep"))
    assert evaluate(PPO(Game), same_step, episodes=1).mean == 15
    assert evaluate(PPO(lambda: TimeLimit(recorded(), 5)), episodes=2).mean == 5


def fire(obs):
    return 1


def invaders(**options):
    return AtariVectorEnv("space_invaders", 1, num_threads=1, **options)


def test_ale_gives_the_games_score_when_it_does_not_clip():
    envs, total, over = invaders(reward_clipping=False), 0, False
    envs.reset(seed=3)
    while not over:
        _, (reward,), (over,), _, _ = envs.step(np.array([1]))
        total += reward
    assert total > 100
    for mode in "NextStep", "SameStep":
        whole = invaders(reward_clipping=False, autoreset_mode=mode)
        assert evaluate(fire, whole, 1, seed=3).returns == [total], mode


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize(
    "options, message",
    [
        ({"max_num_frames_per_episode": 600}, "clips by default"),
        ({"reward_clipping": False, "episodic_life": True}, "lives|lost life"),
        ({"reward_clipping": False, "life_loss_info": True}, "lives|lost life"),
    ],
)
def test_ale_is_refused_when_it_clips_or_ends_at_a_lost_life(mode, options, message):
    with pytest.raises(ValueError, match=f"the game's score.*({message})"):
        evaluate(fire, invaders(autoreset_mode=mode, **options), 1, seed=3)


def test_a_spec_says_whether_a_game_that_pays_only_one_is_clipped():
    with pytest.raises(ValueError, match="clips its rewards"):
        evaluate(fire, gym.make_vec("ALE/Pong-v5", 1), 1)
    assert evaluate(fire, gym.make_vec("ALE/Pong-v5", 1, reward_clipping=False), 1).mean == -21


def test_ales_lives_are_logged_in_next_step_mode_and_refused_in_same_step_mode():
    def lives(mode):
        envs = invaders(autoreset_mode=mode, max_num_frames_per_episode=60)
        agent = PPO(envs, n_steps=16, n_epochs=1, info_keywords=["lives"], seed=0)
        return agent.learn(1, progress_bar=False).history["info/lives"]

    assert lives("NextStep") == [3]
    with pytest.raises(ValueError, match="use next-step mode"):
        lives("SameStep")
