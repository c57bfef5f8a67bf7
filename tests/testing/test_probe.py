"""A sound agent passes every probe, and each probe fails on an agent with the bug it isolates."""

import random

import gymnasium as gym
import numpy as np
import pytest
import torch

from minirl import A2C, PG, PPO, probe
from minirl.testing._probes import PROBES
from minirl.testing._tasks import KEY


def editing(edit):
    """A PPO whose rollouts pass through `edit(agent, rollout)` before it learns from them."""

    class Edited(PPO):
        def prepare(self, rollout, scale=1.0):
            return super().prepare(rollout._replace(**edit(rollout)), scale)

    return Edited


def following(column):
    return np.concatenate([column[1:], column[-1:]])


def never(rollout):
    return np.zeros_like(rollout.terminated)


class WrongSign(PPO):
    def policy_loss(self, batch, dist):
        return super().policy_loss(batch._replace(advantages=-batch.advantages), dist)


class Unclipped(PPO):
    def __post_init__(self):
        super().__post_init__()
        self.policy.to_action = lambda samples: samples


class Unscaled(PPO):
    def __post_init__(self):
        super().__post_init__()
        self.policy.to_action = lambda samples: np.tanh(samples).clip(-0.5)


class UnclippedInPredict(PPO):
    def predict(self, obs, deterministic=False):
        return self.predict_distribution(obs)[0].mode().numpy()


class Endless(gym.Wrapper):
    """Hides every episode's end, so the agent never resets its state."""

    def step(self, action):
        obs, reward, terminated, truncated, info = self.env.step(action)
        return self.env.reset()[0] if terminated or truncated else obs, reward, False, False, info


class DropsState(PPO):
    def predict(self, obs, state=None, episode_start=None, deterministic=False):
        return super().predict(obs, deterministic=deterministic)


class IgnoresStarts(PPO):
    def predict(self, obs, state=None, episode_start=None, deterministic=False):
        return super().predict(obs, state, deterministic=deterministic)


class ColumnCritic(PPO):
    def value_loss(self, batch, values):
        return (values[:, None] - batch.returns).square().mean()


class EntropyPenalty(PPO):
    def loss(self, batch, dist, values):
        terms = super().loss(batch, dist, values)
        return terms | {"loss": terms["loss"] + 0.01 * terms["entropy"]}


class StoresClipped(PPO):
    def prepare(self, rollout, scale=1.0):
        data = super().prepare(rollout, scale)
        data.columns = data.columns[0].clip(-1, 1), *data.columns[1:]
        return data


class Filler(gym.Wrapper):
    """Shows next-step autoreset's filler as the first step of the next episode."""

    last = None

    def reset(self, **kwargs):
        return self.env.reset(**kwargs) if self.last is None else (self.last, {})

    def step(self, action):
        if self.last is not None:
            self.last = None
            return self.env.reset()[0], 0.0, False, False, {}
        self.last, *rest = self.env.step(action)
        return self.last, *rest


def with_filler(make_env, **settings):
    return PPO(lambda: Filler(make_env()), **settings)


class Standardised(PPO):
    def value_loss(self, batch, values):
        returns = (batch.returns - batch.returns.mean()) / batch.returns.std()
        return super().value_loss(batch._replace(returns=returns), values)


def never_resets(make_env, **settings):
    return PPO(lambda: Endless(make_env()), **settings)


