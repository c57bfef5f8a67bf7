"""A size over one of the stated limits is refused by name, and memory stays flat."""

import gc
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from minirl import PPO
from minirl.attention import Attention
from minirl.envs._checks import Spaces
from tests.helpers import linux_only


def status(name):
    return 1024 * int(Path("/proc/self/status").read_text().split(f"{name}:")[1].split()[0])


def shaped(observations=2, actions=2):
    return Spaces(gym.spaces.Discrete(observations), gym.spaces.Discrete(actions))


FRAMES = Spaces(gym.spaces.Box(0, 255, (84, 84, 4), np.uint8), gym.spaces.Discrete(2))
LONG = {"n_envs": 1, "seq_len": 2**18}
TOO_LARGE = {
    "wide": ({"net_arch": [10**6] * 2}, "net_arch"),
    "beyond a float": ({"net_arch": [10**400]}, "net_arch"),
    "deep": ({"net_arch": [2] * 10**5}, "net_arch"),
    "layers": ({"memory": "gru", "memory_layers": 9000}, "memory_layers"),
    "memory": ({"memory": "gru", "memory_size": 10**6}, "memory_size"),
    "window": ({"memory": "attention", "memory_window": 10**9}, "memory_window"),
    "attention": ({"memory": "attention", **LONG}, "seq_len=262144"),
    "attention of one's own": ({"memory": Attention, **LONG}, "seq_len=262144"),
    "processes": ({"n_envs": 100_000, "vector": "async"}, "n_envs"),
    "envs": ({"n_envs": 10**7, "n_steps": 1}, "n_envs"),
    "steps": ({"n_steps": 10**400}, "a rollout of n_steps=10,"),
    "frames": ({"env": FRAMES, "n_envs": 1024, "n_steps": 1024}, "n_steps=1,024 by n_envs=1,024"),
    "actions": ({"env": shaped(actions=10**9)}, "action_space Discrete(1000000000)"),
    "observations": ({"env": shaped(10**9)}, "observation_space Discrete(1000000000)"),
    "own model": ({"env": shaped(10**9), "model": print}, "observation_space"),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_the_setting_that_is_too_large_is_named(name):
    settings, words = TOO_LARGE[name]
    with pytest.raises(ValueError, match="is too large: minirl's limit is") as caught:
        PPO(**{"env": "CartPole-v1"} | settings)
    assert words in str(caught.value)


def test_sizes_that_real_tasks_use_are_allowed():
    assert PPO(FRAMES, n_envs=1024, n_steps=128).rollout_shape == (128, 1024)
    assert PPO(shaped(50_257, 50_257), net_arch=[8]).policy.n_params == 50_257
    assert PPO(shaped(), memory="attention", memory_window=1024, seq_len=2048).n_steps == 2048
    assert PPO(shaped(), memory="lstm", **LONG).seq_len == 2**18


def test_a_live_setting_is_held_to_the_limits_and_the_agent_goes_on():
    agent = PPO("CartPole-v1", n_envs=2, n_steps=2**14, memory="attention")
    for name, value in ("n_steps", 10**12), ("seq_len", 2**14):
        with pytest.raises(ValueError, match="is too large"):
            setattr(agent, name, value)
    agent.n_steps = 8
    assert agent.learn(1, progress_bar=False).num_timesteps == 16


def forget_history(agent):
    agent.history = type(agent.history)()


def test_updates_leave_nothing_behind():
    agent = PPO("minirl/RepeatAfterMe-v0", n_envs=2, n_steps=8, n_epochs=1, memory="gru", seed=0)
    sizes = []
    for _ in range(3):
        agent.learn(30 * 16, forget_history, progress_bar=False)
        gc.collect()
        sizes.append(len(gc.get_objects()))
    assert sizes[2] - sizes[1] < 30  # fewer than one object an update


@linux_only
@pytest.mark.slow
def test_memory_stays_flat_over_a_million_steps():
    agent = PPO(
        "minirl/RepeatAfterMe-v0", n_envs=64, n_steps=32, n_epochs=1, batch_size=1024,
        memory="lstm", memory_size=8, net_arch=[8], seed=0,
    )  # fmt: skip
    sizes = [
        agent.learn(100_000, forget_history, progress_bar=False) and status("VmRSS")
        for _ in range(11)
    ]
    print("MiB after each 100,000 steps:", [round(size / 2**20, 1) for size in sizes])
    assert max(sizes) - sizes[0] < 4 * 2**20  # four bytes a step
