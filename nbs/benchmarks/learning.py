"""Trains on each of TASKS and stores the results. `python learning.py [WORD...]` picks tasks."""

import math
import sys
from typing import Any, NamedTuple

import torch
from records import chosen, machine, store

import minirl


class Task(NamedTuple):
    """With a `target`, a run stops once its training episodes reach it, unless it is `whole`."""

    algorithm: str
    env: str
    steps: int
    target: float | None
    settings: dict[str, Any] = {}
    seeds: int = 3
    whole: bool = False


LSTM = {"memory": "lstm"}
# The settings of the report behind pitfalls/recurrent-bootstrap.
REPORT = {"n_envs": 20, "gamma": 0.9, "ent_coef": 1e-3, "vf_coef": 1e-5, "seq_len": 20}
FASTER = {"learning_rate": 3e-3}
AFTER_ME, INITIAL = "minirl/RepeatAfterMe-v0", "minirl/RepeatInitialObs-v0"

TASKS = {
    "StatelessCartPole": Task("PPO", "minirl/StatelessCartPole-v0", 100_000, 475, LSTM, 5, True),
    "InvertedPendulum": Task("PPO", "InvertedPendulum-v5", 100_000, 950),
    "RepeatInitialObs": Task("PPO", INITIAL, 100_000, 90, LSTM),
    "RepeatAfterMe, PPO": Task("PPO", AFTER_ME, 100_000, 90, LSTM | REPORT),
    "RepeatAfterMe, A2C": Task("A2C", AFTER_ME, 100_000, 90, LSTM | REPORT | FASTER),
    "RepeatAfterMe, PPO, no memory": Task("PPO", AFTER_ME, 20_000, None, REPORT),
    "RepeatAfterMe, A2C, no memory": Task("A2C", AFTER_ME, 60_000, None, REPORT | FASTER),
    "RepeatInitialObs, no memory": Task("PPO", INITIAL, 20_000, None),
    "Pendulum, A2C": Task("A2C", "Pendulum-v1", 100_000, None, {"gamma": 0.9}),
    "Pendulum, PG": Task("PG", "Pendulum-v1", 200_000, None),
}


def run(task: Task, seed: int) -> dict[str, Any]:
    with getattr(minirl, task.algorithm)(task.env, seed=seed, **task.settings) as agent:
        within = task.steps - math.prod(agent.rollout_shape) + 1  # `learn` finishes its rollout
        agent.learn(within, progress_bar=False, stop_reward=None if task.whole else task.target)
        history, every = agent.history, max(1, len(agent.history["timesteps"]) // 40)
        curve = zip(history["timesteps"][::-every], history["episode_return"][::-every])
        return {
            "seed": seed,
            "steps": agent.num_timesteps,
            "greedy": round(minirl.evaluate(agent, episodes=64, seed=1000 + seed).mean, 3),
            "curve": sorted((t, round(y, 3)) for t, y in curve if not math.isnan(y)),
        }


def main(words: list[str]) -> None:
    torch.set_num_threads(1)
    for name in chosen(TASKS, words):
        runs = [run(TASKS[name], seed) for seed in range(TASKS[name].seeds)]
        store("learning", name, TASKS[name]._asdict() | machine() | {"runs": runs})


if __name__ == "__main__":
    main(sys.argv[1:])
