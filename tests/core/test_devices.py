"""Every algorithm trains away from the CPU as it does on it, on the device that --device names."""

import itertools
import os
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.spaces import Box, Dict, MultiBinary, MultiDiscrete
from torch.testing import assert_close

from minirl.testing import in_process

TASKS = list(itertools.product(["CartPole-v1", "Pendulum-v1"], [True, False]))
CASES = (
    [  # Each algorithm, and each core, meets each task once.
        (name, memory, env, {"use_critic": critic})
        for i, name in enumerate(["PG", "A2C", "PPO", "A3C"])
        for memory, (env, critic) in zip([None, "lstm", "gru", "attention"], TASKS[i:] + TASKS[:i])
    ]
    + [
        ("PPO", "lstm", "Pendulum-v1", {"memory_layers": 2, "squash": True, "kl_coef": 1.0}),
        (
            "PPO",
            "gru",
            "mixed",
            {"action_masks": True, "grad_clip_by": "norm", "clip_range_vf": 1.0},
        ),
    ]
)


def train_all(device):
    """Weights, metrics and predictions for each case. It runs in another process too."""
    import minirl

    class Mixed(gym.Env):
        observation_space = Dict(image=Box(0, 255, (5, 5, 2), np.uint8), room=MultiDiscrete([2, 3]))
        action_space = Dict(a=MultiDiscrete([2, 2]), b=Box(0, 5, (1,)), c=MultiBinary(2))

        def action_masks(self):
            return [True, True, False, True]

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            return {"image": self.np_random.integers(9, size=(5, 5, 2)), "room": [0, 2]}, {}

        def step(self, action):
            return self.reset()[0], float(action["b"][0]), action["c"].all(), False, {}

    results = []
    for name, memory, env, more in CASES:

        def make(env=env):
            return gym.wrappers.TimeLimit(Mixed() if env == "mixed" else gym.make(env), 4)

        small = {"n_envs": 2, "n_steps": 6, "net_arch": [8], "ent_coef": 0.01}
        small |= {"memory_size": 4} if memory else {}
        small |= {"n_epochs": 1, "batch_size": 6} if name == "PPO" else {}
        agent = getattr(minirl, name)(make, seed=0, device=device, memory=memory, **small, **more)
        (in_process(agent) if agent.workers else agent).learn(24, progress_bar=False)
        assert {p.device for p in agent.policy.parameters()} == {agent.device}
        obs, mask = make().reset(seed=0)[0], [1, 1, 0, 1] if env == "mixed" else None
        _, state = agent.predict(obs, action_masks=mask)
        action, _ = agent.predict(obs, state, True, deterministic=True, action_masks=mask)
        results.append(
            {
                "weights": [p.detach().cpu() for p in agent.policy.parameters()],
                "loss": agent.history["loss"],
                "action": action,
                "value": agent.predict_value(obs, state) if agent.use_critic else 0.0,
                "returns": minirl.evaluate(agent, episodes=2, seed=0).returns,
            }
        )
    return results


@pytest.mark.gpu
def test_training_matches_the_cpu(on_device, pytestconfig):
    tolerance = 1e-4 if pytestconfig.getoption("--device").startswith("sim") else 2e-3
    assert_close(on_device(train_all), train_all("cpu"), atol=tolerance, rtol=tolerance)


AUTO = """
import os, torch

for visible in None, "", "0":  # each in a fork of its own, because CUDA reads it only once
    if not os.fork():
        os.environ.update({} if visible is None else {"CUDA_VISIBLE_DEVICES": visible})
        from minirl.devices import resolve_device

        os._exit((resolve_device("auto").type == "cuda") != torch.cuda.is_available())
    assert os.wait()[1] == 0, visible
"""


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_auto_whatever_cuda_visible_devices_says():
    env = {key: x for key, x in os.environ.items() if key != "CUDA_VISIBLE_DEVICES"}
    subprocess.run([sys.executable, "-c", AUTO], env=env, check=True)


@pytest.mark.parametrize("device", ["cuda:99", "mps:9", "gpu", "meta", None, 1.5])
def test_an_absent_device_is_refused(device):
    from minirl import PPO

    with pytest.raises(ValueError, match="device"):
        PPO("CartPole-v1", device=device)