LSTM = {"memory": "lstm"}
BUGS = {  # name: (the probe that must fail, the agent, its settings)
    "the wrong sign": ("reward", WrongSign, {}),
    "no learning": ("reward", PPO, {"learning_rate": 0}),
    "the next observation stored": (
        "observation",
        editing(lambda r: {"obs": following(r.obs)}),
        {},
    ),
    "gamma is 0": ("credit", PPO, {"gamma": 0}),
    "truncation as termination": (
        "truncation",
        editing(lambda r: {"terminated": r.terminated | r.truncated}),
        {},
    ),
    "bootstrap from before the step": (
        "truncation",
        editing(lambda r: {"next_values": np.where(r.truncated, r.values, r.next_values)}),
        {},
    ),
    "bootstrap from after the reset": (
        "truncation",
        editing(lambda r: {"next_values": following(r.values)}),
        {},
    ),
    "no critic": ("critic", PG, {}),
    "bootstrap at a true end": (
        "true end",
        editing(
            lambda r: {
                "terminated": never(r),
                "truncated": r.terminated | r.truncated,
                "next_values": following(r.values),
            }
        ),
        {},
    ),
    "ends ignored": ("true end", never_resets, {}),
    "the sum runs on past a truncation": (
        "episode cut",
        editing(lambda r: {"truncated": never(r)}),
        {},
    ),
    "the value loss broadcasts": ("critic", ColumnCritic, {}),
    "standardised targets": ("value scale", Standardised, {"normalize_reward": False}),
    "filler is learned from": ("autoreset", with_filler, {}),
    "the entropy's sign": ("entropy", EntropyPenalty, {"ent_coef": 0}),
    "the clipped action stored": (
        "action noise",
        StoresClipped,
        {"log_std_init": 0, "n_steps": 32},
    ),
    "no clipping": ("continuous actions", Unclipped, {}),
    "no scaling": ("continuous actions", Unscaled, {}),
    "no clipping in predict": ("continuous actions", UnclippedInPredict, {}),
    "no memory": ("memory", PPO, {}),
    "state dropped in predict": ("memory", DropsState, LSTM),
    "state not reset in learning": ("memory reset", never_resets, LSTM),
    "state not reset in predict": ("memory reset", IgnoresStarts, LSTM),
}
# The budgets that show each bug on any seed.
STEPS = dict.fromkeys(PROBES, 6144) | dict.fromkeys(["reward", "observation", "credit"], 2048)
STEPS |= {"entropy": 20480, "continuous actions": 20480, "long memory": 12288}
# Those for seed 0. The first test shows that they are enough for a sound PPO.
QUICK = STEPS | dict.fromkeys(["true end", "episode cut", "truncation", "value scale"], 3072)
QUICK |= {"critic": 4096, "autoreset": 4096, "memory": 2048}
QUICK |= {"entropy": 6144, "continuous actions": 6144}
PAGES = {  # where it is not the first of the probe's signs
    "no learning": ("", "broadcasting"),  # by luck, its first action may be the right one
    "bootstrap from after the reset": ("bootstrap-observation",),
    "the value loss broadcasts": ("broadcasting",),
    **dict.fromkeys(["no clipping", "no scaling", "no clipping in predict"], ("action-scaling",)),
}


def check(bug, seed, budgets):
    name, agent, settings = BUGS[bug]
    report = probe(lambda make: agent(make, seed=seed, **settings), steps=budgets[name], only=name)
    assert [fault.check for fault in report.faults] == [name], report
    assert report.faults[0].pitfall in PAGES.get(bug, [PROBES[name].signs[0][1]]), report
    assert "Error" not in report.faults[0].evidence or "clipping" in bug


@pytest.mark.parametrize("memory", [False, True])
def test_ppo_passes_and_the_global_generators_are_left_alone(memory):
    def states():
        return random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()

    def make_agent(make_env):
        np.random.seed(0)
        return PPO(make_env, seed=0, **LSTM if memory else {})

    before, only = states(), list(PROBES)[-3:] if memory else None
    report = probe(make_agent, steps=12288 if memory else 6144, only=only)
    assert report.passed == (only or [*list(PROBES)[:-3], "seeding"]), report
    took = {k: int(note[:-6].replace(",", "")) for k, note in report.notes.items()}
    assert all(n <= QUICK[k] * len(PROBES[k].tasks) + 512 for k, n in took.items()), took
    assert states() == before


@pytest.mark.filterwarnings("ignore::minirl.errors.ReplayWarning")
@pytest.mark.parametrize("bug", BUGS)
def test_a_probe_fails_on_its_bug(bug):
    check(bug, 0, STEPS if "clipping" in bug else QUICK)  # those end early, with an error


class Table:
    """The least that an agent can be: it takes the action with the best mean reward."""

    def __init__(self, make_env):
        self.env, self.rewards = make_env(), {}

    def learn(self, steps):
        for i in range(steps):
            key = self.env.reset()[0].argmax(), i % self.env.action_space.n
            self.rewards[key] = self.env.step(key[1])[1]

    def predict(self, obs, deterministic):
        return max(range(self.env.action_space.n), key=lambda a: self.rewards[obs.argmax(), a])


def test_learn_and_predict_are_enough_and_one_kind_of_action_is_no_fault():
    report = probe(Table, steps=1000)
    assert report.passed == ["reward", "observation", "entropy", "seeding"]
    assert [fault.check for fault in report.faults] == ["credit"]
    assert "only discrete actions: AttributeError" in report.skipped["continuous actions"]


