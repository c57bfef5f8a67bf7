"""On identical data and weights, minirl computes what Stable-Baselines3 computes."""

import gymnasium as gym
import numpy as np
import pytest
import stable_baselines3 as sb3
import torch
from gymnasium.spaces import Box, Discrete, MultiBinary, MultiDiscrete
from stable_baselines3.common.distributions import SquashedDiagGaussianDistribution
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import DummyVecEnv
from torch.testing import assert_close

import minirl
from minirl.distributions import SquashedGaussian
from minirl.sequences import replay

T, B = 24, 3
SPACES = [Discrete(3), Box(-1, 1, (2,)), MultiDiscrete([2, 3]), MultiBinary(3)]


class Noise(gym.Env):
    observation_space = Box(-9, 9, (4,))

    def __init__(self, action_space):
        self.action_space = action_space

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return np.zeros(4, np.float32), {}

    def step(self, action):
        rng = self.np_random
        terminated, truncated = rng.random(2) < 0.1
        return rng.uniform(-2, 2, 4).astype(np.float32), rng.normal(), terminated, truncated, {}


def pairs(ours, theirs):
    """Our parameters, each beside its twin."""
    model, peer = ours.policy.model, theirs.policy
    head = model.heads[0]
    for mine, twin in [
        (model.actor, peer.mlp_extractor.policy_net),
        (model.critic, peer.mlp_extractor.value_net),
        (getattr(head, "mean", head), peer.action_net),
        (model.value_head, peer.value_net),
    ]:
        yield from zip(mine.parameters(), twin.parameters(), strict=True)
    if hasattr(head, "log_std"):
        yield head.log_std, peer.log_std


def twins(name, space, **shared):
    """Two agents with one rollout between them, and equal weights that have moved since."""
    shared |= {"n_steps": T, "gamma": 0.9, "gae_lambda": 0.8, "ent_coef": 0.03, "vf_coef": 0.4}
    plain = {"normalize_obs": False, "normalize_reward": False, "activation": "tanh"}
    ours = getattr(minirl, name)(lambda: Noise(space), seed=0, n_envs=B, **plain, **shared)
    theirs = getattr(sb3, name)("MlpPolicy", DummyVecEnv([lambda: Noise(space)] * B), **shared)
    theirs.set_logger(Logger(None, []))
    r, _ = ours.collect()
    data = ours.prepare(r)
    batch = data.batch(np.arange(len(data)))
    batch = batch._replace(steps=np.argsort(batch.steps))  # now: how to sort it by time
    torch.manual_seed(0)
    for mine, twin in pairs(ours, theirs):
        mine.data += 0.05 * torch.randn_like(mine)
        twin.data.copy_(mine.data)

    assert r.terminated.any() and r.truncated.any()
    rewards = r.rewards + 0.9 * r.next_values * (r.truncated & ~r.terminated)  # as SB3 does it
    log_probs, values = batch.log_probs[batch.steps].view(T, B), torch.tensor(r.values)
    buffer = theirs.rollout_buffer
    for t in range(T):
        buffer.add(r.obs[t], r.samples[t], rewards[t], r.starts[t], values[t], log_probs[t])
    dones = (r.terminated | r.truncated)[-1]
    buffer.compute_returns_and_advantage(torch.tensor(r.next_values[-1]), dones)
    return ours, theirs, r, batch


@pytest.mark.parametrize("space", SPACES, ids=str)
def test_gae_log_probs_and_entropies(space):
    ours, theirs, r, batch = twins("A2C", space, normalize_advantage=False)
    buffer, by_time = theirs.rollout_buffer, batch.steps
    assert_close(batch.advantages[by_time].view(T, B).numpy(), buffer.advantages)
    assert_close(batch.returns[by_time].view(T, B).numpy(), buffer.returns)

    params, values = replay(ours.policy, batch)
    dist = ours.policy.distribution(params)
    expected = theirs.policy.evaluate_actions(batch.blocks[0].obs[0], batch.samples)
    assert_close((values[:, None], dist.log_prob(batch.samples), dist.entropy()), expected)


@pytest.mark.parametrize("space", SPACES, ids=str)
@pytest.mark.parametrize(
    "name, settings",
    [
        ("A2C", {"normalize_advantage": False}),
        ("A2C", {"normalize_advantage": True}),
        ("PPO", {"batch_size": T * B, "n_epochs": 1}),
        ("PPO", {"batch_size": T * B, "n_epochs": 1, "clip_range": 0.1, "clip_range_vf": 0.2}),
    ],
    ids=str,
)
def test_losses_and_clipped_gradients(name, settings, space):
    ours, theirs, _, batch = twins(name, space, **settings)
    with ours.policy.mode(learning=True):
        metrics = ours.backward(batch)
    theirs.train()
    logged = {key.removeprefix("train/"): x for key, x in theirs.logger.name_to_value.items()}

    expected = {"value_loss": logged["value_loss"], "entropy": -logged["entropy_loss"]}
    if name == "PPO":
        expected |= {key: logged[key] for key in ("loss", "approx_kl", "clip_fraction")}
        assert 0 < metrics["clip_fraction"] < 1
    expected["policy_loss"] = logged["policy_gradient_loss" if name == "PPO" else "policy_loss"]
    assert {key: metrics[key] for key in expected} == pytest.approx(expected, abs=1e-5)
    for mine, twin in pairs(ours, theirs):
        assert_close(mine.grad, twin.grad, atol=1e-5, rtol=1e-4)


def test_squashed_log_probs():
    torch.manual_seed(0)
    mean, log_std = 0.5 * torch.randn(50, 2), torch.tensor([-0.5, -1.0])
    ours = SquashedGaussian(mean, log_std.expand(50, 2))
    theirs = SquashedDiagGaussianDistribution(2).proba_distribution(mean, log_std)
    u = ours.sample()
    assert_close(ours.log_prob(u), theirs.log_prob(u.tanh(), u), atol=1e-3, rtol=0)


@pytest.mark.filterwarnings("ignore:Evaluation environment is not wrapped")
def test_their_evaluate_policy_takes_our_recurrent_agent():
    from stable_baselines3.common.evaluation import evaluate_policy

    agent = minirl.PPO("minirl/StatelessCartPole-v0", seed=0, memory="lstm")
    envs = DummyVecEnv([lambda: gym.make("minirl/StatelessCartPole-v0")] * 2)
    returns, lengths = evaluate_policy(agent, envs, 4, return_episode_rewards=True)
    assert len(returns) == 4 and returns == lengths
