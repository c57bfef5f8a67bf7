"""The doctor finds bugs planted in envs, and none in envs that are sound."""

import contextlib
import os
import random
import re
import signal
import sys
import threading
import time
from types import SimpleNamespace

import cloudpickle
import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Sequence, Tuple
from gymnasium.vector import AutoresetMode

import minirl
from minirl import doctor
from minirl.testing._doctor import examination


@pytest.fixture(autouse=True)
def shorter_walks(monkeypatch, request):
    """A short walk, whatever the clock says. The slow tests take all of it."""
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setattr(examination, "WALK", (130, 600))
        monkeypatch.setattr(examination.envs, "time", SimpleNamespace(monotonic=lambda: 0))


class Drift(gym.Env):
    """A sound env: a point is pushed about for 20 steps. Each hook can be replaced."""

    observation_space, action_space = Box(-1, 1, (2,)), Discrete(3)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=self.seed_of(seed))
        self.t, self.x = 0, self.rng().uniform(-0.5, 0.5, 2)
        return self.show(), self.info()

    def step(self, action):
        self.t += 1
        self.x = np.clip(0.9 * self.x + self.push(action) + self.rng().normal(0, 0.1, 2), -1, 1)
        return self.show(), self.pay(), *self.ends(), self.info()

    def seed_of(self, seed):
        return seed

    def rng(self):
        return self.np_random

    def push(self, action):
        return 0.1 * (np.mean(action) - 1)

    def show(self):
        return self.x.astype(np.float32)

    def pay(self):
        return -abs(self.x[0])

    def ends(self):
        return False, self.t >= 20

    def info(self):
        return {}


def drift(**changes):
    return type("Changed", (Drift,), changes)


def deadline(self):
    return self.t >= 20, False


def one_buffer(self):
    buffer = vars(self).setdefault("buffer", np.zeros(2, np.float32))
    buffer[:] = self.x
    return buffer


def one_dict(self):
    vars(self).setdefault("shown", {})["x"] = Drift.show(self)
    return self.shown


def clip_in_place(self, action):
    return np.clip(action, -0.5, 0.5, out=action)[0]


def forget_the_clock(self, *, seed=None, options=None):
    t, out = getattr(self, "t", 0), Drift.reset(self, seed=seed)
    self.t = t
    return out


def shared_state():
    x = np.zeros(2)
    return drift(x=property(lambda self: x, lambda self, new: x.__setitem__(..., new)))


def masked(mask):
    return drift(action_masks=lambda self: np.array(mask(self.t)))


class Merged(gym.Wrapper):
    def step(self, action):
        obs, reward, terminated, truncated, info = self.env.step(action)
        return obs, reward, terminated or truncated, truncated, info


def misdeclared():
    envs = gym.make_vec(
        "Pendulum-v1",
        2,
        vectorization_mode="sync",
        vector_kwargs={"autoreset_mode": AutoresetMode.SAME_STEP},
        max_episode_steps=20,
    )

    class Hidden(gym.vector.VectorEnv):
        num_envs, metadata = 2, {"autoreset_mode": AutoresetMode.NEXT_STEP}
        single_observation_space = envs.single_observation_space
        single_action_space = envs.single_action_space
        reset, step = envs.reset, envs.step

    return Hidden()


def running_total(pay):
    def total(self):
        self.score = pay(self) + (self.score if self.t > 1 else 0)
        return self.score

    return drift(pay=total)


def never_cleared(self, *, seed=None, options=None):
    vars(self).setdefault("visits", []).append(seed)
    return Drift.reset(self, seed=seed)


def one_step_late(self, action):
    return self.show(), *Drift.step(self, action)[1:]


def shown_at_reset(self):
    self.first = Drift.show(self) if self.t == 0 else self.first
    return self.first


