"""minirl and SB3 with one CNN and one preset. `python pixels.py [WORD...]` picks entries."""

import sys
import time
import tomllib
from pathlib import Path
from statistics import fmean
from typing import Any

import contenders
import gymnasium as gym
import numpy as np
import torch
import zoo
from ale_py import AtariVectorEnv
from records import chosen, machine, store
from speed import in_turns
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecEnv, VecMonitor

import minirl
from minirl._networks import ImageEncoder
from minirl.parsing import value_at

BREAKOUT, SEEDS = "MinAtar/Breakout-v1", range(3)
gym.register(
    BREAKOUT, "minatar.gym:BaseEnv", kwargs={"game": "breakout", "use_minimal_action_set": True}
)


def preset(name: str) -> tuple[int, dict[str, Any]]:
    settings = tomllib.loads((Path(__file__).parent / f"presets/{name}.toml").read_text())
    return settings.pop("total_timesteps"), settings


class SameNet(BaseFeaturesExtractor):
    """minirl's layers. They get images as SB3's own CNN does, unless `channels_last`."""

    def __init__(self, space: gym.spaces.Box, channels_last: bool) -> None:
        super().__init__(space, 128)
        self.cnn, self.channels_last = ImageEncoder(space), channels_last

    def forward(self, images: torch.Tensor) -> Any:
        return self.cnn(images) if self.channels_last else self.cnn.net(images)


def sb3_agent(envs: VecEnv, name: str, seed: int, channels_last: bool = True) -> PPO:
    steps, s = preset(name)
    same = {
        k: s[k]
        for k in "n_steps batch_size n_epochs gamma ent_coef vf_coef clip_range".split()
        if k in s
    }
    network: dict[str, Any] = {"features_extractor_class": SameNet, "net_arch": []}
    network["features_extractor_kwargs"] = {"channels_last": channels_last}

    def rate(left: float) -> float:
        return value_at(s["learning_rate"], round((1 - left) * steps))

    return PPO("CnnPolicy", envs, rate, policy_kwargs=network, seed=seed, device="cpu", **same)


def breakout(who: str, seed: int) -> dict[str, Any]:
    """The mean of the last 100 training episodes, against steps and seconds."""
    (steps, settings), points, start = preset("minatar"), [], time.perf_counter()

    def watch(steps: int, returns: list[float]) -> bool:
        points.append(
            (steps, round(time.perf_counter() - start, 1), round(fmean(returns[-100:]), 2))
        )
        return True

    if who == "minirl":
        with minirl.PPO(BREAKOUT, seed=seed, **settings) as agent:
            agent.learn(steps, lambda a: watch(a.num_timesteps, a.history.episode_returns), False)
    else:
        envs = VecMonitor(contenders.sb3_envs(BREAKOUT, settings["n_envs"]))
        sb3_agent(envs, "minatar", seed).learn(steps, zoo.AfterRollouts(watch))
    return {"curve": points[::-12][::-1]}


def pong() -> AtariVectorEnv:
    return AtariVectorEnv("pong", 8, num_threads=1, episodic_life=True, autoreset_mode="SameStep")


class ForSB3(VecEnv):
    """ALE's vector env as SB3 wants one, so that both libraries step the same code."""

    get_attr = set_attr = env_method = env_is_wrapped = lambda self, *_: [None] * self.num_envs

    def __init__(self, envs: AtariVectorEnv) -> None:
        self.envs = envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> Any:
        return self.envs.reset(seed=0)[0]

    def step_async(self, actions: np.ndarray) -> None:
        self.envs.send(actions)

    def step_wait(self) -> Any:
        obs, rewards, terminated, truncated, _ = self.envs.recv()
        return obs, rewards, terminated | truncated, [{} for _ in obs]

    def close(self) -> None:
        self.envs.close()


def pong_rates(rounds: int = 9) -> dict[str, Any]:
    _, settings = preset("atari")
    runs = {
        "minirl": contenders.ours(minirl.PPO(pong(), seed=0, **settings)),
        "SB3": contenders.theirs(sb3_agent(ForSB3(pong()), "atari", 0, channels_last=False)),
        "SB3, channels last": contenders.theirs(sb3_agent(ForSB3(pong()), "atari", 0)),
        "minirl, standardising": contenders.ours(
            minirl.PPO(pong(), seed=0, **settings | {"normalize_obs": True})
        ),
    }
    return {"rates": in_turns(runs, 1, rounds)}


if __name__ == "__main__":
    torch.set_num_threads(1)
    jobs: dict[str, Any] = {"Pong": (pong_rates,)}
    jobs |= {f"Breakout, {w}, seed {s}": (breakout, w, s) for s in SEEDS for w in ("minirl", "SB3")}
    about = machine("stable-baselines3", "ale-py", "minatar")
    for key in chosen(jobs, sys.argv[1:]):
        function, *arguments = jobs[key]
        store("pixels", key, about | function(*arguments))
