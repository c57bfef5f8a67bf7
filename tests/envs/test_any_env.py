"""Any supported space trains, predicts and evaluates, and what envs really return is accepted."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Tuple
from gymnasium.vector.utils import batch_space, iterate
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from torch import nn

import minirl
from minirl import A2C, PG, PPO
from minirl.errors import NonFiniteError
from minirl.spaces import layout, tree_leaves, tree_map

INTEGERS = [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64]
FLOATS = [np.float16, np.float32, np.float64]
WIDE = pytest.mark.filterwarnings("ignore:the action space Box[\\s\\S]* is so wide:UserWarning")
shapes = st.lists(st.integers(1, 3), max_size=4).map(tuple)


@st.composite
def boxes(draw):
    shape, dtype = draw(shapes), draw(st.sampled_from(FLOATS * 3 + INTEGERS + [np.bool_]))
    if dtype is np.bool_:
        return Box(0, 1, shape, dtype)
    if dtype in FLOATS:
        most = min(float(np.finfo(dtype).max), float(np.finfo(np.float32).max))
        lows = [-np.inf, -most, -1000.0, -1.0, 0.0, 0.1]
        highs = [np.inf, most, 5000.0, 1.0, 0.3, 0.1]
    else:
        least, most = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
        lows, highs = [least, 0, 1, 3], [most, 100, 4, 3]
    low, high = (
        draw(arrays.arrays(dtype, shape, elements=st.sampled_from(np.array(ends, dtype))))
        for ends in (lows, highs)
    )
    return Box(low, high, shape, dtype)


@st.composite
def multi_discretes(draw):
    shape, dtype = draw(shapes)[:2], draw(st.sampled_from([np.int64, np.int8, np.uint8]))
    nvec = draw(arrays.arrays(dtype, shape, elements=st.integers(1, 4)))
    start = draw(arrays.arrays(dtype, shape, elements=st.integers(-5 * (dtype != np.uint8), 100)))
    return MultiDiscrete(nvec, dtype, start=start)


leaves = st.one_of(
    boxes(),
    st.builds(Discrete, st.integers(1, 5), start=st.integers(-3, 3)),
    multi_discretes(),
    st.builds(MultiBinary, st.integers(1, 4) | st.lists(st.integers(1, 3), min_size=1, max_size=3)),
)
spaces = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner, min_size=1, max_size=3).map(Tuple)
        | st.dictionaries(st.sampled_from(["z", "a.b", "keys", "0"]), inner, min_size=1).map(
            lambda parts: Dict(list(parts.items()))  # a list keeps its order
        )
    ),
    max_leaves=4,
)


def sample(space, rng):
    """Like `space.sample()`, which overflows on the widest bounds."""

    def leaf_sample(leaf):
        if not isinstance(leaf, Box):
            return leaf.sample()
        value = np.clip(rng.normal(size=leaf.shape) * 9, np.maximum(leaf.low, -99.0), 99)
        return np.asarray(np.minimum(value, leaf.high)).astype(leaf.dtype)

    return tree_map(leaf_sample, layout(space))


def assert_inside(space, action):
    assert space.contains(action), (space, action)  # which warns, and so fails, if it must convert


class Picky(gym.Env):
    """Shows random observations, and insists on actions from its space."""

    def __init__(self, observations, actions, style=lambda x: x):
        self.observation_space, self.action_space, self.style = observations, actions, style

    def observe(self):
        return tree_map(self.style, sample(self.observation_space, self.np_random))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.t = 0
        return self.observe(), {}

    def step(self, action):
        assert_inside(self.action_space, action)
        self.t += 1
        return (
            self.observe(),
            self.np_random.random(),
            self.np_random.random() < 0.2,
            self.t > 2,
            {},
        )


def exercise(observations, actions, algo=PPO, style=lambda x: x, **more):
    options = {"n_envs": 2, "n_steps": 5, "net_arch": [4], "seed": 0, **more}
    options |= {"memory_size": 4} if more.get("memory") else {}
    options |= {"n_epochs": 1} if algo is PPO else {}
    env = Picky(observations, actions, style)
    with algo(lambda: Picky(observations, actions, style), **options) as agent:
        agent.learn(20, progress_bar=False)
        assert np.isfinite(agent.history["loss"]).all()
        shown = [env.reset(seed=seed)[0] for seed in range(3)]
        for deterministic in False, True:
            assert_inside(actions, agent.predict(shown[0], deterministic=deterministic)[0])
        batch = tree_map(lambda _, *rows: np.array(rows), layout(observations), *shown)
        chosen = agent.predict(batch)[0]
        assert {len(leaf) for leaf in tree_leaves(chosen)} == {3}
        for action in iterate(batch_space(tree_space(actions), 3), chosen):
            assert_inside(actions, tree_map(as_element, layout(actions), action))
        assert len(minirl.evaluate(agent, episodes=2).returns) == 2
    return agent


def tree_space(space):
    """`space` with simple leaves, since only its structure matters for `iterate`."""
    if isinstance(space, Dict):
        return Dict([(key, tree_space(part)) for key, part in space.items()])
    return Tuple(map(tree_space, space)) if isinstance(space, Tuple) else Discrete(1)


def as_element(leaf, row):
    return row if isinstance(leaf, Discrete) else np.asarray(row)


@WIDE
@settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    spaces,
    spaces,
    st.sampled_from([PPO, A2C, PG]),
    st.sampled_from([None, "gru"]),
    st.sampled_from([lambda x: x, lambda x: np.asarray(x).tolist(), np.asarray]),
)
@example(Box(0, 1, ()), Box(-1, 1, ()), PPO, None, float)
@example(Discrete(2), Box(0, 2**64 - 1, (2,), np.uint64), PPO, None, int)
def test_any_spaces_train_predict_and_evaluate(observations, actions, algo, memory, style):
    exercise(observations, actions, algo, style, memory=memory)


def test_odd_spaces_cross_a_process_boundary():
    odd = Dict(a=Box(0, 1, ()), b=Tuple([Box(0, 1, (2,), bool), Box(0, 1, (1,), np.float16)]))
    exercise(odd, odd, vector="async")


EXTREMES = [
    Box(-(2**63), 2**63 - 1, (2,), np.int64),
    Box(0, 2**64 - 1, (2,), np.uint64),
    Box(2**53 + 1, 2**53 + 3, (2,), np.int64),
    Box(-(2**31), 2**31 - 1, (2,), np.int32),
    Box(-6e4, 6e4, (2,), np.float16),
    Box(0.1, 0.3, (2,), np.float64),
    Box(0, 1, (2,), np.bool_),
]


@WIDE
@pytest.mark.parametrize("space", EXTREMES, ids=str)
def test_a_wild_sample_still_gives_an_action_in_the_space(space):
    policy = PPO(lambda: Picky(Discrete(2), space), net_arch=[]).policy
    (action,) = policy.to_action(np.float32([[-3e38, 3e38]]))
    assert_inside(space, action)
    assert action[0] < action[1] and np.isfinite(action).all()


IMAGES = [(7, 7, 3), (3, 20, 33), (33, 20, 3), (84, 84), (1, 50, 9), (2, 17, 17, 3), (1, 1, 1)]


@pytest.mark.parametrize("shape", IMAGES, ids=str)
def test_an_image_gets_a_cnn_and_is_stored_as_uint8(shape):
    agent = exercise(Dict(eye=Box(0, 255, shape, np.uint8), arm=Box(-1, 1)), Discrete(2))
    assert any(isinstance(layer, nn.Conv2d) for layer in agent.policy.modules())
    assert agent.collect()[0].obs["eye"].dtype == np.uint8


class Counter(gym.Env):
    """Counts to three. `show` turns the honest step into what the env returns."""

    observation_space = Dict(x=Box(0, 9, (1,)), cell=Discrete(4), pixel=Box(0, 255, (2,), np.uint8))
    action_space = Discrete(2)

    def __init__(self, show=lambda env, *step: step):
        self.show = show

    def now(self):
        t = self.t
        obs = {"x": np.float32([t]), "cell": t, "pixel": np.uint8([t, 200])}
        return self.show(self, obs, t / 2, False, t == 3, {"t": t, "deep": {"seen": [t]}})

    def reset(self, *, seed=None, options=None):
        self.t = 0
        obs, *_, info = self.now()
        return obs, info

    def step(self, action):
        self.t += 1
        return self.now()


def reusing(holder):
    def show(env, obs, reward, terminated, truncated, info):
        kept, kept_info = vars(holder or env).setdefault("kept", (obs, info))
        kept["x"][:], kept["pixel"][:], kept["cell"] = obs["x"], obs["pixel"], obs["cell"]
        kept_info["t"], kept_info["deep"]["seen"][:] = info["t"], info["deep"]["seen"]
        return kept, reward, terminated, truncated, kept_info

    return show


def styled(obs=lambda x: x, reward=float, flag=bool):
    return lambda env, o, r, a, b, info: (tree_map(obs, o), reward(r), flag(a), flag(b), info)


STYLES = {
    "lists": styled(lambda x: np.asarray(x).tolist(), lambda r: [r], int),
    "float64": styled(lambda x: np.asarray(x, float), np.float64, np.bool_),
    "int64": styled(lambda x: np.asarray(x, int), np.float32, np.int64),
    "no axis": styled(np.squeeze, np.asarray, np.asarray),
    "an axis": styled(np.atleast_1d, np.atleast_1d, np.atleast_1d),
    "reused": reusing(None),
    "reused by all envs": reusing(lambda: None),
    "extra keys": lambda env, obs, *rest: ({"note": "hello", **obs}, *rest),
}


def collected(show, vector="sync"):
    with PPO(lambda: Counter(show), n_envs=2, n_steps=7, seed=0, vector=vector) as agent:
        return agent.collect()


@pytest.mark.parametrize("vector", ["sync", "async"])
@pytest.mark.parametrize("style", STYLES)
def test_a_sloppy_env_gives_the_same_rollout_as_an_exact_one(style, vector):
    rollout, episodes = collected(STYLES[style], vector)
    np.testing.assert_equal(tuple(rollout), tuple(collected(lambda env, *step: step)[0]))
    assert rollout.obs["x"][:, 0, 0].tolist() == [0, 1, 2, 0, 1, 2, 0]
    assert [e.info for e in episodes] == [{"t": 3, "deep": {"seen": [3]}}] * 4


@pytest.mark.parametrize("vector", ["sync", "async"])
def test_info_values_may_change_type_between_envs_and_steps(vector):
    values = [0, 0.75, "text", None, np.zeros(2), np.ones(3), {"a": 1}, True, [1, 2]]

    class Chatty(Counter):
        def reset(self, *, seed=None, options=None):
            self.k = self.k if seed is None else seed
            return super().reset()[0], {"v": values[self.k % 9], 7: "a key", "_v": "a clash"}

        def step(self, action):
            self.k += 1
            return *super().step(action)[:4], {"v": values[self.k % 9], "k": self.k}

    with PPO(Chatty, n_envs=3, n_steps=9, vector=vector) as agent:
        episodes = agent.collect()[1]
    assert len({e.info["k"] % 9 for e in episodes}) == 9
    for episode in episodes:
        came, sent = episode.info["v"], values[episode.info["k"] % 9]
        assert type(came) is type(sent) and np.array_equal(came, sent)


BAD_STEPS = {
    "shape": (0, {"x": [1, 2]}, r"observation\['x'\] must have shape \(1,\), got \(2,\)"),
    "text": (0, {"x": "one"}, r"observation\['x'\] must be numbers"),
    "outside": (0, {"cell": 4}, r"observation\['cell'\] must be in Discrete\(4\), got 4"),
    "overflow": (0, {"pixel": np.array([0, 256])}, "must fit uint8, got 256"),
    "fraction": (0, {"pixel": np.array([0, 0.5])}, "must fit uint8, got 0.5"),
    "nan": (0, {"x": np.float32([np.nan])}, "must be finite, got nan"),
    "no dict": (0, [1], "must be a dict with the keys"),
    "no reward": (1, None, "reward must be one number, got None"),
    "two rewards": (1, [1, 2], "reward must be one number"),
    "infinite reward": (1, -np.inf, "reward must be finite"),
    "flags": (2, np.array([True, False]), "terminated must be one number"),
    "info": (4, "done", "info must be a dict"),
}


@pytest.mark.parametrize("vector", ["sync", "async"])
@pytest.mark.parametrize("name", BAD_STEPS)
@pytest.mark.parametrize("when", [2, 3])  # the last step's observation takes another path
def test_a_bad_step_is_named_and_nothing_is_learned(name, vector, when):
    place, value, message = BAD_STEPS[name]

    def show(env, *step):
        step = list(step)
        if env.t == when:
            step[place] = step[0] | value if isinstance(value, dict) else value
        return tuple(step)

    agent = PPO(lambda: Counter(show), n_envs=1, vector=vector)
    kind = NonFiniteError if "finite" in message else ValueError
    with pytest.raises(kind, match=f"env 0, step {when} of its episode: .*{message}"):
        agent.learn(1, progress_bar=False)
    assert agent.num_timesteps == 0 and not agent.optim.state
