"""Time to a training mean of 475: minirl's defaults against RL Zoo's tuned values.

`python race.py [WORD...]` picks entries, such as "StatelessCartPole, SB3".
"""

import sys
import time
from statistics import fmean
from typing import Any

import torch
import zoo
from records import chosen, machine, store

import minirl

TARGET, SEEDS = 475, range(5)
TASKS = {
    "CartPole": ("CartPole-v1", None),
    "StatelessCartPole": ("minirl/StatelessCartPole-v0", "lstm"),
}


def reached(returns: list[float]) -> bool:
    return len(returns) >= 20 and fmean(returns[-20:]) >= TARGET


def ours(env: str, memory: str | None, seed: int, steps: int) -> tuple[int, bool]:
    agent = minirl.PPO(env, seed=seed, memory=memory)
    agent.learn(steps, lambda a: not reached(a.history.episode_returns), progress_bar=False)
    return agent.num_timesteps, reached(agent.history.episode_returns)


def theirs(env: str, memory: str | None, seed: int, steps: int) -> tuple[int, bool]:
    agent = zoo.tuned(env, seed, bool(memory))
    agent.learn(steps, zoo.AfterRollouts(lambda _, returns: not reached(returns)))
    return agent.num_timesteps, reached([episode["r"] for episode in agent.ep_info_buffer])


RACERS = {"minirl": ours, "SB3": theirs}


def timed(task: str, who: str, seed: int) -> dict[str, Any]:
    """The clock runs from before the agent is built. Both give up after RL Zoo's budget."""
    start = time.perf_counter()
    steps, won = RACERS[who](*TASKS[task], seed, zoo.STEPS)
    seconds = round(time.perf_counter() - start, 2)
    return {"seed": seed, "seconds": seconds, "steps": steps, "reached": won}


def main(words: list[str]) -> None:
    torch.set_num_threads(1)
    entries = {f"{task}, {who}": (task, who) for task in TASKS for who in RACERS}
    runs = {key: list[dict[str, Any]]() for key in chosen(entries, words)}
    for task, who in map(entries.__getitem__, runs):
        RACERS[who](*TASKS[task], 100, 1)  # imports and first calls are not the work
    for seed in SEEDS:
        for key in runs:
            runs[key].append(timed(*entries[key], seed))
    for key in runs:
        store("race", key, machine("stable-baselines3", "sb3-contrib") | {"runs": runs[key]})


if __name__ == "__main__":
    main(sys.argv[1:])
