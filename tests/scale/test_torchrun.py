"""Data-parallel learning with real torchrun processes, on gloo, in a network namespace.

One launch of two ranks returns what each saw; the tests judge that.
"""

import contextlib
import copy
import io
import os
import subprocess

import gymnasium as gym
import numpy as np
import pytest
import torch
from torch import nn

import minirl
from minirl import A2C, A3C, PPO
from minirl._agent.base import Peers
from minirl.errors import EnvError, NonFiniteError
from minirl.scale._workers import join
from minirl.testing import torchrun_offline
from minirl.testing._offline import NO_NAMESPACE, OFFLINE, can_go_offline, torchrun
from tests.helpers import learn

pytestmark = pytest.mark.skipif(not can_go_offline(), reason=NO_NAMESPACE)
SMALL = dict(n_envs=2, n_steps=24)


def rank():
    return int(os.environ.get("RANK", 0))


def cartpole():
    """Episodes of 3 steps on rank 0, and long ones on rank 1: unequal sequences and padding."""
    return gym.make("CartPole-v1", max_episode_steps=[3, 500][rank()])


def next_step_envs():
    """With filler rows, so that the ranks' real steps differ too."""
    return gym.vector.SyncVectorEnv([cartpole] * 2)


class Branches(nn.Module):
    """Has a layer for rank 1 alone, one for nobody, and a buffer that ranks fill differently."""

    def __init__(self, observation_space, action_space):
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(4, 3) for _ in range(3))
        self.register_buffer("seen", torch.zeros(()))

    def forward(self, obs, state):
        assert self.training == torch.is_grad_enabled()
        self.seen += self.training * obs.sum()
        out = self.layers[0](obs) + (self.layers[1](obs) if rank() else 0)
        return out[..., :2], out[..., 2], state


def outcome(agent):
    history = dict(agent.history) | {"episodes": agent.history.episode_returns}
    return copy.deepcopy((agent.policy.state_dict(), history))


def against_one_process(cls, **settings):
    """The ranks' agent and a lone one that is given the joined rollouts, after three updates."""
    settings |= dict(n_steps=24, optimizer="sgd", learning_rate=0.1, seed=0)
    ours, alone = cls(next_step_envs(), **settings), cls("CartPole-v1", n_envs=4, **settings)
    alone.peers, steps = Peers(), []
    with ours.peers.together(ours):
        for _ in range(3):
            fragment = ours.collect()
            steps.append(int(fragment[0].real.sum()))
            alone.update(*join(ours.peers.gather(fragment)))
            ours.update(*fragment)
    return outcome(ours), outcome(alone), steps


def first_rollout(agent):
    learn(agent, 0)
    rollout, _ = agent.collect()
    return rollout.obs[0], rollout.samples


class Unlucky(PPO):
    def loss(self, batch, dist, values):
        terms = super().loss(batch, dist, values)
        return terms | {"loss": terms["loss"] + (torch.inf if rank() else 0)}


class Broken(gym.Wrapper):
    def step(self, action):
        if rank():
            raise OSError("no physics")
        return self.env.step(action)


class Eager(PPO):
    """Rank 1 is over any KL target at once."""

    def policy_loss(self, batch, dist):
        terms = super().policy_loss(batch, dist)
        return terms | {"approx_kl": terms["approx_kl"] + rank()}


def failure(call):
    try:
        call()
    except Exception as error:
        return type(error), "\n".join([str(error), *getattr(error, "__notes__", [])])


def each_rank(folder):
    seen = {
        "PPO": against_one_process(PPO, batch_size=1000, n_epochs=3, kl_coef=0.2),
        "PPO with an LSTM": against_one_process(PPO, batch_size=1000, n_epochs=3, memory="lstm"),
        "A2C with a GRU": against_one_process(A2C, memory="gru", seq_len=10),
        "no seed": PPO(cartpole, memory="lstm", batch_size=4, n_epochs=2, **SMALL),
        "unused": PPO(cartpole, model=Branches, optimizer="adamw", **SMALL),
        "target_kl": Eager(cartpole, target_kl=0.1, **SMALL),
        "one step": A2C(next_step_envs(), n_steps=1),
    }
    for name in "no seed", "unused", "target_kl", "one step":
        seen[name] = outcome(learn(seen[name], 20 if name == "one step" else 192))
    agent = PPO(cartpole, n_epochs=1, **SMALL)
    seen["callback"] = outcome(learn(agent, 10_000, callback=lambda _: rank() == 0))
    seen["stop_reward"] = outcome(learn(agent, 10_000, stop_reward=2))

    long, short = (PPO("CartPole-v1", n_epochs=1, seed=0, **SMALL) for _ in range(2))
    seen["chunks"] = outcome(learn(long, 192)), outcome(learn(learn(short, 96), 96))
    seen["fresh"] = first_rollout(PPO("CartPole-v1", seed=0, **SMALL))
    seen["loaded"] = first_rollout(loaded := minirl.load(folder / "one.pt"))
    with contextlib.redirect_stderr(io.StringIO()) as bar:
        loaded.learn(1).save(folder / f"rank{rank()}.pt")
    seen["saved"], seen["bar"] = outcome(loaded), bar.getvalue()

    seen["loss"] = failure(lambda: learn(Unlucky(cartpole, **SMALL), 1000))
    seen["env"] = failure(lambda: learn(PPO(lambda: Broken(cartpole()), **SMALL), 1000))
    seen["goal"] = failure(lambda: learn(agent, 1 + 1000 * rank()))
    seen["a3c"] = failure(lambda: A3C("CartPole-v1"))
    seen["afterwards"] = outcome(learn(agent, 1))
    return seen


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("torchrun")


