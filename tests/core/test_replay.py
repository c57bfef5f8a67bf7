"""Properties that hold for any rollout shape, episode pattern and seq_len."""

import math

import gymnasium as gym
import numpy as np
import torch
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.testing import assert_close

from minirl import PPO
from minirl.advantages import gae
from minirl.sequences import replay

seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)


class Scripted(gym.Env):
    """Random observations and rewards, in episodes of given lengths and endings."""

    observation_space = gym.spaces.Box(-9, 9, (3,))

    def __init__(self, episodes, action_space):
        self.episodes, self.action_space, self.played = episodes, action_space, -1

    def look(self):
        return self.np_random.uniform(-2, 2, 3).astype(np.float32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.played += 1
        self.left, self.terminal = self.episodes[self.played % len(self.episodes)]
        return self.look(), {}

    def step(self, action):
        self.left -= 1
        end = self.left == 0
        reward = self.np_random.normal()
        return self.look(), reward, end and self.terminal, end and not self.terminal, {}


@st.composite
def cases(draw):
    episodes = st.lists(st.tuples(st.integers(1, 12), st.booleans()), min_size=1, max_size=4)
    n_steps = draw(st.integers(2, 14))
    return {
        "patterns": draw(st.lists(episodes, min_size=1, max_size=4)),
        "mode": draw(st.sampled_from(list(AutoresetMode))),
        "actions": draw(st.sampled_from([gym.spaces.Discrete(3), gym.spaces.Box(-1, 1, (2,))])),
        "n_steps": n_steps,
        "seq_len": draw(st.integers(1, n_steps)),
        "batch_size": draw(st.integers(1, 70)),
        "memory": draw(st.sampled_from(["lstm", "gru", None])),
        "memory_layers": draw(st.integers(1, 2)),
    }


def build(patterns, mode, actions, algorithm=PPO, **more):
    envs = SyncVectorEnv([lambda p=p: Scripted(p, actions) for p in patterns], autoreset_mode=mode)
    more |= {"memory_size": 5} if more["memory"] else {"memory_layers": 1, "seq_len": None}
    agent = algorithm(envs, seed=0, net_arch=[6], n_epochs=2, **more)
    for head in agent.policy.model.heads:  # a head near zero would hide a wrong state
        getattr(head, "mean", head).weight.data *= 100
    agent.freeze_obs_stats = False
    return agent.learn(1, progress_bar=False)  # the next rollout starts in mid-episode


@seeded
@given(cases())
def test_replay_equals_record(case):
    agent = build(**case)
    for batch in agent.prepare(agent.collect()[0]).epoch(3):
        with agent.policy.mode(learning=True):
            params, values = replay(agent.policy, batch)
        log_probs = agent.policy.distribution(params).log_prob(batch.samples)
        assert_close((log_probs, values), (batch.log_probs, batch.values), atol=1e-4, rtol=1e-4)


@seeded
@given(cases())
def test_padding_changes_nothing(case):
    """A padded batch has the loss and gradient of its sequences taken one by one, unpadded."""
    agent = build(**case, ent_coef=0.1)
    data = agent.prepare(agent.collect()[0])
    for weight in agent.parameters:
        weight.data *= 1.1

    def total(chosen):
        batch = data.batch(np.array(chosen))
        with agent.policy.mode(learning=True):
            params, values = replay(agent.policy, batch)
            terms = agent.loss(batch, agent.policy.distribution(params), values)
        grads = torch.autograd.grad(terms["loss"], agent.parameters)
        return len(values) * torch.cat([x.detach().flatten() for x in (*terms.values(), *grads)])

    one_by_one = sum(total([i]) for i in range(len(data)))
    assert_close(total(range(len(data))), one_by_one, atol=1e-3, rtol=1e-3)


@seeded
@given(cases())
def test_every_real_step_is_used_once_an_epoch(case):
    class Recording(PPO):
        def backward(self, batch, first=False):
            used.append(batch.steps)
            assert all(len(block.obs) <= (self.seq_len or 1) for block in batch.blocks)
            return super().backward(batch, first)

    used = []
    agent = build(**case, algorithm=Recording)
    rollout, before = agent.collect()[0], agent.num_timesteps
    used.clear()
    agent.update(rollout)

    wanted = math.ceil(rollout.real.size / case["batch_size"])
    n_batches = min(wanted, len(agent.prepare(rollout)))
    assert len(used) == 2 * n_batches
    for epoch in (used[:n_batches], used[n_batches:]):
        assert sorted(np.concatenate(epoch)) == np.flatnonzero(rollout.real).tolist()
    assert agent.num_timesteps - before == rollout.real.sum()


@seeded
@given(cases(), st.floats(0, 1), st.floats(0, 1))
def test_advantages_equal_their_definition(case, gamma, lam):
    r, _ = build(**case).collect()
    expected = np.zeros(r.real.shape)
    for start, b in np.argwhere(r.real):
        for k, t in enumerate(range(start, len(r.real))):
            future = 0 if r.terminated[t, b] else gamma * r.next_values[t, b]
            expected[start, b] += (gamma * lam) ** k * (r.rewards[t, b] + future - r.values[t, b])
            if r.terminated[t, b] or r.truncated[t, b]:
                break
    found = gae(r.rewards, r.values, r.next_values, r.terminated, r.truncated, gamma, lam, r.real)
    assert_close(found, expected, atol=1e-5, rtol=1e-5)
