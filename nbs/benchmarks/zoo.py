"""Stable-Baselines3 with RL Zoo's tuned values for CartPole, with and without its velocities.

The values are from hyperparams/ppo.yml and ppo_lstm.yml in DLR-RM/rl-baselines3-zoo.
"""

from collections.abc import Callable
from typing import Any

from contenders import sb3_envs
from sb3_contrib import RecurrentPPO
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize
from torch import nn

STEPS = 100_000  # over which the learning rate and the clip range fall to zero
SHARED = {"n_steps": 32, "batch_size": 256, "n_epochs": 20, "gamma": 0.98, "gae_lambda": 0.8}
FALLING = {"learning_rate": lambda left: 1e-3 * left, "clip_range": lambda left: 0.2 * left}
RECURRENT = {
    "ortho_init": False,
    "activation_fn": nn.ReLU,
    "lstm_hidden_size": 64,
    "net_arch": {"pi": [64], "vf": [64]},
}


def tuned(env: str, seed: int, memory: bool) -> Any:
    envs = VecMonitor(sb3_envs(env, 8))
    settings = SHARED | FALLING | {"seed": seed, "device": "cpu", "stats_window_size": 20}
    if not memory:
        return PPO("MlpPolicy", envs, **settings)
    normalized = VecNormalize(envs, gamma=SHARED["gamma"])
    return RecurrentPPO("MlpLstmPolicy", normalized, policy_kwargs=dict(RECURRENT), **settings)


def like_minirl(env: str, seed: int, gamma: float) -> Any:
    """sb3-contrib with minirl's first rollout and rate, its epochs, sizes and normalisation."""
    envs = VecMonitor(sb3_envs(env, 16))
    is_box = envs.observation_space.dtype.kind == "f"
    normalized = VecNormalize(envs, norm_obs=is_box, gamma=gamma)
    settings = {"n_steps": 32, "batch_size": 256, "n_epochs": 4, "gamma": gamma, "seed": seed}
    network = {"policy_kwargs": {"lstm_hidden_size": 64}, "device": "cpu"}
    return RecurrentPPO("MlpLstmPolicy", normalized, learning_rate=1e-3, **settings, **network)


class AfterRollouts(BaseCallback):
    """Gives `watch` the step count and the latest returns after each rollout. False stops."""

    def __init__(self, watch: Callable[[int, list[float]], bool]) -> None:
        super().__init__()
        self.watch = watch

    def _on_step(self) -> bool:
        if self.n_calls % self.model.n_steps:
            return True
        return self.watch(self.num_timesteps, [float(e["r"]) for e in self.model.ep_info_buffer])
