"""A rollout that cannot fit is refused, the estimate is near the truth, and memory stays flat."""

import gc
import json
import os
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from minirl import A2C, PPO
from minirl._support import limits

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
GIB = 2**30


def machine(root, files):
    for name, text in {"proc/meminfo": f"MemAvailable: {64 * 2**20} kB", **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(str(text))
    return limits.memory_left(root)


V1, V2 = "sys/fs/cgroup/memory/", "sys/fs/cgroup/"
CGROUPS = {
    "v1": {
        "proc/self/cgroup": "5:cpu:/other\n4:memory:/slurm/job\n0::/",
        V1 + "slurm/job/memory.limit_in_bytes": 3 * GIB,
        V1 + "slurm/job/memory.usage_in_bytes": 2 * GIB,
        V1 + "slurm/job/memory.stat": f"inactive_file 5\ntotal_inactive_file {GIB}",
        V1 + "memory.limit_in_bytes": 2**63 - 4096,
        V1 + "memory.usage_in_bytes": 9 * GIB,
    },
    "v1 in a container, whose own group is mounted as the root": {
        "proc/self/cgroup": "4:memory:/docker/abc",
        V1 + "memory.limit_in_bytes": 3 * GIB,
        V1 + "memory.usage_in_bytes": GIB,
    },
    "v2 with a tighter parent": {
        "proc/self/cgroup": "0::/pod/app",
        V2 + "pod/app/memory.max": 8 * GIB,
        V2 + "pod/app/memory.current": GIB,
        V2 + "pod/memory.max": 4 * GIB,
        V2 + "pod/memory.current": 3 * GIB,
        V2 + "pod/memory.stat": f"active_file {GIB // 2}\ninactive_file {GIB // 2}",
    },
}


@pytest.mark.parametrize("name", CGROUPS)
def test_a_cgroup_limit_is_found_and_refuses_a_rollout(name, tmp_path, monkeypatch):
    left = machine(tmp_path, CGROUPS[name])
    assert left["RAM"] == 64 * GIB and left["the cgroup's memory limit"] == 2 * GIB
    monkeypatch.setattr(limits, "memory_left", lambda: left)
    PPO("CartPole-v1", n_steps=100_000)
    with pytest.raises(ValueError, match="n_steps=2,000,000.*cgroup's memory limit leaves 2.00"):
        PPO("CartPole-v1", n_steps=2_000_000)


def test_a_cgroup_without_a_limit_is_no_limit(tmp_path):
    files = {"proc/self/cgroup": "0::/", V2 + "memory.max": "max", V2 + "memory.current": 1}
    assert "the cgroup's memory limit" not in machine(tmp_path, files)


def test_this_machine_refuses_a_huge_rollout_and_the_agent_goes_on():
    with pytest.raises(ValueError, match="GiB of memory"):
        PPO("CartPole-v1", n_envs=10**12)
    agent = PPO("CartPole-v1", n_envs=2, n_steps=8)
    with pytest.raises(ValueError, match="GiB of memory"):
        agent.n_steps = 10**12
    assert agent.learn(1, progress_bar=False).num_timesteps == 16


def test_a_need_that_was_granted_is_not_judged_again(monkeypatch):
    agent = PPO("CartPole-v1", n_steps=64)
    monkeypatch.setattr(limits, "memory_left", lambda: {"RAM": 0})
    agent.learning_rate, agent.n_steps = 1e-4, 32
    with pytest.raises(ValueError, match="RAM leaves 0.00"):
        agent.n_steps = 65


class Still(gym.vector.VectorEnv):
    """The cheapest vector env: it shows ones, and never ends."""

    def __init__(self, space, n):
        self.single_observation_space, self.single_action_space = space, gym.spaces.Discrete(2)
        self.num_envs, self.obs = n, np.ones((n, *space.shape), space.dtype)

    def reset(self, *, seed=None, options=None):
        return self.obs, {}

    def step(self, actions):
        return self.obs, actions, *np.zeros((2, self.num_envs), bool), {}


def status(name):
    return limits._field(Path("/proc/self/status").read_text(), name)


def measure():
    """Run in a fresh process: the measured peak over the estimate, and what a ulimit does."""
    import resource

    vector, image = gym.spaces.Box(0, 1, (500,)), gym.spaces.Box(0, 255, (64, 64, 3), np.uint8)
    small, found = {"n_epochs": 1, "net_arch": [8]}, {}
    for name, (algo, space, n_steps, settings) in {
        "vectors": (PPO, vector, 64, small),
        "images": (PPO, image, 24, small | {"batch_size": 32, "target_kl": 1e-12}),
        "one batch": (A2C, vector, 64, {}),
        "memory": (A2C, gym.spaces.Box(0, 1, (4,)), 64, {"memory": "lstm"}),
    }.items():
        agent = algo(Still(space, 128), n_steps=1, **settings).learn(1, progress_bar=False)
        agent.n_steps = n_steps
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        before = status("VmRSS")
        agent.learn(1, progress_bar=False)
        found[name] = (status("VmHWM") - before) / limits.memory_needed(
            agent.policy, agent.settings
        )
    for kind, used in (resource.RLIMIT_DATA, "VmData"), (resource.RLIMIT_AS, "VmSize"):
        old = resource.getrlimit(kind)
        resource.setrlimit(kind, (status(used) + GIB // 4, old[1]))
        PPO("CartPole-v1").learn(1, progress_bar=False)
        with pytest.raises(ValueError) as caught:
            PPO("CartPole-v1", n_steps=200_000)
        found[used] = str(caught.value)
        resource.setrlimit(kind, old)
    print(json.dumps(found))


@pytest.fixture(scope="module")
def measured():
    env = os.environ | {"MALLOC_MMAP_THRESHOLD_": "65536"}  # so that freed arrays leave the process
    return json.loads(subprocess.check_output([sys.executable, __file__], env=env))


@linux_only
@pytest.mark.parametrize("case", ["vectors", "images", "one batch", "memory"])
def test_the_estimate_is_near_the_measured_peak(measured, case):
    assert 0.7 < measured[case] < 1.4


@linux_only
def test_a_real_ulimit_refuses_a_rollout(measured):
    assert "ulimit -d leaves" in measured["VmData"] and "ulimit -v leaves" in measured["VmSize"]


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


if __name__ == "__main__":
    measure()
