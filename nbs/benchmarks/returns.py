"""Trains on the published tasks. `python returns.py [WORD...]` picks runs, such as "Hopper"."""

import sys
import time
import tomllib
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from records import chosen, machine, store

import minirl

PRESETS, SEEDS = Path(__file__).parent / "presets", range(3)
# Name: the env, its preset, and the return to reach.
TASKS = {
    "HalfCheetah": ("HalfCheetah-v5", "mujoco", 4000),
    "Hopper": ("Hopper-v5", "mujoco", 2400),
    "Walker2d": ("Walker2d-v5", "mujoco", 3000),
    "Acrobot": ("Acrobot-v1", "defaults-500k", -90),
    "LunarLander": ("LunarLander-v3", "defaults-1m", 200),
    "RepeatPreviousEasy": ("popgym:popgym-RepeatPreviousEasy-v0", "memory", 0.9),
    "RepeatFirstEasy": ("popgym:popgym-RepeatFirstEasy-v0", "memory", 0.9),
    "PositionOnlyCartPoleEasy": ("popgym:popgym-PositionOnlyCartPoleEasy-v0", "memory", 0.9),
}
Point = tuple[int, float, float]  # steps, seconds, and the mean of the last 100 training episodes


def _summary(points: list[Point], target: float, greedy: float) -> dict[str, Any]:
    thinned = points[:: -max(1, len(points) // 50)][::-1]
    return {
        "reached_at": next((steps for steps, _, mean in points if mean >= target), None),
        "greedy": round(greedy, 3),
        "curve": [(steps, round(seconds, 1), round(mean, 3)) for steps, seconds, mean in thinned],
    }


def ours(name: str, seed: int, **changes: Any) -> dict[str, Any]:
    """The run of `minirl train ENV --config PRESET --seed SEED`, cut at the target on POPGym."""
    env, preset, target = TASKS[name]
    settings = tomllib.loads((PRESETS / f"{preset}.toml").read_text()) | changes
    steps = settings.pop("total_timesteps")
    points, start = list[Point](), time.perf_counter()

    def watch(agent: Any) -> bool:
        if returns := agent.history.episode_returns[-100:]:
            points.append((agent.num_timesteps, time.perf_counter() - start, fmean(returns)))
        return not (preset == "memory" and points and points[-1][2] >= target)

    with minirl.PPO(env, seed=seed, **settings) as agent:
        agent.learn(steps, watch, progress_bar=False)
        return _summary(points, target, minirl.evaluate(agent, episodes=32, seed=1000 + seed).mean)


def theirs(name: str, seed: int, seconds: float) -> dict[str, Any]:
    """sb3-contrib for `seconds`, with minirl's rollout, network sizes and normalisation."""
    import zoo
    from contenders import sb3_envs
    from sb3_contrib import RecurrentPPO
    from stable_baselines3.common.evaluation import evaluate_policy
    from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

    env, _, target = TASKS[name]
    points, start = list[Point](), time.perf_counter()

    def watch(steps: int, returns: list[float]) -> bool:
        if returns:
            points.append((steps, time.perf_counter() - start, fmean(returns)))
        return time.perf_counter() - start < seconds

    envs = VecMonitor(sb3_envs(env, 16))
    is_box = envs.observation_space.dtype.kind == "f"
    envs = VecNormalize(envs, norm_obs=is_box, gamma=0.995)
    settings = {"n_steps": 32, "batch_size": 256, "n_epochs": 4, "gamma": 0.995, "seed": seed}
    network = {"policy_kwargs": {"lstm_hidden_size": 64}, "device": "cpu"}
    agent = RecurrentPPO("MlpLstmPolicy", envs, learning_rate=1e-3, **settings, **network)
    agent.learn(10**9, zoo.AfterRollouts(watch))
    envs.training = False
    envs.seed(1000 + seed)
    return _summary(points, target, float(evaluate_policy(agent, envs, 32)[0]))


def main(words: list[str]) -> None:
    torch.set_num_threads(1)
    about = machine("mujoco", "box2d", "popgym", "sb3-contrib")
    runs = {f"{name}, seed {seed}": (name, seed) for name in TASKS for seed in SEEDS}
    for key in chosen(runs, words):
        name, seed = runs[key]
        entry = {"minirl": ours(name, seed)}
        if TASKS[name][1] == "memory":
            entry["sb3-contrib"] = theirs(name, seed, seconds=entry["minirl"]["curve"][-1][1])
        store("returns", key, about | entry)


if __name__ == "__main__":
    main(sys.argv[1:])
