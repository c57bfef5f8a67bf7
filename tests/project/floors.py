"""A smoke run through every dependency. `make test-floors` runs it on their oldest versions."""

import re
from importlib.metadata import version
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from packaging.version import Version

import minirl
from minirl.errors import EnvError
from minirl.tools._callbacks import TensorBoardLogger
from minirl.tools._cli import main

SMALL = {"n_envs": 2, "n_steps": 32, "seed": 0}


def test_the_floors_are_what_is_installed():
    settings = (Path(__file__).parents[2] / "settings.ini").read_text()
    floors = dict(re.findall(r"^ +([\w-]+)>=(\S+)", settings, re.MULTILINE))
    assert "torch" in floors
    for name, floor in floors.items():
        assert Version(Version(version(name)).base_version) == Version(floor), name


class Masked(gym.Wrapper):
    def __init__(self):
        super().__init__(gym.make("Blackjack-v1"))

    def action_masks(self):
        return [True, False]


@pytest.mark.parametrize(
    "algo, env, settings",
    [
        ("PPO", "CartPole-v1", {"memory": "lstm", "vector": "async"}),
        ("A2C", "Pendulum-v1", {"squash": True}),
        ("PG", Masked, {"action_masks": True, "memory": "gru", "vector": "async"}),
    ],
)
def test_train_save_load_and_evaluate(algo, env, settings, tmp_path):
    with getattr(minirl, algo)(env, **SMALL, **settings) as agent:
        agent.learn(128).save(tmp_path / "agent.pt")
    with minirl.load(tmp_path / "agent.pt", env) as loaded:
        first, second = (minirl.evaluate(x, episodes=2, seed=0).returns for x in (agent, loaded))
        assert first == second and loaded.learn(64).num_timesteps == 192


def test_an_env_in_a_process_reports_its_error():
    def make():
        return gym.wrappers.TransformReward(gym.make("CartPole-v1"), lambda reward: 1 / 0)

    with pytest.raises(EnvError, match="ZeroDivisionError"):
        minirl.PPO(make, vector="async", **SMALL).learn(1)


def test_plots_logs_and_an_animation(tmp_path):
    class Drawn(gym.Wrapper):
        def __init__(self, render_mode=None):
            super().__init__(gym.make("CartPole-v1"))

        render_mode = "rgb_array"

        def render(self):
            return self.np_random.integers(255, size=(8, 8, 3), dtype=np.uint8)

    agents = [minirl.PPO(Drawn, **SMALL | {"seed": seed}) for seed in range(2)]
    runs = [agent.learn(256, TensorBoardLogger(tmp_path / "board")).history for agent in agents]
    minirl.plot({"PPO": runs}, path=tmp_path / "seeds.png")
    minirl.play(agents[0], path=tmp_path / "episode.gif")
    assert (tmp_path / "seeds.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "episode.gif").read_bytes().startswith(b"GIF")
    assert list((tmp_path / "board").glob("events.*"))


@pytest.mark.parametrize("memory", [None, "lstm"])
@pytest.mark.parametrize("suffix", [".pt2", ".onnx"])
def test_export(suffix, memory, tmp_path):
    agent = minirl.PPO("CartPole-v1", memory=memory, **SMALL).learn(64)
    minirl.export(agent, tmp_path / f"policy{suffix}")  # which checks the file against `predict`
    assert (tmp_path / f"policy{suffix}").stat().st_size


def test_the_command_line(tmp_path, capsys):
    run = str(tmp_path / "run")
    train = ["train", "CartPole-v1", "--out", run, "--n-envs", "2", "--n-steps", "32"]
    assert not main([*train, "--total-timesteps", "128", "--net-arch", "8", "8"])
    assert not main([*train, "--total-timesteps", "192", "--resume"])
    assert minirl.load(f"{run}/agent.pt").num_timesteps == 192
    assert not main(["evaluate", f"{run}/agent.pt", "--episodes", "2"])
    assert not main(["plot", run, "--diagnostics"])
    assert main(["train", "CartPole-v1", "--gamma", "2", "--out", f"{run}2"])
    assert "gamma" in capsys.readouterr().err