@pytest.fixture(scope="module")
def ranks(folder):
    learn(PPO("CartPole-v1", seed=0, **SMALL), 48).save(folder / "one.pt")
    return torchrun_offline(each_rank, folder, ranks=2, timeout=300)


def assert_same(a, b):
    torch.testing.assert_close(a[0], b[0], rtol=0, atol=0)
    np.testing.assert_equal(a[1], b[1])


@pytest.mark.parametrize("name", ["PPO", "PPO with an LSTM", "A2C with a GRU"])
def test_two_ranks_make_the_update_of_one_process_on_the_joined_data(ranks, name):
    (ours, alone, steps), (theirs, _, their_steps) = (seen[name] for seen in ranks)
    assert steps != their_steps
    assert_same(ours, theirs)
    torch.testing.assert_close(ours[0], alone[0], rtol=1e-4, atol=1e-6)
    assert sorted(ours[1]["episodes"]) == sorted(alone[1]["episodes"])
    for key in "timesteps", "loss", "entropy", "grad_norm", "approx_kl":
        np.testing.assert_allclose(ours[1][key], alone[1][key], rtol=1e-3, atol=1e-6)


@pytest.mark.parametrize(
    "name",
    [
        "no seed",
        "unused",
        "target_kl",
        "one step",
        "callback",
        "stop_reward",
        "saved",
        "afterwards",
    ],
)
def test_ranks_end_with_equal_weights_and_one_history(ranks, name):
    assert_same(ranks[0][name], ranks[1][name])


def test_when_one_rank_would_stop_all_do(ranks):
    assert ranks[0]["target_kl"][1]["minibatches"] == [1, 1]
    assert ranks[0]["callback"][1]["timesteps"] == [96]
    assert ranks[0]["stop_reward"][1]["timesteps"][-1] < 1000  # of 10,000


def test_two_calls_of_learn_equal_one(ranks):
    assert_same(*ranks[1]["chunks"])


@pytest.mark.parametrize("name", ["fresh", "loaded"])
def test_ranks_have_their_own_envs_and_their_own_luck(ranks, name):
    (obs, actions), (their_obs, their_actions) = (seen[name] for seen in ranks)
    assert len(np.unique([*obs, *their_obs], axis=0)) == 4
    assert (actions != their_actions).mean() > 0.2


def test_only_rank_0_writes_and_its_file_loads_in_one_process(ranks, folder):
    assert "PPO" in ranks[0]["bar"] and not ranks[1]["bar"]
    assert not (folder / "rank1.pt").exists()
    agent = minirl.load(folder / "rank0.pt")
    assert_same(outcome(agent), ranks[1]["saved"])
    assert learn(agent, 1).history["timesteps"] == [48, 144, 192]


@pytest.mark.parametrize(
    "name, kind, text",
    [
        ("loss", NonFiniteError, "the loss is NaN or infinite"),
        ("env", EnvError, "OSError: no physics"),
        ("goal", RuntimeError, "rank 0 is leaving learn"),
        ("a3c", ValueError, "A3C has one learner"),
    ],
)
def test_trouble_on_one_rank_is_raised_on_all(ranks, name, kind, text):
    for seen in ranks:
        assert seen[name][0] is kind and text in seen[name][1]


@pytest.mark.slow
def test_the_command_line_trains_under_torchrun_and_resumes_at_another_size(tmp_path):
    def train(size, *flags):
        command = [*OFFLINE, *torchrun(size), "-m", "minirl", "train", "CartPole-v1"]
        subprocess.run([*command, "--out", tmp_path / "run", *flags], check=True, timeout=300)
        return minirl.load(tmp_path / "run/agent.pt").history["timesteps"]

    assert train(2, "--total-timesteps", "128", "--n-envs", "2", "--n-steps", "16") == [64, 128]
    assert train(3, "--total-timesteps", "200", "--resume") == [64, 128, 224]


def with_workers():
    with PPO("CartPole-v1", workers=1, seed=0, **SMALL) as agent:
        return outcome(learn(agent, 192))


@pytest.mark.slow
def test_each_rank_may_have_workers():
    ours, theirs = torchrun_offline(with_workers, ranks=2)
    assert_same(ours, theirs)
    assert ours[1]["timesteps"] == [96, 192]
