"""Masks are obeyed from each place, in each form and through each kind of vector env."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Tuple
from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv, VectorWrapper

import minirl
from minirl import PPO

# A few short episodes with one observation may be alike by chance.
pytestmark = pytest.mark.filterwarnings("ignore:every env played the same")
SMALL = {"n_steps": 12, "n_epochs": 1, "net_arch": [4], "seed": 0}


class OneDoor(gym.Env):
    """Allows one of four actions, raises at any other, and allows none once it has ended."""

    action_space = Discrete(4, start=-1)

    def __init__(self, place, stuck_at=None):
        self.place, self.stuck_at = place, stuck_at
        self.mask = np.zeros(4, np.int8)  # reused
        keys = {"action_mask": MultiBinary(4)} if place == "observation" else {}
        self.observation_space = Dict({"x": Box(0, 1), **keys})
        if place == "method":
            self.action_masks = lambda: self.mask

    def show(self, ended):
        self.mask[:] = 0
        self.mask[self.np_random.integers(4)] = not ended and self.t != self.stuck_at
        extra = {place: {} for place in ("observation", "info")}
        extra[self.place] = {"action_mask": self.mask}
        return {"x": np.zeros(1, np.float32), **extra["observation"]}, extra["info"]

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.t = 0
        return self.show(False)

    def step(self, action):
        assert self.mask[action + 1], "a forbidden action"
        self.t += 1
        terminated, truncated = self.t > 2 and self.np_random.random() < 0.5, self.t == 4
        obs, info = self.show(terminated or truncated)
        return obs, 1.0, terminated, truncated, info


def wrapped(place, **kwargs):
    return lambda: gym.Wrapper(gym.wrappers.TimeLimit(OneDoor(place, **kwargs), 99))


def check(agent, env=None):
    agent.learn(1, progress_bar=False)
    assert agent.history.episode_returns and agent.history["entropy"] == [0.0]
    assert min(minirl.evaluate(agent, env, episodes=3, deterministic=False).returns) >= 3


PLACES = pytest.mark.parametrize("place", ["method", "info", "observation"])


@PLACES
@pytest.mark.parametrize("vector", ["sync", "async"])
@pytest.mark.parametrize("memory", [{}, {"memory": "lstm", "memory_size": 4}], ids=["none", "lstm"])
def test_masks_in_envs_that_minirl_makes(place, vector, memory):
    options = {"action_masks": True, "n_envs": 2, "vector": vector, **memory}
    with PPO(wrapped(place), **options, **SMALL) as agent:
        check(agent)


@PLACES
@pytest.mark.parametrize("kind", [SyncVectorEnv, AsyncVectorEnv])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_masks_in_a_users_vector_env(place, kind, mode):
    envs = VectorWrapper(kind([wrapped(place)] * 3, autoreset_mode=mode))
    try:
        check(PPO(envs, action_masks=True, **SMALL), envs)
    finally:
        envs.close()


def test_masks_from_a_method_on_a_vector_wrapper():
    class Masked(VectorWrapper):
        def action_masks(self):
            return np.stack([env.unwrapped.mask for env in self.unwrapped.envs])

    envs = VectorWrapper(Masked(SyncVectorEnv([wrapped("nowhere")] * 3)))
    check(PPO(envs, action_masks=True, **SMALL), envs)


@PLACES
@pytest.mark.parametrize("vector", ["sync", "async"])
def test_an_offered_mask_is_used_by_default(place, vector):
    with PPO(wrapped(place), n_envs=2, vector=vector, **SMALL) as agent:
        minirl.evaluate(agent, episodes=2, deterministic=False)
        assert agent.action_masks is None
        assert agent.learn(1, progress_bar=False).action_masks is True


@pytest.mark.parametrize("asked", [None, False])
def test_a_checkpoint_keeps_whether_masks_are_used(asked, tmp_path):
    trained = PPO("Taxi-v4", action_masks=asked, n_envs=2, **SMALL).learn(1, progress_bar=False)
    trained.save(tmp_path / "a")
    agent = minirl.load(tmp_path / "a")
    assert (agent.collect()[0].masks is not None) is agent.action_masks is (asked is None)
    assert PPO("CartPole-v1", **SMALL).learn(1, progress_bar=False).action_masks is False


def test_none_is_no_mask_and_a_broken_one_says_how_to_do_without():
    class Plain(gym.Wrapper):
        action_masks = None

    class Stub(gym.Wrapper):
        def action_masks(self):
            raise NotImplementedError

    assert PPO(Plain(gym.make("CartPole-v1")), **SMALL).collect()[0].masks is None
    with pytest.raises(minirl.errors.EnvError, match="unless action_masks=False"):
        PPO(Stub(gym.make("CartPole-v1")), **SMALL).collect()


def test_a_mask_that_only_step_gives_is_not_passed_over():
    class Late(gym.Wrapper):
        def reset(self, **given):
            return self.env.reset(**given)[0], {}

    agent = PPO(lambda: Late(gym.make("Taxi-v4")), n_envs=2, **SMALL)
    for _ in range(2):
        with pytest.raises(ValueError, match="from step, but not from reset"):
            agent.collect()


def test_the_env_does_punish_an_unmasked_agent():
    with pytest.raises(minirl.errors.EnvError, match="a forbidden action"):
        PPO(wrapped("method"), action_masks=False, **SMALL).learn(1, progress_bar=False)


@PLACES
@pytest.mark.parametrize("step", [0, 2])
def test_an_all_false_mask_in_mid_episode_is_an_error(place, step):
    agent = PPO(wrapped(place, stuck_at=step), action_masks=True, n_envs=2, **SMALL)
    with pytest.raises(ValueError, match=f"env 0, step {step} of its episode.*all false"):
        agent.learn(1, progress_bar=False)
    assert agent.num_timesteps == 0


def test_an_env_without_masks_is_an_error():
    with pytest.raises(ValueError, match="no action_masks"):
        PPO(wrapped("nowhere"), action_masks=True, **SMALL).learn(1, progress_bar=False)


class Fixed(gym.Env):
    observation_space = Discrete(1)

    def __init__(self, space, mask, place="info"):
        self.action_space, self.info, self.taken = space, {"action_mask": mask}, []
        if place == "method":
            self.action_masks, self.info = lambda: mask, {}

    def reset(self, *, seed=None, options=None):
        return 0, self.info

    def step(self, action):
        self.taken.append(action)
        return 0, 0.0, False, len(self.taken) % 3 == 0, self.info


def flags(*rows):
    return tuple(map(np.int8, rows))


GRID = MultiDiscrete([[2, 2], [3, 2]], start=[[0, 5], [-1, 0]])
MIXED = Dict([("z", Discrete(2)), ("box", Box(-1, 1)), ("a", Tuple([MultiBinary(2), Discrete(3)]))])
FORMS = {  # the space, a mask, how to see the choices in an action, and the only ones allowed
    "flat": (MultiDiscrete([2, 3]), [0, 1, 1, 0, 0], list, [1, 0]),
    "nested": (MultiDiscrete([2, 3]), flags([0, 1], [1, 0, 0]), list, [1, 0]),
    "matrix": (MultiDiscrete([2, 2]), np.eye(2), list, [0, 1]),
    "flat grid": (GRID, [1, 0, 0, 1, 1, 0, 0, 0, 1], np.ndarray.tolist, [[0, 6], [-1, 1]]),
    "nested grid": (
        GRID,
        (flags([1, 0], [0, 1]), flags([1, 0, 0], [0, 1])),
        np.ndarray.tolist,
        [[0, 6], [-1, 1]],
    ),
    "flat dict": (MIXED, np.array([0, 1, 0, 0, 1], bool), lambda a: [a["z"], a["a"][1]], [1, 2]),
    "nested dict": (
        MIXED,
        {"a": flags([2, 2], [0, 0, 1]), "box": None, "z": np.int8([0, 1])},
        lambda a: [a["z"], a["a"][1]],
        [1, 2],
    ),
    "free part": (Tuple([Discrete(2), Discrete(2)]), (None, [1, 0]), lambda a: a[1], 0),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("place", ["method", "info"])
def test_composite_masks_in_training(form, place):
    space, mask, view, allowed = FORMS[form]
    for vectorised in False, True:
        env = Fixed(space, mask, place)
        given = SyncVectorEnv([lambda env=env: env]) if vectorised else env
        PPO(given, action_masks=True, **SMALL).learn(1, progress_bar=False)
        assert env.taken and all(view(action) == allowed for action in env.taken)


@pytest.mark.parametrize("form", FORMS)
def test_composite_masks_in_predict(form):
    space, mask, view, allowed = FORMS[form]
    agent = PPO(Fixed(space, mask), action_masks=True, **SMALL)
    for _ in range(10):
        assert view(agent.predict(0, action_masks=mask)[0]) == allowed
        batch = agent.predict([0, 0], action_masks=[mask, mask])[0]
        assert view(minirl.spaces.tree_map(lambda rows: rows[1], batch)) == allowed


def test_a_nested_mask_in_the_observation():
    class Shown(Fixed):
        observation_space = Dict(action_mask=Dict(a=MultiBinary(2), b=MultiBinary(3)))
        obs = {"action_mask": {"a": np.int8([0, 1]), "b": np.int8([1, 0, 0])}}

        def reset(self, *, seed=None, options=None):
            return self.obs, {}

        def step(self, action):
            return self.obs, *super().step(action)[1:4], {}

    env = Shown(Dict(a=Discrete(2), b=Discrete(3)), None)
    agent = PPO(env, action_masks=True, **SMALL).learn(1, progress_bar=False)
    assert [*env.taken, agent.predict(env.obs)[0]] == [{"a": 1, "b": 0}] * 13
    batch = minirl.spaces.tree_map(lambda x: np.stack([x] * 2), env.obs)
    np.testing.assert_equal(agent.predict(batch)[0], {"a": [1, 1], "b": [0, 0]})


@pytest.mark.parametrize(
    "mask, message",
    [
        ([1, 1, 1], r"must be 5 booleans.*shape \(3,\)"),
        ([0.5, 1, 1, 1, 1], "must be 5 booleans.*0.5"),
        (None, "must be 5 booleans.*None"),
        ("all", "must be 5 flags"),
        ({"z": [1, 1, 1]}, r"mask\['z'\] must be 2 flags"),
        ({"y": [1, 1]}, "must be 5 flags"),
        ({"box": [1]}, r"mask\['box'\] must be None"),
        ({"a": flags([0, 1], [1, 1, 1])}, r"mask\['a'\]\[0\] must be None"),
        ({"a": (None, [0, 0, 0])}, "all false for choice 1"),
    ],
)
def test_a_bad_mask_is_named(mask, message):
    with pytest.raises(ValueError, match=f"env 0.*{message}"):
        PPO(Fixed(MIXED, mask), action_masks=True, **SMALL).learn(1, progress_bar=False)