class Fidget:
    """It knows where each cue's bound is, but its noise never shrinks."""

    def __init__(self, make_env):
        self.env = make_env()
        self.env.action_space.seed(0)

    def learn(self, steps):
        for _ in range(steps):
            self.env.reset()
            self.env.step(self.env.action_space.sample())

    def predict(self, obs, deterministic):
        return np.full(self.env.action_space.shape, (-0.5, 2)[obs.argmax()])


@pytest.mark.parametrize("agent, name", [(Table, "entropy"), (Fidget, "continuous actions")])
def test_a_probe_that_a_bug_can_pass_early_waits(agent, name):
    assert probe(agent, only=name).notes == {name: "18,432 steps"}


def test_noise_that_does_not_shrink_is_advice():
    report = probe(Fidget, steps=1000, only="action noise")
    assert report.ok and [finding.pitfall for finding in report.advice] == ["log-std"], report


def test_a_trainer_of_continuous_actions_is_given_those():
    def make_agent(make_env):
        assert isinstance(make_env().action_space, gym.spaces.Box)
        return PPO(make_env, n_steps=32, seed=0)

    report = probe(make_agent, only=["reward", "observation", "entropy"])
    assert report.passed == ["reward", "observation"] and report.ok, report
    assert "only continuous" in report.skipped["entropy"]


def test_one_step_errors_are_advice_and_a_late_reward_is_not_called_broadcasting():
    report = probe(lambda make: PPO(make, gae_lambda=0, seed=0), steps=2048, only="credit")
    assert report.ok and "TD(0) errors" in report.advice[0].evidence

    late = editing(lambda r: {"rewards": np.roll(r.rewards, 1, axis=0)})
    (fault,) = probe(lambda make: late(make, seed=0), steps=8192, only="reward").faults
    assert "a step late" in fault.mend and not fault.pitfall


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(s, marks=pytest.mark.slow) for s in range(1, 20))]
)
def test_filler_is_not_given_the_time_to_average_its_noise_away(seed):
    report = probe(lambda make: with_filler(make, seed=seed), only=["critic", "autoreset"])
    assert [fault.check for fault in report.faults] == ["autoreset"], report


def test_an_agent_that_barely_passes_the_critic_is_not_blamed_for_filler():
    class ThreeInFour(Table):
        def learn(self, steps):
            for i in range(steps):
                right = KEY[self.env.reset()[0].argmax()]
                self.env.step(right if i % 4 else 1 - right)

        def predict(self, obs, deterministic):
            return 0

    only = ["critic", "autoreset"]
    assert probe(ThreeInFour, steps=2048, only=only).passed == only
    assert not probe(ThreeInFour, steps=2048, only="autoreset").ok


def test_an_unfilled_stub_is_a_fault_of_no_page():
    def stub(make_env):
        raise NotImplementedError

    (fault,) = probe(stub).faults
    assert "NotImplementedError in stub" in fault.evidence and "field guide" not in fault.message


@pytest.mark.parametrize("page, every_time", [("seeding", True), ("equal-seeds", False)])
def test_seeds_that_repeat_are_found(page, every_time):
    class Seeded(gym.Wrapper):
        def reset(self, *, seed=None, options=None):
            return self.env.reset(seed=7 if every_time or seed is not None else None)

    report = probe(lambda make: PPO(lambda: Seeded(make()), n_envs=4, seed=0), only="seeding")
    assert [fault.pitfall for fault in report.faults] == [page], report


def test_stable_baselines_agents_fit_as_they_are():
    import stable_baselines3 as sb3

    report = probe(lambda make: sb3.A2C("MlpPolicy", make(), n_steps=16, seed=0), only="reward")
    assert report.passed == ["reward"], report


def test_a_mistake_in_the_call_raises():
    with pytest.raises(TypeError, match="function from make_env"):
        probe(PPO("CartPole-v1"))
    with pytest.raises(ValueError, match="only must name"):
        probe(PPO, only=["rewards"])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("agent, memory", [(PPO, None), (A2C, None), (PPO, "lstm")])
def test_a_sound_agent_passes_whatever_the_seed(agent, memory, seed):
    only = list(PROBES)[-3:] if memory else None
    report = probe(lambda make: agent(make, seed=seed, memory=memory), only=only)
    assert report.ok, report


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::minirl.errors.ReplayWarning")
@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("bug", BUGS)
def test_a_probe_fails_on_its_bug_whatever_the_seed(bug, seed):
    check(bug, seed, STEPS)
