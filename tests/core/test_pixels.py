"""`encoder="cnn"`, and the statistics of images."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.spaces import Box, Discrete
from torch import nn

import minirl
from minirl import PPO
from minirl.normalization import Standardize
from minirl.tools._cli import main

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


class Frames(gym.Env):
    def __init__(self, shape=(10, 10, 4), dtype="bool"):
        self.observation_space, self.action_space = Box(0, 1, tuple(shape), dtype), Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return (self.np_random.random(self.observation_space.shape) < 0.2).astype(
            self.observation_space.dtype
        ), {}

    def step(self, action):
        return self.reset()[0], float(action), True, False, {}


def convolves(agent):
    return any(isinstance(layer, nn.Conv2d) for layer in agent.policy.modules())


@pytest.mark.parametrize(
    "shape, dtype, statistics",
    [((10, 10, 4), "bool", 4), ((4, 20, 20, 3), "float32", 3), ((32, 40), "float32", 1)],
)
def test_a_grid_is_flattened_with_a_warning_unless_asked(shape, dtype, statistics, tmp_path):
    given = {"env_kwargs": {"shape": shape, "dtype": dtype}, "n_envs": 2, "n_steps": 4}
    with pytest.warns(UserWarning, match="pass encoder='cnn'"):
        assert not convolves(PPO(Frames, **given))
    agent = PPO(Frames, encoder="cnn", **given).learn(8, progress_bar=False)
    assert convolves(agent) and agent.policy.normalizer.parts[0].shift.numel() == statistics

    agent.save(tmp_path / "a.pt")
    loaded, obs = minirl.load(tmp_path / "a.pt"), np.ones(shape, dtype)
    assert loaded.encoder == "cnn" and loaded.predict_value(obs) == agent.predict_value(obs)


def test_it_goes_through_the_command_line_export_and_the_doctor(tmp_path):
    gym.register("Frames-v0", Frames)
    flags = f"--encoder cnn --total-timesteps 8 --n-envs 2 --n-steps 4 --out {tmp_path}"
    for line in f"train Frames-v0 {flags}", f"export {tmp_path}", "doctor Frames-v0 --encoder cnn":
        assert main(line.split()) == 0
    assert convolves(minirl.load(tmp_path / "agent.pt"))


def test_small_tables_get_no_warning_and_a_wrong_request_an_error():
    assert not convolves(PPO(Frames, env_kwargs={"shape": (4, 17)}))
    with pytest.raises(ValueError, match="two or more axes"):
        PPO("CartPole-v1", encoder="cnn")
    with pytest.raises(TypeError, match="only encoder with a name is 'cnn'"):
        PPO(Frames, encoder="CnnPolicy")


@pytest.mark.parametrize(
    "shape, over", [((3, 5, 5), (0, 2, 3)), ((5, 5, 3), (0, 1, 2)), ((5, 6), None)]
)
def test_an_images_moments_are_those_of_each_channel(shape, over):
    images = np.random.default_rng(0).integers(256, size=(21, *shape), dtype=np.uint8)
    _, mean, var = Standardize(Box(0, 255, shape, np.uint8)).measure(images)
    np.testing.assert_allclose(mean.ravel(), (images / 255).mean(over))
    np.testing.assert_allclose(var.ravel(), (images / 255).var(over))
