"""RLlib as a contender. It pins its own Gymnasium, so it runs in a virtual environment of its own.

`speed.py` starts this file with no route out, and writes a line for each iteration that it wants.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import gymnasium as gym
import torch
from contenders import Train, Work
from records import machine

ROOT = Path(__file__).parents[2]


@contextmanager
def rllib(work: Work) -> Iterator[tuple[Train, str]]:
    """A contender in another process, which is idle between its turns, and its versions."""
    from minirl.testing._offline import OFFLINE

    command = [*OFFLINE, os.environ["RLLIB_PYTHON"], __file__, json.dumps(asdict(work))]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, **pipes) as child:

        def train() -> int:
            print(file=child.stdin, flush=True)
            return int(child.stdout.readline())

        yield train, child.stdout.readline().strip()


def serve(work: Work) -> None:
    if Path("/proc/net/route").read_text().count("\n") > 1:
        sys.exit("Ray may start only where there is no route out: run speed.py instead.")
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever Ray prints stays out of the answers
    import ray
    from ray.rllib.algorithms.ppo import PPOConfig
    from ray.tune import register_env

    torch.set_num_threads(1)
    ray.init(num_cpus=1, include_dashboard=False, logging_level="ERROR")
    register_env("work", lambda _: gym.make(work.env, disable_env_checker=True))
    model = {"fcnet_hiddens": [64, 64], "fcnet_activation": "tanh", "vf_share_layers": False}
    if work.memory:
        model |= {"use_lstm": True, "lstm_cell_size": 64, "max_seq_len": work.seq_len}
    config = PPOConfig().environment("work").rl_module(model_config=model).debugging(seed=0)
    config.env_runners(num_env_runners=0, num_envs_per_env_runner=work.n_envs)
    config.training(
        train_batch_size_per_learner=work.n_envs * work.n_steps,
        minibatch_size=work.batch_size,
        num_epochs=work.n_epochs,
        lr=3e-4,
        lambda_=0.95,
        clip_param=0.2,
        grad_clip=0.5,
        use_kl_loss=False,
    )
    algorithm, before = config.build_algo(), 0
    print(machine("ray")["versions"], file=answers)
    for _ in sys.stdin:
        steps = int(algorithm.train()["num_env_steps_sampled_lifetime"])
        print(steps - before, file=answers)
        before = steps
    algorithm.stop()
    ray.shutdown()


if __name__ == "__main__":
    serve(Work(**json.loads(sys.argv[1])))
