"""What may be passed as `env`, what may not, and who closes what."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.classic_control import CartPoleEnv
from gymnasium.spaces import Box, Dict, Discrete, Text

import minirl
from minirl import PPO
from minirl.envs._checks import Spaces, check_same_spaces
from minirl.errors import EnvError

SMALL = {"n_steps": 4, "n_epochs": 1, "seed": 0}


def train(env, **settings):
    return PPO(env, **SMALL, **settings).learn(1, progress_bar=False)


class FourValues(CartPoleEnv):
    def step(self, action):
        obs, reward, done, _, info = super().step(action)
        return obs, reward, done, info


class BareReset(CartPoleEnv):
    def reset(self, **kwargs):
        return super().reset(**kwargs)[0]


class NoSeed(CartPoleEnv):
    def reset(self):
        return super().reset()[0]


class Duck:
    observation_space = action_space = Discrete(2)
    reset = step = print


OldGym = type("Env", (Duck,), {"__module__": "gym.core"})


@pytest.mark.parametrize("old", [FourValues, BareReset, NoSeed])
@pytest.mark.parametrize("form", ["class", "instance", "wrapped", "async"])
def test_the_old_api_is_recognised(old, form):
    env = {"instance": old(), "wrapped": lambda: gym.wrappers.TimeLimit(old(), 9)}.get(form, old)
    with pytest.raises(ValueError, match="env 0.*old Gym API") as caught:
        train(env, n_envs=1, vector="async" if form == "async" else "sync")
    assert "\n" not in str(caught.value)


def no_spaces():
    return gym.Env()


def chatty():
    env = CartPoleEnv()
    env.observation_space = Dict(mission=Text(9))
    return env


@pytest.mark.parametrize(
    "env, settings, message",
    [
        (OldGym(), {}, "old Gym API"),
        (OldGym, {}, "must return a gymnasium.Env.*old Gym API"),
        (Duck(), {}, "subclass of gymnasium.Env"),
        (None, {}, "env must be an id.*got None"),
        ([CartPoleEnv], {}, "env must be an id.*got list"),
        (lambda: None, {}, "must return a gymnasium.Env, got None"),
        (lambda: CartPoleEnv, {}, "That is a class"),
        (lambda: gym.make_vec("CartPole-v1", 2), {}, "Pass a VectorEnv itself"),
        (no_spaces, {}, "observation_space must be a space"),
        (no_spaces(), {}, "observation_space must be a space"),
        (chatty, {}, r"observation_space\['mission'\]"),
        ("CartPol-v1", {}, "unknown env id.*CartPole"),
        ("CartPole-v9", {}, "unknown env id.*v1"),
        ("nowhere/Maze-v0", {}, "unknown env id"),
        ("Cart Pole", {}, "expected an env id"),
        ("", {}, "expected an env id"),
        (":CartPole-v1", {}, "expected an env id"),
        ("a:b:CartPole-v1", {}, "expected an env id"),
        ("no_such_module:Maze-v0", {}, "No module named 'no_such_module'"),
        ("CartPole-v1", {"env_kwargs": {"colour": 1}}, "colour"),
        ("CartPole-v1", {"env_kwargs": "colour=1"}, "env_kwargs must be a dict"),
        (CartPoleEnv(), {"env_kwargs": {"colour": 1}}, "env_kwargs cannot reach"),
        (CartPoleEnv(), {"vector": "async"}, "vector='async' cannot move"),
        (gym.make_vec("CartPole-v1", 2), {"vector": "async"}, "vector='async' cannot move"),
        (Spaces(Discrete(2), Discrete(2)), {}, "pass env= to load"),
    ],
)
def test_what_is_no_env_gets_one_line(env, settings, message):
    with pytest.raises((TypeError, ValueError), match=message) as caught:
        train(env, **settings)
    assert "\n" not in str(caught.value)


def test_an_sb3_vec_env_is_recognised():
    vec_env = pytest.importorskip("stable_baselines3.common.vec_env")
    envs = vec_env.DummyVecEnv([CartPoleEnv])
    for env in envs, vec_env.VecNormalize(envs), lambda: envs:
        with pytest.raises(TypeError, match="Stable-Baselines3 VecEnv"):
            PPO(env)


@pytest.mark.parametrize("vector", ["sync", "async"])
def test_a_function_that_returns_one_env_every_time_is_refused(vector, monkeypatch):
    # Only forks share the env, and an earlier test may have fixed another start method.
    monkeypatch.setattr("multiprocessing.get_start_method", lambda allow_none: None)
    env = CartPoleEnv()
    with pytest.raises(ValueError, match="same CartPoleEnv was returned twice"):
        train(lambda: gym.Wrapper(env), n_envs=2, vector=vector)


def test_such_a_function_cannot_make_evaluate_reset_the_training_env():
    env = CartPoleEnv()
    agent = train(lambda: env, n_envs=1)
    with pytest.raises(ValueError, match="returned twice"):
        minirl.evaluate(agent)


@pytest.mark.parametrize("vector", ["sync", "async"])
def test_an_id_may_name_the_module_that_registers_it(vector, tmp_path, monkeypatch):
    (tmp_path / f"envs_{vector}.py").write_text(
        "import gymnasium\n"
        f"gymnasium.register('Own{vector}-v0', 'minirl.envs.memory:RepeatAfterMe')"
    )
    monkeypatch.syspath_prepend(tmp_path)
    name = f"envs_{vector}:Own{vector}-v0"
    with train(name, env_kwargs={"length": 2}, n_envs=2, vector=vector) as agent:
        assert agent.history.episode_lengths == [2] * 4
    del gym.registry[f"Own{vector}-v0"]


class Counted(CartPoleEnv):
    """Joins `made`, counts its closes, and raises `fault` in the method named `when`."""

    def __init__(self, made, who=None, when=None, fault=OSError):
        self.when, self.fault, self.closes = when if len(made) == who else None, fault, 0
        self.visit("its constructor")
        super().__init__()
        made.append(self)

    def visit(self, name):
        if self.when == name:
            raise self.fault("on purpose")

    def reset(self, **kwargs):
        self.visit("reset")
        return super().reset(**kwargs)

    def step(self, action):
        self.visit("step")
        return super().step(action)

    def action_masks(self):
        self.visit("action_masks")
        return [True, True]

    def close(self):
        self.closes += 1
        self.visit("close")


def test_each_env_that_minirl_made_is_closed_once():
    made = []
    with train(lambda: Counted(made), n_envs=3) as agent:
        minirl.evaluate(agent, episodes=2)
        assert [env.closes for env in made] == [0, 0, 0, 1, 1]
        agent.close()
        agent.learn(1, progress_bar=False)
    agent.close()
    PPO(lambda: Counted(made)).close()
    with pytest.raises(ValueError, match="seq_len"):
        PPO(lambda: Counted(made), n_steps=2, seq_len=3)
    assert [env.closes for env in made] == [1] * 10


@pytest.mark.parametrize("fault", [OSError, KeyboardInterrupt])
@pytest.mark.parametrize("when", ["its constructor", "reset", "step", "action_masks"])
def test_an_env_that_raises_is_named_and_all_are_closed(when, fault):
    made, who = [], [2]
    agent = PPO(lambda: Counted(made, *who, when, fault), n_envs=4, action_masks=True, **SMALL)
    told = f"(?s)env 2 raised OSError in {when}:.*in visit.*OSError: on purpose"
    kind, message = (EnvError, told) if fault is OSError else (fault, "^on purpose$")
    with pytest.raises(kind, match=message):
        agent.learn(1, progress_bar=False)
    assert [env.closes for env in made] == [1] * (2 if when == "its constructor" else 4)
    who[0] = None
    assert agent.learn(1, progress_bar=False).num_timesteps == 16


def test_an_env_that_cannot_close_does_not_stop_the_others():
    made = []
    agent = train(lambda: Counted(made, 1, "close"), n_envs=3)
    with pytest.warns(RuntimeWarning, match="(?s)env 1 raised OSError in close.*on purpose"):
        agent.close()
    agent.close()
    assert [env.closes for env in made] == [1, 1, 1]


def test_a_later_env_with_other_spaces_is_refused_and_closed():
    made = []

    def make():
        env = Counted(made)
        env.action_space = Discrete(2 + (len(made) == 3))
        return env

    with pytest.raises(ValueError, match=r"env 2 has other spaces.*Discrete\(3\)"):
        train(make, n_envs=4)
    assert [env.closes for env in made] == [1, 1, 1]


@pytest.mark.parametrize("vectorised", [False, True])
def test_a_users_own_envs_are_never_closed(vectorised):
    made = []
    env = gym.vector.SyncVectorEnv([lambda: Counted(made)] * 2) if vectorised else Counted(made)
    with train(env) as agent:
        minirl.evaluate(agent, env, episodes=1)
        made[0].when = "step"
        with pytest.raises(OSError if vectorised else EnvError):
            agent.learn(1, progress_bar=False)
    assert not any(each.closes for each in made)


def test_the_order_of_keys_is_part_of_a_space():
    pairs = [("b", Box(0, 1)), ("a", Box(0, 1))]
    ours, theirs = Dict(pairs), Dict(pairs[::-1])
    check_same_spaces(Spaces(ours, ours), Spaces(ours, ours))
    for given in Spaces(ours, theirs), Spaces(theirs, ours):
        with pytest.raises(ValueError, match="order"):
            check_same_spaces(Spaces(ours, ours), given)


class Arm(gym.Env):
    observation_space, action_space, num_envs = Box(-1, 1, (3,)), Box(-1, 1, (2,)), 2

    def reset(self, *, seed=None, options=None):
        return np.zeros(3), {}

    def step(self, action):
        return np.zeros(3), 1.0, True, False, {"gripper": {"l": "open", "r": "shut"}}


def test_names_that_an_env_shares_by_chance_with_a_batch_or_a_recorder_mean_nothing():
    assert minirl.evaluate(train(Arm), episodes=1).returns == [1]
