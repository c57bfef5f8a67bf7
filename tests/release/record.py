"""Writes the checkpoints, the run folder and the folder of seeds that later commits must open.

At a release, `python tests/release/record.py tests/release/COMMIT`. Never write a folder twice.
The last release's folder also has names.txt: the entries of its API reference.
"""

import json
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
from gymnasium import spaces
from torch import nn

import minirl
from minirl.spaces import tree_leaves


class Nested(gym.Env):
    """An image, a choice and a number, with masked and continuous actions."""

    observation_space = spaces.Dict(
        image=spaces.Box(0, 255, (4, 4, 1), np.uint8),
        rest=spaces.Tuple([spaces.Discrete(3, start=1), spaces.Box(-1, 1, (2,))]),
    )
    action_space = spaces.Tuple([spaces.MultiDiscrete([2, 3]), spaces.Box(-2, 2, (1,))])

    def action_masks(self):
        return [True, True, False, True, True]

    def reset(self, *, seed=None, options=None):
        self.observation_space.seed(0)
        self.t = 0
        return self.observation_space.sample(), {}

    def step(self, action):
        self.t += 1
        return self.observation_space.sample(), float(action[1][0]), self.t == 7, False, {}


class Tiny(nn.Module):
    def __init__(self, observation_space, action_space):
        super().__init__()
        self.layer = nn.Linear(4, 3)

    def forward(self, obs, state):
        out = self.layer(obs)
        return out[..., :2], out[..., 2], state


SMALL = {"net_arch": [8], "n_envs": 2, "n_steps": 16, "seed": 0}
# For each file: the algorithm, the env, the settings, and which of them `load` needs again.
AGENTS = {
    "pg": ("PG", "CartPole-v1", SMALL | {"optimizer": "sgd"}, {}),
    "a2c-gru": (
        "A2C",
        "minirl/RepeatAfterMe-v0",
        SMALL | {"env_kwargs": {"length": 5}, "memory": "gru", "memory_size": 4},
        {},
    ),
    "ppo-squashed": ("PPO", "Pendulum-v1", SMALL | {"squash": True, "kl_coef": 0.5}, {}),
    "ppo-nested": (
        "PPO",
        Nested,
        SMALL | {"action_masks": True, "memory": "lstm", "memory_size": 2, "optimizer": "sgd"},
        {"env": Nested},
    ),
    "ppo-own-model": ("PPO", "CartPole-v1", {"n_envs": 2, "model": Tiny}, {"model": Tiny}),
    "ppo-attention": (
        "PPO",
        "CartPole-v1",
        SMALL | {"memory": "attention", "memory_size": 4, "memory_window": 3, "adaptive_lr": 0.01},
        {},
    ),
    "a2c-edited": ("A2C", "CartPole-v1", SMALL, {}),
}
TRAIN = "CartPole-v1 --seed 0 --n-envs 2 --n-steps 32 --net-arch 8 --memory lstm --memory-size 4"
TRAIN += " --total-timesteps 256 --eval-every 128 --eval-episodes 2"


def edit(agent):
    """Freeze one tensor, and give another a group and a rate of its own."""
    frozen, slow, *rest = agent.parameters
    frozen.requires_grad_(False)
    agent.optim.param_groups[0]["params"] = [frozen, *rest]
    agent.optim.add_param_group({"params": [slow], "lr_scale": 0.5})


def behaviour(agent):
    """What an agent does on fixed observations, and what it remembers of its training."""
    agent.observation_space.seed(0)
    masks = Nested().action_masks() if agent.action_masks else None
    state, numbers = None, []
    for obs in (agent.observation_space.sample() for _ in range(4)):
        numbers += [agent.predict_value(obs, state)] if agent.use_critic else []
        action, state = agent.predict(obs, state, deterministic=True, action_masks=masks)
        numbers += [float(x) for leaf in tree_leaves(action) for x in np.ravel(leaf)]
    moments = [x for state in agent.optim.state.values() for x in state.values()]
    return {
        "settings": json.loads(json.dumps(agent.settings)),
        "outputs": numbers,
        "weights": [float(p.detach().sum()) for p in agent.parameters],
        "optimizer": [float(x.sum()) for x in moments if x is not None],
        "loss": agent.history["loss"],
        "episode_returns": agent.history.episode_returns,
        "counts": [agent.num_timesteps, getattr(agent, "kl_scale", 0), *agent.return_moments],
        "trainable": [int(p.requires_grad) for p in agent.parameters],
        "lr_scales": [group.get("lr_scale", 1) for group in agent.optim.param_groups],
        "rate_scale": agent.state_dict()["rate_scale"],
    }


if __name__ == "__main__":
    folder, expected = Path(sys.argv[1]), {}
    for name, (algorithm, env, settings, _) in AGENTS.items():
        agent = getattr(minirl, algorithm)(env, **settings)
        if name.endswith("edited"):
            edit(agent)
        agent.learn(64, progress_bar=False).save(folder / f"{name}.pt")
        expected[name] = behaviour(agent)
    for flags in "--out run", "--out seeds --seeds 2":
        command = [sys.executable, "-m", "minirl", "train", *TRAIN.split(), *flags.split()]
        subprocess.run(command, cwd=folder, check=True)
    for lock in folder.rglob(".lock"):
        lock.unlink()
    for path in sorted(folder.glob("*/**/*.pt")):
        expected[path.relative_to(folder).as_posix()[:-3]] = behaviour(minirl.load(path))
    lines = [f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in expected.items()]
    (folder / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
