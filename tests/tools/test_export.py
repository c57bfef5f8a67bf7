"""An exported policy acts as `predict` does, with nothing of minirl around it."""

import itertools

import gymnasium as gym
import numpy as np
import onnxruntime
import pytest
import torch
from gymnasium import spaces
from torch import nn

import minirl
from minirl.spaces import tree_leaves


class Mixed(gym.Env):
    """Every kind of space, far from zero, with a mask."""

    observation_space = spaces.Dict(
        image=spaces.Box(0, 255, (6, 6, 3), np.uint8),
        pair=spaces.Tuple([spaces.Discrete(3, start=2), spaces.MultiBinary(2)]),
        place=spaces.Box(900, 1000, (2,), np.float64),
    )
    action_space = spaces.Dict(
        bits=spaces.MultiBinary(2),
        count=spaces.Box(0, 9, (2,), np.int32),
        pick=spaces.MultiDiscrete([3, 2], start=[-1, 5]),
        push=spaces.Box(-0.1, 3, (1, 2)),
    )

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.observation_space.seed(int(self.np_random.integers(99)))
        return self.step(None)[0], {"action_mask": np.ones(5, bool)}

    def step(self, action):
        info = {
            "action_mask": np.r_[self.np_random.permutation(3), self.np_random.permutation(2)] > 0
        }
        return self.observation_space.sample(), 1.0, self.np_random.random() < 0.2, False, info


def runner(path):
    if path.suffix == ".onnx":
        session = onnxruntime.InferenceSession(path)
        return lambda named: session.run(None, named)
    module = torch.export.load(path).module()
    return lambda named: [y.numpy() for y in module(*map(torch.tensor, named.values()))]


CASES = {
    "lstm": ("CartPole-v1", dict(memory="lstm")),
    "gru-squash": ("Pendulum-v1", dict(memory="gru", squash=True, share_layers=True)),
    "mixed": (Mixed, dict(memory="lstm", memory_layers=2, action_masks=True, share_layers=True)),
    "clip": ("Pendulum-v1", {}),
}
QUICK = {("lstm", ".onnx"), ("gru-squash", ".onnx"), ("mixed", ".onnx"), ("clip", ".pt2")}


@pytest.mark.parametrize(
    "case, suffix",
    [
        pytest.param(case, suffix, marks=[] if (case, suffix) in QUICK else pytest.mark.slow)
        for case in CASES
        for suffix in (".onnx", ".pt2")
    ],
)
def test_an_export_follows_predict_through_episodes(tmp_path, case, suffix):
    env, settings = CASES[case]
    agent = minirl.PPO(env, seed=0, n_envs=2, n_steps=16, n_epochs=1, net_arch=[16], **settings)
    agent.learn(32, progress_bar=False)
    with torch.no_grad():  # so that actions vary, and reach their bounds
        for weight in agent.policy.model.heads.parameters():
            weight.mul_((10 if case == "mixed" else 300) * (weight.ndim > 1))
    names = minirl.export(agent, path := tmp_path / f"policy{suffix}").inputs
    assert b"minirl/policy.py" not in path.read_bytes()

    run, envs = runner(path), gym.vector.SyncVectorEnv([agent.supply.make] * 3)
    (obs, info), starts, state, taken = envs.reset(seed=0), np.ones(3, bool), None, set()
    carried = [np.full(s.shape, 7, np.float32) for s in agent.policy.initial_state(3)]
    for _ in range(30):
        masks = info.get("action_mask")
        action, state = agent.predict(obs, state, starts, True, masks)
        inputs = tree_leaves((obs, *carried, starts if carried else None, masks))
        typed = zip(names.items(), inputs, strict=True)
        outputs = run({name: x.astype(form.partition("[")[0]) for (name, form), x in typed})
        for got, wanted in zip(outputs, tree_leaves((action, state)), strict=True):
            assert got.shape == wanted.shape
            np.testing.assert_allclose(got, wanted, atol=1e-4)
        carried = outputs[len(outputs) - len(carried) :]
        taken |= set(tree_leaves(action)[-1].ravel().tolist())
        obs, _, terminated, truncated, info = envs.step(action)
        starts = terminated | truncated
    assert len(taken) > 1 and (case != "clip" or taken & {-2.0, 2.0})


def export_from(device, paths):
    agent = minirl.PPO("Pendulum-v1", device=device, memory="gru", seed=0, n_envs=2, n_steps=4)
    agent.learn(8, progress_bar=False)
    names = [minirl.export(agent, path).inputs for path in paths]
    assert {str(p.device) for p in agent.parameters} == {device}
    return names[0], agent.predict(np.ones((1, 3)), deterministic=True)


@pytest.mark.gpu
def test_an_export_from_a_device_runs_on_the_cpu(on_device, tmp_path):
    paths = [tmp_path / "policy.pt2", tmp_path / "policy.onnx"]
    names, wanted = on_device(export_from, paths)
    inputs = np.ones((1, 3), np.float32), *wanted[1], np.ones(1, bool)
    for path in paths:
        found = runner(path)(dict(zip(names, inputs, strict=True)))
        for got, expected in zip(found, tree_leaves(wanted), strict=True):
            np.testing.assert_allclose(got, expected, atol=1e-3)


class Net(nn.Module):
    def __init__(self, forward):
        super().__init__()
        self.layer, self.before = nn.Linear(3, 3), forward

    def forward(self, obs, state):
        out = self.layer(self.before(obs))
        return out[..., :2], out[..., 2], state


def agent_with(forward):
    return minirl.PPO("Pendulum-v1", model=lambda *_: Net(forward), seed=0)


def test_a_model_that_calls_len_keeps_a_free_batch_size(tmp_path):
    agent = agent_with(lambda x: x.reshape(1, len(x[0]), 3))
    assert minirl.export(agent, tmp_path / "policy.pt2").inputs == {"obs": "float32[batch, 3]"}


def test_a_model_that_loops_over_the_batch_needs_a_fixed_one(tmp_path):
    agent = agent_with(lambda x: torch.stack(list(x[0]))[None])
    with pytest.raises(ValueError, match="fix batch_size="):
        minirl.export(agent, tmp_path / "policy.pt2")
    assert minirl.export(agent, tmp_path / "policy.pt2", 1).inputs == {"obs": "float32[1, 3]"}


def test_an_export_that_differs_from_predict_is_not_written(tmp_path):
    calls = itertools.count()
    with pytest.raises(ValueError, match="differs from predict"):
        minirl.export(agent_with(lambda x: x + next(calls)), tmp_path / "policy.pt2")
    assert not list(tmp_path.iterdir())
