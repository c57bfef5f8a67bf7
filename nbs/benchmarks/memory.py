"""Each kind of memory on each task. `python memory.py [WORD...]` picks entries, such as "GRU"."""

import sys
import tomllib
from pathlib import Path
from statistics import fmean
from typing import Any

import contenders
import torch
import zoo
from records import chosen, machine, store
from speed import in_turns

import minirl

CORES = {"no memory": None, "LSTM": "lstm", "GRU": "gru", "attention": "attention"}
CONTENDERS, SEEDS, STEPS = [*CORES, "sb3-contrib"], range(3), 100_000
POPGYM = """
RepeatPreviousEasy RepeatPreviousMedium RepeatPreviousHard RepeatFirstEasy CountRecallEasy
""".split()
# Name: the env, the return at which a run stops, and how many episodes must average it.
TASKS = {name: (f"popgym:popgym-{name}-v0", 0.95, 100) for name in POPGYM}
TASKS["StatelessCartPole"] = "minirl/StatelessCartPole-v0", 475, 20
SHARED: dict[str, Any] = {"gamma": 0.995, "n_steps": 32, "learning_rate": 1e-3, "ent_coef": 0}
LONGER = {("RepeatPreviousHard", "attention"): 500_000}
GRID, GRID_PRESET = "grids:MemoryS7-v0", Path(__file__).parent / "presets/minigrid-memory.toml"


def _thinned(curve: list[tuple[int, float]], kept: int) -> list[tuple[int, float]]:
    return [(steps, round(y, 3)) for steps, y in curve[:: -max(1, len(curve) // kept)][::-1]]


def run(task: str, who: str, seed: int) -> dict[str, Any]:
    """Train until the target or the budget is reached."""
    (env, target, episodes), curve = TASKS[task], list[tuple[int, float]]()

    def watch(steps: int, returns: list[float]) -> bool:
        if len(returns) >= episodes:
            curve.append((steps, fmean(returns[-episodes:])))
        return not (curve and curve[-1][1] >= target)

    if who in CORES:
        with minirl.PPO(env, memory=CORES[who], seed=seed, **SHARED) as agent:
            steps = LONGER.get((task, who), STEPS)
            agent.learn(steps, lambda a: watch(a.num_timesteps, a.history.episode_returns), False)
    else:
        zoo.like_minirl(env, seed, SHARED["gamma"]).learn(STEPS, zoo.AfterRollouts(watch))
    at_budget = next((y for steps, y in curve if steps >= STEPS), curve[-1][1])
    reached = curve[-1][0] if curve[-1][1] >= target else None
    return {"score": round(at_budget, 3), "reached_at": reached, "curve": _thinned(curve, 25)}


def grid(seed: int, **changes: Any) -> dict[str, Any]:
    """The preset's run, cut once 95% of 1,000 training episodes succeed."""
    settings, curve = tomllib.loads(GRID_PRESET.read_text()) | changes, list[tuple[int, float]]()
    steps = settings.pop("total_timesteps")

    def watch(agent: Any) -> bool:
        if returns := agent.history.episode_returns[-1000:]:
            curve.append((agent.num_timesteps, fmean(x > 0 for x in returns)))
        return len(returns) < 1000 or curve[-1][1] < 0.95

    with minirl.PPO(GRID, seed=seed, **settings) as agent:
        fresh = minirl.evaluate(agent.learn(steps, watch, False), None, 500, False, 1000 + seed)
    return {"success": fmean(x > 0 for x in fresh.returns), "curve": _thinned(curve, 50)}


def rates() -> dict[str, Any]:
    """Steps a second on one task, with the contenders taking turns."""
    env = TASKS["RepeatPreviousHard"][0]
    runs = {who: contenders.ours(minirl.PPO(env, memory=CORES[who], seed=0)) for who in CORES}
    runs["sb3-contrib"] = contenders.theirs(zoo.like_minirl(env, 0, SHARED["gamma"]))
    return {"rates": in_turns(runs, rollouts=5, rounds=7)}


if __name__ == "__main__":
    torch.set_num_threads(1)
    jobs: dict[str, Any] = {"steps a second": (rates,)}
    for seed in SEEDS:
        jobs |= {f"{t}, {w}, seed {seed}": (run, t, w, seed) for t in TASKS for w in CONTENDERS}
        jobs[f"MiniGrid, seed {seed}"] = grid, seed
    about = machine("popgym", "minigrid", "sb3-contrib")
    for key in chosen(jobs, sys.argv[1:]):
        function, *arguments = jobs[key]
        store("memory", key, about | function(*arguments))
