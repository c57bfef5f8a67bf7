"""Times minirl and its peers in turns on the same work. `python speed.py [WORD...]` picks rows."""

import os
import sys
import time
from contextlib import ExitStack
from dataclasses import asdict, replace

import torch
from contenders import Train, Work, env_alone, minirl_agent, ours, sb3
from records import chosen, machine, store
from rllib_peer import rllib

CARTPOLE = Work("CartPole-v1", n_steps=128, n_epochs=4, batch_size=512)
LSTM = Work("minirl/StatelessCartPole-v0", 32, 8, 256, memory="lstm", seq_len=32)
HALFCHEETAH = Work("HalfCheetah-v5", n_steps=128, n_epochs=10, batch_size=64)
ALL = "minirl", "SB3", "env alone", "RLlib"

# Name: the work, the rollouts in one turn, the rounds, and who takes part.
ROWS = {
    "CartPole": (CARTPOLE, 4, 9, ALL),
    "StatelessCartPole, LSTM": (LSTM, 2, 9, ALL),
    "HalfCheetah": (HALFCHEETAH, 1, 9, ALL[:3]),
    "CartPole, native vector env": (replace(CARTPOLE, native=True), 4, 5, ALL[:3:2]),
    "StatelessCartPole, GRU": (replace(LSTM, memory="gru"), 2, 5, ALL[:1]),
    "CartPole, A2C": (Work("CartPole-v1", n_steps=8), 64, 5, ALL[:2]),
}
MAKERS = {"minirl": lambda work: ours(minirl_agent(work)), "SB3": sb3, "env alone": env_alone}


def in_turns(runs: dict[str, Train], rollouts: int, rounds: int) -> dict[str, list[int]]:
    """Real steps a second for each of `runs`, in each round."""
    rates: dict[str, list[int]] = {who: [] for who in runs}
    for train in runs.values():
        train()  # imports and first calls are not the work
    for _ in range(rounds):
        for who, train in runs.items():
            start = time.perf_counter()
            steps = sum(train() for _ in range(rollouts))
            rates[who].append(round(steps / (time.perf_counter() - start)))
    return rates


def measure(name: str) -> None:
    work, rollouts, rounds, contenders = ROWS[name]
    entry = {"work": asdict(work), **machine("stable-baselines3", "sb3-contrib", "mujoco")}
    runs = {who: MAKERS[who](work) for who in contenders if who in MAKERS}
    with ExitStack() as stack:
        if "RLlib" in contenders and "RLLIB_PYTHON" in os.environ:
            runs["RLlib"], entry["RLlib's versions"] = stack.enter_context(rllib(work))
        store("speed", name, entry | {"rates": in_turns(runs, rollouts, rounds)})


if __name__ == "__main__":
    torch.set_num_threads(1)
    for name in chosen(ROWS, sys.argv[1:]):
        measure(name)
