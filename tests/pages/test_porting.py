"""A Stable-Baselines3 user's project, ported by the guides: train, stop, resume, export, deploy."""

import shlex
import sys
from importlib import import_module
from pathlib import Path

import gymnasium as gym
import numpy as np
import onnxruntime
import pytest
import torch

import minirl
from minirl import PPO
from minirl.tools import CheckpointCallback, EvalCallback
from minirl.tools._cli import main
from nbs._site import notebooks

COURIER = '''
import gymnasium as gym
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete


class Courier(gym.Env):
    """The address shows once. Walk down the hall (action 2), then deliver to door 0 or 1."""

    observation_space = Dict(address=Discrete(3), metres=Box(0, 100, (1,), np.float64))
    action_space = Discrete(3)

    def __init__(self, length=5):
        self.length = length

    def observe(self):
        return {"address": 2 if self.t else self.address, "metres": np.array([10.0 * self.t])}

    def action_masks(self):
        there = int(self.t == self.length)
        return [there, there, 1 - there]

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.t, self.address = 0, int(self.np_random.integers(2))
        return self.observe(), {}

    def step(self, action):
        assert self.action_masks()[action]
        self.t += 1
        right = bool(action == self.address)
        return self.observe(), 10.0 * right, action < 2, False, {"is_success": right}


gym.register("Courier-v0", Courier)
'''
TOTAL, RATE = 3072, 5e-3
SETTINGS = dict(
    env_kwargs={"length": 2},
    memory="lstm",
    memory_size=16,
    action_masks=True,
    info_keywords=["is_success"],
    n_envs=8,
    n_steps=32,
    batch_size=128,
    gamma=0.9,
    learning_rate=[(0, RATE), (TOTAL, 0)],
    seed=0,
)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("courier.py").write_text(COURIER)
    import_module("courier")
    yield
    forget_the_env()


def forget_the_env():
    """As in a new process, which has not imported the user's module."""
    sys.modules.pop("courier", None)
    gym.registry.pop("Courier-v0", None)


def shell(line):
    forget_the_env()
    return main(shlex.split(line)[1:])


def callbacks():
    return [
        EvalCallback(every=512, episodes=10, best="run/best.pt"),
        CheckpointCallback("run/agent.pt", every=512),
    ]


def onnx_policy(path):
    """The class that the guide tells a reader to copy."""
    cells = notebooks.read(notebooks.NBS / "guides/save-resume-deploy.ipynb").cells
    names = {"np": np, "onnxruntime": onnxruntime}
    exec(next(cell.text for cell in cells if cell.text.startswith("class OnnxPolicy")), names)
    return names["OnnxPolicy"](path)


def stored_env(path):
    data = torch.load(path, weights_only=True)
    return data["env"], data["env_kwargs"]


def test_from_the_first_step_to_a_deployed_policy():
    with PPO("Courier-v0", **SETTINGS) as agent:
        stop = [lambda agent: agent.num_timesteps < 1280]  # one update after a checkpoint
        agent.learn(TOTAL, callbacks() + stop, progress_bar=False)
    with minirl.load("run/agent.pt") as agent:
        assert agent.num_timesteps == 1024
        agent.learn(1024, callbacks(), progress_bar=False)
    resume = f"--out run --resume --total-timesteps {TOTAL} --eval-every 512"
    assert shell(f"minirl train {resume}") == 1
    assert shell(f"minirl train courier:Courier-v0 {resume}") == 0

    history = minirl.load("run/agent.pt").history
    steps = np.arange(0, TOTAL, 256)
    np.testing.assert_allclose(history["learning_rate"], RATE * (1 - steps / TOTAL))
    assert set(history.episode_lengths) == {3}  # no resume has lost the env's length
    assert np.isfinite(history["eval/return"]).sum() == TOTAL / 512
    assert history["info/is_success"][-1] > 0.9  # one half without memory
    assert minirl.load("run/best.pt").history["eval/return"][-1] == 10

    assert shell("minirl export run --out policy.onnx") == 0
    policy, env = onnx_policy("policy.onnx"), gym.make("courier:Courier-v0", length=2)
    masks, doors = env.get_wrapper_attr("action_masks"), set()
    for seed in range(10):
        obs, _ = env.reset(seed=seed)
        for step in range(3):
            action = policy(obs, episode_start=step == 0, action_mask=masks())
            obs, reward, terminated, *_ = env.step(action)
        assert terminated and reward == 10
        doors.add(int(action))
    assert doors == {0, 1}


@pytest.mark.parametrize("name", ["Courier-v0", "courier:Courier-v0"])
def test_saving_again_where_the_env_is_missing_keeps_its_id(name):
    PPO(name, **SETTINGS).save("first.pt")
    forget_the_env()
    minirl.load("first.pt").save("second.pt")
    assert stored_env("second.pt") == (name, {"length": 2})
    minirl.load("first.pt", env_kwargs={"length": 1}).save("third.pt")
    assert stored_env("third.pt") == (name, {"length": 1})
    assert "courier" not in sys.modules


def test_saving_again_does_not_pass_lost_env_kwargs_off_as_none():
    PPO("Courier-v0", env_kwargs={"length": np.array(2)}).save("first.pt")
    minirl.load("first.pt").save("second.pt")
    assert stored_env("second.pt") == ("Courier-v0", None)


def test_env_kwargs_follow_the_id_with_or_without_its_module_and_no_other():
    PPO("courier:Courier-v0", **SETTINGS).save("agent.pt")
    assert minirl.load("agent.pt", env="Courier-v0").env_kwargs == {"length": 2}
    with pytest.warns(UserWarning, match="which this env does not get"):
        assert not minirl.load("agent.pt", env=sys.modules["courier"].Courier).env_kwargs