SINGLE = drift()()
FAULTS = {
    "normalizer-not-saved: wrapper": lambda: gym.wrappers.NormalizeObservation(Drift()),
    "dtypes: out of bounds": drift(show=lambda s: 1.5 * Drift.show(s)),
    "dtypes: float64": drift(show=lambda s: s.x.copy()),
    "dtypes: floats for uint8": drift(observation_space=Box(0, 255, (2,), np.uint8)),
    "nested-spaces: wrong shape": drift(show=lambda s: Drift.show(s)[None]),
    "nested-spaces: missing key": drift(
        observation_space=Dict(x=Box(-1, 1, (2,)), y=Discrete(2)), show=lambda s: {"y": 0}
    ),
    "nested-spaces: unsupported": drift(observation_space=Sequence(Discrete(2))),
    "discrete-start: from one": drift(observation_space=Discrete(20), show=lambda s: s.t),
    "non-finite: observation": drift(show=lambda s: Drift.show(s) / np.float32(s.t != 17)),
    "non-finite: reward on a bound": drift(
        action_space=Box(0, 1, (1,)),
        push=lambda s, a: vars(s).update(a=a[0]) or 0,
        pay=lambda s: np.log(s.a),
    ),
    ": raises": drift(pay=lambda s: 1 / (s.t - 13)),
    ": exits": drift(pay=lambda s: sys.exit(3)),
    "broadcasting: two rewards": drift(pay=lambda s: s.x),
    "observation-aliasing: array": drift(show=one_buffer),
    "observation-aliasing: dict": drift(observation_space=Dict(x=Box(-1, 1, (2,))), show=one_dict),
    "observation-aliasing: class attribute": shared_state(),
    "observation-aliasing: one env for all": lambda: SINGLE,
    "clipped-action: in place": drift(action_space=Box(-1, 1, (1,)), push=clip_in_place),
    "seeding: not passed on": drift(seed_of=lambda s, seed: None),
    "seeding: global": drift(rng=lambda s: np.random),
    "seeding: only in rewards": drift(pay=lambda s: random.random()),
    "seeding: every episode alike": drift(seed_of=lambda s, seed: seed or 0),
    "seeding: state left over": drift(reset=forget_the_clock),
    "equal-seeds: constant": drift(seed_of=lambda s, seed: 0),
    "truncation: flag": drift(ends=deadline),
    "truncation: both flags": drift(ends=lambda s: (s.t >= 20, s.t >= 20)),
    "truncation: among true ends": drift(ends=lambda s: (s.t >= 20 or s.x[0] > 0.6, False)),
    "truncation: constant": drift(ends=deadline, observation_space=Discrete(1), show=lambda s: 0),
    "truncation: out of reach": lambda: Merged(gym.make("CartPole-v1")),
    "truncation: four results": drift(ends=lambda s: (s.t >= 20,)),
    "hidden-deadline: paid at the end": drift(ends=deadline, pay=lambda s: s.x[0] * (s.t == 20)),
    "action-masks: all false": masked(lambda t: [t != 7, False, False]),
    "misdeclared-mode: a step that should only reset": misdeclared(),
    "truncation: a flag that is a pair": drift(ends=lambda s: ((s.t >= 20, False), False)),
    "truncation: a flag that is None": drift(ends=lambda s: (None, s.t >= 20)),
    "dtypes: fractions cast to uint8": drift(
        observation_space=Box(0, 255, (2,), np.uint8), show=lambda s: abs(0.9 * s.x).astype("uint8")
    ),
    "dtypes: one constant array": drift(show=lambda s: np.zeros(2, np.float32)),
    "observation-aliasing: never updated": drift(show=shown_at_reset),
    "discrete-start: not an int": drift(push=lambda s, a: 0.1 * a * isinstance(a, int)),
    "hidden-deadline: a total of costs": running_total(Drift.pay),
    "hidden-deadline: a total of ones": running_total(lambda s: 1),
    "hidden-deadline: a total of both signs": running_total(lambda s: np.sign(s.x[0])),
    "hidden-deadline: pay that ignores the action": drift(pay=lambda s: s.np_random.random()),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_found_under_its_page_and_no_other(name):
    report = doctor(FAULTS[name])
    assert {fault.pitfall for fault in report.faults} == {name.partition(":")[0]}, report
    assert not report.ok and not report


@pytest.mark.parametrize(
    "env",
    [Drift, masked(lambda t: [True, True]), masked(lambda t: [0.0, -1e9, 0.0])],
    ids=["none", "too short", "not booleans"],
)
def test_a_mask_of_the_wrong_form_is_a_fault_only_if_it_is_used(env, monkeypatch):
    monkeypatch.setattr(examination, "WALK", (30, 600))
    assert [f.pitfall for f in doctor(env, action_masks=True).faults] == ["action-masks"]
    assert doctor(env, action_masks=False).ok and doctor(env).ok == (env is Drift)


def scaled(k):
    return drift(observation_space=Box(-k, k, (2,)), show=lambda s: np.float32(k) * Drift.show(s))


ADVICE = {
    "normalizer-not-saved: large": (scaled(1e3), {"normalize_obs": False}),
    "normalizer-not-saved: small": (scaled(1e-5), {"normalize_obs": False}),
    "normalizer-not-saved: huge": (scaled(1e6), {}),
    "value-clipping: large rewards": (
        drift(pay=lambda s: 500 * s.x[0]),
        {"normalize_reward": False},
    ),
    "hidden-deadline: never paid": (drift(pay=lambda s: int(s.x[0] / 2)), {}),
    "bootstrap-observation: late": (drift(step=one_step_late), {}),
    "dtypes: a dead number": (drift(show=lambda s: Drift.show(s) * np.float32([1, 0])), {}),
    "dtypes: a number twice": (drift(show=lambda s: Drift.show(s)[[0, 0]]), {}),
    "action-scaling: two alike": (drift(push=lambda s, a: 0.1 * (a > 0)), {}),
    "action-scaling: unused": (
        drift(action_space=Box(-1, 1, (2,)), push=lambda s, a: a[0] / 9),
        {},
    ),
    "action-scaling: rounded": (
        drift(action_space=Box(-3, 3), push=lambda s, a: int(a[0]) / 9),
        {},
    ),
    "dtypes: scaled twice": (
        drift(observation_space=Box(0, 1, (20,)), show=lambda s: np.float32(board(s)) / 255),
        {},
    ),
    "wide-bounds: ten thousand": (
        drift(action_space=Box(-1e4, 1e4), push=lambda s, a: a[0] / 1e5),
        {},
    ),
    "action-masks: ignored": (masked(lambda t: [True, False, True]), {"action_masks": False}),
    "two-masks: a loss as truncation": (
        drift(ends=lambda s: (False, s.t > 1 and abs(s.x[0]) > 0.4)),
        {},
    ),
    "truncation: memory can count": (drift(ends=deadline), {"memory": "gru"}),
    "seeding: seeded but global": (
        drift(
            rng=lambda s: np.random,
            seed_of=lambda s, seed: seed if seed is None else np.random.seed(seed) or seed,
        ),
        {},
    ),
}


@pytest.mark.parametrize("name", ADVICE)
def test_advice_leaves_the_report_ok(name):
    env, settings = ADVICE[name]
    report = doctor(env, **settings)
    assert report.ok and [a.pitfall for a in report.advice] == [name.partition(":")[0]], report


@pytest.mark.parametrize("since_the_start", [True, False])
def test_progress_since_the_start_draws_advice_and_a_distance_does_not(since_the_start):
    def step(self, action):
        if not self.t:
            self.first = self.x[0]
        self.t += 1
        self.x = np.clip(self.x + 0.005 * (action - 1) + self.rng().normal(0, 1e-3, 2), -1, 1)
        reward = self.x[0] - self.first if since_the_start else -abs(self.x[0] - self.x[1])
        return self.show(), reward, False, self.t >= 30, {}

    report = doctor(drift(step=step))
    assert any("running total" in f.evidence for f in report.findings) == since_the_start, report


def timed(size, clock):
    def show(self):
        return np.append(self.x, clock(self)).astype(np.float32)

    return drift(ends=deadline, observation_space=Box(-2, 2, (2 + size,)), show=show)


def board(self):
    if self.t == 0:
        self.order = self.np_random.permutation(20)
    return self.order < self.t


def strict_step(self, action):
    assert action != self.t % 3
    return Drift.step(self, action)


CONSTANT = np.zeros(1, np.float32)
SOUND = {
    "scales that the normalisers cover": scaled(1e3),
    "a counter": timed(1, lambda s: s.t / 20),
    "a round clock": timed(2, lambda s: [np.sin(s.t / 3.5), np.cos(s.t / 3.5)]),
    "a noisy clock": timed(1, lambda s: s.t / 20 + s.np_random.normal(0, 0.02)),
    "a board that fills": timed(20, board),
    "time inside a Discrete": drift(
        ends=deadline, observation_space=Discrete(42), show=lambda s: s.t + 21 * int(s.x[0] > 0)
    ),
    "a bandit": drift(ends=lambda s: (True, False)),
    "a placeholder": drift(observation_space=Box(0, 1), show=lambda s: CONSTANT),
    "a cost that grows slowly": drift(pay=lambda s: s.x[0] - s.t / 10),
    "a reward for distance from the start": drift(pay=lambda s: abs(s.x[0])),
    "nothing at all": drift(
        observation_space=Discrete(1),
        action_space=Discrete(1),
        show=lambda s: 0,
        pay=lambda s: 0,
        ends=lambda s: (False, False),
    ),
    "declared unseedable": drift(
        metadata={"nondeterministic": True}, pay=lambda s: os.urandom(1)[0] / 255
    ),
    "nested spaces": drift(
        observation_space=Tuple([Discrete(21, start=5), Dict(a=MultiBinary(2))]),
        action_space=Dict(a=MultiDiscrete([[2, 3], [4, 5]]), b=Box(0, 9, (2, 2)), c=MultiBinary(2)),
        show=lambda s: (s.t + 5, {"a": (s.x > 0).astype(np.int8)}),
        push=lambda s, action: {True: action["c"][0] / 9}[action in s.action_space],
    ),
    "loose forms that an agent accepts": drift(
        observation_space=Tuple([Box(-1, 1, (1,)), Dict(a=Box(-1, 1, (2,)))]),
        action_space=MultiDiscrete([2, 3]),
        show=lambda s: [s.x[0], {"note": "extra", "a": s.x.tolist()}],
        action_masks=lambda s: ([1, 0], [0, 1, 1]),
        info=lambda s: None,
    ),
    "an image": drift(
        observation_space=Box(0, 255, (8, 8, 3), np.uint8),
        show=lambda s: np.full((8, 8, 3), 127 * (1 + s.x[0]), np.uint8),
    ),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_env_has_no_fault(name):
    report = doctor(SOUND[name])
    assert report.ok and {"observations", "gradients"} <= set(report.passed), report


@pytest.mark.parametrize("vector", [False, True])
def test_the_walk_obeys_a_mask_in_a_dict_which_may_be_empty_at_the_end(vector):
    env = drift(
        observation_space=Dict(x=Box(-1, 1, (2,)), action_mask=MultiBinary(3)),
        show=lambda s: {
            "x": Drift.show(s),
            "action_mask": ((np.arange(3) != s.t % 3) & (s.t < 20)).astype(np.int8),
        },
        step=strict_step,
    )
    if vector:
        env = gym.vector.VectorWrapper(gym.vector.SyncVectorEnv([env] * 2))
    report = doctor(env, action_masks=True)
    assert not report.findings and "masks" in report.passed, report


def runs_here(spec):
    families = "classic_control", "toy_text", "mujoco"
    home = spec.entry_point if isinstance(spec.entry_point, str) else ""
    old_pusher = spec.id == "Pusher-v4"  # Gymnasium refuses it with MuJoCo 3 or later
    return any(f"gymnasium.envs.{name}" in home for name in families) and not old_pusher


GYMNASIUM = [name for name, spec in gym.registry.items() if runs_here(spec)]
BOX2D = ["LunarLander-v3", "LunarLanderContinuous-v3", "BipedalWalker-v3"]
OURS = [name for name in gym.registry if name.startswith("minirl/")]


@pytest.mark.parametrize("name", GYMNASIUM + OURS)
def test_no_false_fault_on_a_registered_env(name, monkeypatch):
    monkeypatch.setattr(examination, "WALK", (40, 600))
    assert (report := doctor(name)).ok, report


@pytest.mark.slow
@pytest.mark.parametrize("name", GYMNASIUM + BOX2D + OURS)
def test_no_false_fault_on_a_registered_env_in_a_whole_walk(name):
    assert (report := doctor(name)).ok, report


def outside_envs():
    import minigrid
    import popgym

    homes = tuple(package.__name__ for package in (minigrid, popgym))
    families = {}  # the first env of each class
    for name, spec in gym.registry.items():
        if str(spec.entry_point).startswith(homes) and "WFC" not in name and "BabyAI" not in name:
            families.setdefault(re.sub("Easy|Medium|Hard", "", spec.entry_point), name)
    return list(families.values())


@pytest.mark.slow
@pytest.mark.parametrize("name", outside_envs())
def test_minigrid_and_popgym_raise_no_false_alarm(name):
    from minigrid.wrappers import ImgObsWrapper

    wrap = ImgObsWrapper if name.startswith("MiniGrid") else lambda env: env
    report = doctor(lambda: wrap(gym.make(name)), memory="gru")
    assert report.ok, report


def test_an_end_that_only_a_memory_could_foresee_is_advice_on_a_task_that_needs_one(monkeypatch):
    monkeypatch.setattr(examination, "WALK", (300, 600))
    report = doctor("popgym:popgym-RepeatPreviousEasy-v0")
    assert report.ok and "with memory" in report.advice[0].mend


@pytest.mark.parametrize("when", [range(16, 999), range(20, 25)], ids=["lasting", "passing"])
def test_what_reset_leaves_behind_is_not_blamed_on_sharing(when, monkeypatch):
    monkeypatch.setattr(examination, "WALK", (600, 600))
    env = drift(reset=never_cleared, pay=lambda s: s.x[0] + (len(s.visits) in when))
    (fault,) = doctor(env).faults
    assert "Make reset restore" in fault.mend


def retry_for_ever(self):
    while True:
        with contextlib.suppress(Exception):
            time.sleep(0.01)


@pytest.mark.parametrize("hook", ["pay", "close", "__init__"])
def test_a_call_that_hangs_is_a_fault_with_its_place(hook, monkeypatch):
    monkeypatch.setattr(examination, "_CALLS", dict.fromkeys(examination._CALLS, 1))  # less waiting
    before = signal.getsignal(signal.SIGALRM), signal.getitimer(signal.ITIMER_REAL)
    (fault,) = doctor(drift(**{hook: retry_for_ever}), patience=0.4).faults
    assert fault.check == "hangs" and "in retry_for_ever" in fault.evidence
    assert (signal.getsignal(signal.SIGALRM), signal.getitimer(signal.ITIMER_REAL)) == before


def vector(mode, autoreset=AutoresetMode.NEXT_STEP):
    return gym.make_vec("CartPole-v1", 3, mode, {"autoreset_mode": autoreset})


FORMS = {
    "an env": lambda: gym.make("CartPole-v1"),
    "a function that returns one env": lambda: gym.make("CartPole-v1"),
    "sync": lambda: vector("sync"),
    "native": lambda: gym.make_vec("CartPole-v1", 3),
    **{
        f"wrapped, {mode.value}": lambda mode=mode: gym.vector.VectorWrapper(vector("sync", mode))
        for mode in AutoresetMode
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_env_is_examined_and_left_unchanged(form):
    def everything():
        return cloudpickle.dumps((env, random.getstate(), np.random.get_state()))

    env = FORMS[form]()
    env.reset(seed=5)
    before, torch_before = everything(), torch.get_rng_state()
    report = doctor(lambda: env, n_envs=1) if "function" in form else doctor(env)
    assert not report.findings and {"seeding", "endings"} <= set(report.passed), report
    assert everything() == before and torch.get_rng_state().equal(torch_before)


def test_an_async_vector_env_is_examined_through_its_function():
    envs = gym.vector.AsyncVectorEnv([drift(ends=deadline)])
    try:
        assert [fault.pitfall for fault in doctor(envs).faults] == ["truncation"]
    finally:
        envs.close()


def test_an_env_that_cannot_be_copied_is_not_stepped_and_the_report_says_so():
    env = Drift()
    env.lock = threading.Lock()
    report = doctor(env)
    assert not hasattr(env, "t") and "playing" in report.skipped
    assert "Pass a function" in report.advice[0].mend


def test_env_kwargs_reach_the_env_and_what_was_made_is_closed():
    open_envs = []
    env = drift(__init__=lambda s, size: open_envs.append(s), close=lambda s: open_envs.remove(s))
    assert doctor(env, env_kwargs={"size": 3}).ok and not open_envs
    assert "size" in doctor(env).faults[0].message


def test_a_crash_is_quoted_with_its_place_and_stays_text():
    def pay(self):
        raise ValueError("<img> \x1b[2J")

    report = doctor(drift(pay=pay))
    assert "After episode 1, reset: ValueError in pay" in report.faults[0].evidence
    assert "\x1b" not in str(report) and "<img>" in str(report)
    assert "<img>" not in report._repr_html_()


def test_a_mistake_in_the_call_raises():
    with pytest.raises(TypeError, match="env must be"):
        doctor(3)
    with pytest.raises(ValueError, match="memory must be"):
        doctor(Drift, memory="rnn")
    with pytest.raises(TypeError, match="class or function"):
        minirl.doctor(Drift, model=torch.nn.Linear(2, 2))
