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

PRESETS = {"Hopper": Path(__file__).parent / "presets/hopper.toml"}
# Name: the env, its memory, and the return to reach.
TASKS = {
    "HalfCheetah": ("HalfCheetah-v5", None, 4000),
    "Hopper": ("Hopper-v5", None, 2400),
    "Walker2d": ("Walker2d-v5", None, 3000),
    "RepeatPreviousEasy": ("popgym:popgym-RepeatPreviousEasy-v0", "lstm", 0.9),
    "RepeatFirstEasy": ("popgym:popgym-RepeatFirstEasy-v0", "lstm", 0.9),
    "PositionOnlyCartPoleEasy": ("popgym:popgym-PositionOnlyCartPoleEasy-v0", "lstm", 0.9),
}
# A Hopper run can settle on a gait that falls early, and three seeds cannot say how often.
SEEDS = {name: range(6 if name == "Hopper" else 3) for name in TASKS}
Point = tuple[int, float, float]  # steps, CPU seconds, and the last 100 training episodes' mean


def _summary(points: list[Point], target: float, greedy: float) -> dict[str, Any]:
    thinned = points[:: -max(1, len(points) // 50)][::-1]
    return {
        "reached_at": next((steps for steps, _, mean in points if mean >= target), None),
        "greedy": round(greedy, 3),
        "curve": [(steps, round(seconds, 1), round(mean, 3)) for steps, seconds, mean in thinned],
    }


def ours(name: str, seed: int, **changes: Any) -> dict[str, Any]:
    """PPO with its defaults or the task's preset, cut at the target on POPGym."""
    env, memory, target = TASKS[name]
    settings = (tomllib.loads(PRESETS[name].read_text()) if name in PRESETS else {}) | changes
    steps = settings.pop("total_timesteps", 1_000_000)
    points, start = list[Point](), time.process_time()

    def watch(agent: Any) -> bool:
        if returns := agent.history.episode_returns[-100:]:
            points.append((agent.num_timesteps, time.process_time() - start, fmean(returns)))
        return not (memory and points and points[-1][2] >= target)

    with minirl.PPO(env, memory=memory, seed=seed, **settings) as agent:
        agent.learn(steps, watch, progress_bar=False)
        return _summary(points, target, minirl.evaluate(agent, episodes=32, seed=1000 + seed).mean)


def theirs(name: str, seed: int, seconds: float) -> dict[str, Any]:
    """sb3-contrib for `seconds`, with minirl's first rollout, network sizes and normalisation."""
    import zoo
    from stable_baselines3.common.evaluation import evaluate_policy

    env, _, target = TASKS[name]
    points, start = list[Point](), time.process_time()

    def watch(steps: int, returns: list[float]) -> bool:
        if returns:
            points.append((steps, time.process_time() - start, fmean(returns)))
        return time.process_time() - start < seconds

    agent = zoo.like_minirl(env, seed, gamma=0.99)
    envs = agent.learn(10**9, zoo.AfterRollouts(watch)).env
    envs.training = False
    envs.seed(1000 + seed)
    return _summary(points, target, float(evaluate_policy(agent, envs, 32)[0]))


def main(words: list[str]) -> None:
    torch.set_num_threads(1)
    about = machine("mujoco", "box2d", "popgym", "sb3-contrib")
    runs = {f"{name}, seed {seed}": (name, seed) for name in TASKS for seed in SEEDS[name]}
    for key in chosen(runs, words):
        name, seed = runs[key]
        entry = {"minirl": ours(name, seed)}
        if TASKS[name][1]:
            entry["sb3-contrib"] = theirs(name, seed, seconds=entry["minirl"]["curve"][-1][1])
        store("returns", key, about | entry)


if __name__ == "__main__":
    main(sys.argv[1:])
