"""A sound agent passes every probe, and each probe fails on an agent with the bug it isolates."""

import random

import gymnasium as gym
import numpy as np
import pytest
import torch

from minirl import A2C, PG, PPO, probe
from minirl.testing._probes import PROBES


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
    "no critic": ("truncation", PG, {}),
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
    "no clipping": ("continuous actions", Unclipped, {}),
    "no scaling": ("continuous actions", Unscaled, {}),
    "no clipping in predict": ("continuous actions", UnclippedInPredict, {}),
    "no memory": ("memory", PPO, {}),
    "state dropped in predict": ("memory", DropsState, LSTM),
    "state not reset in learning": ("memory reset", never_resets, LSTM),
    "state not reset in predict": ("memory reset", IgnoresStarts, LSTM),
}
# A sound PPO passes within these, as the first test shows: the bug fails, not the budget.
STEPS = dict.fromkeys(PROBES, 2048) | {"truncation": 4096, "true end": 4096, "memory reset": 6144}
STEPS["continuous actions"] = 16384


def failed(report):
    return [(fault.check, fault.pitfall) for fault in report.faults]


@pytest.mark.parametrize("memory", [False, True])
def test_ppo_passes_and_the_global_generators_are_left_alone(memory):
    def states():
        return random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()

    def make_agent(make_env):
        np.random.seed(0)
        return PPO(make_env, seed=0, **LSTM if memory else {})

    before, only = states(), ["memory", "memory reset"] if memory else None
    report = probe(make_agent, only=only)
    assert report.passed == (only or list(PROBES)[:6]), report
    assert all(int(note[:-6].replace(",", "")) <= STEPS[k] for k, note in report.notes.items())
    assert states() == before


@pytest.mark.filterwarnings("ignore::minirl.errors.ReplayWarning")
@pytest.mark.parametrize("bug", BUGS)
def test_a_probe_fails_on_its_bug(bug):
    name, agent, settings = BUGS[bug]
    report = probe(lambda make: agent(make, seed=0, **settings), steps=STEPS[name], only=name)
    assert failed(report) == [(name, PROBES[name].pitfall)], report
    assert "Error" not in report.faults[0].evidence or "clipping" in bug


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


def test_learn_and_predict_are_enough_and_a_crash_is_a_finding():
    report = probe(Table, memory=True, steps=1000)
    assert report.passed == ["reward", "observation"]
    assert [fault.check for fault in report.faults] == ["credit", "continuous actions"]
    assert "AttributeError in learn" in report.faults[1].evidence
    assert list(report.skipped) == ["truncation", "true end", "memory", "memory reset"]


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
    only = ["memory", "memory reset"] if memory else None
    report = probe(lambda make: agent(make, seed=seed, memory=memory), only=only)
    assert report.ok, report


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::minirl.errors.ReplayWarning")
@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("bug", BUGS)
def test_a_probe_fails_on_its_bug_whatever_the_seed(bug, seed):
    name, agent, settings = BUGS[bug]
    report = probe(lambda make: agent(make, seed=seed, **settings), steps=STEPS[name], only=name)
    assert failed(report) == [(name, PROBES[name].pitfall)], report
