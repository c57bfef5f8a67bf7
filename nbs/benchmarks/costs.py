"""Peak memory, the default thread setting, and the cost of ten times the work."""

import json
import os
import re
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch
from contenders import minirl_agent, ours
from records import machine, store
from speed import CARTPOLE, LSTM, MAKERS, ROWS, in_turns

HEADLINE = list(ROWS)[:3]
LONG = replace(LSTM, n_steps=320, batch_size=2560)
# Name: some work, and the same with ten times one size.
TENFOLD = {
    "n_envs": (CARTPOLE, replace(CARTPOLE, n_envs=160)),
    "n_steps": (CARTPOLE, replace(CARTPOLE, n_steps=1280)),
    "n_envs, LSTM": (LSTM, replace(LSTM, n_envs=160)),
    "n_steps, LSTM": (LSTM, replace(LSTM, n_steps=320)),
    "seq_len, LSTM": (LONG, replace(LONG, seq_len=320)),
}


def alone(name: str, who: str) -> None:
    """Print what one library takes in a process that holds nothing else."""
    work, rollouts, *_ = ROWS[name]
    rates = in_turns({who: MAKERS[who](work)}, rollouts, 3)[who]
    peak = int(re.findall(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())[0])
    print(json.dumps({"rates": rates, "MiB": peak // 1024, "threads": torch.get_num_threads()}))


def in_new_process(name: str, who: str, one_thread: bool) -> Any:
    env = {key: value for key, value in os.environ.items() if not key.endswith("_NUM_THREADS")}
    env |= {"OMP_NUM_THREADS": "1"} if one_thread else {}
    output = subprocess.check_output([sys.executable, __file__, name, who], env=env, text=True)
    return json.loads(output.splitlines()[-1])


def tenfold(name: str) -> dict[str, Any]:
    """With a learning rate of zero, so that episodes stay as short as a random policy's."""
    agents = dict(zip(["before", "after"], map(minirl_agent, TENFOLD[name])))
    for agent in agents.values():
        agent.learning_rate = 0
    rates = in_turns({key: ours(agent) for key, agent in agents.items()}, 1, 3)
    length = agents["after"].history["episode_length"][-1]
    return {"work": list(map(asdict, TENFOLD[name])), "rates": rates, "episode_length": length}


def main() -> None:
    torch.set_num_threads(1)
    about = machine("stable-baselines3", "sb3-contrib", "mujoco")
    for name in HEADLINE:
        runs = {
            who: {
                "one": in_new_process(name, who, True),
                "default": in_new_process(name, who, False),
            }
            for who in ("minirl", "SB3")
        }
        store("costs", name, about | runs)
    for name in TENFOLD:
        store("costs", name, about | tenfold(name))


if __name__ == "__main__":
    alone(*sys.argv[1:]) if sys.argv[1:] else main()
