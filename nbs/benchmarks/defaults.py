"""PPO as it comes, on fifteen tasks. `python defaults.py [WORD...]` picks runs, such as "Taxi"."""

import sys
from statistics import fmean
from typing import Any, NamedTuple

import torch
from records import chosen, machine, store

import minirl


class Task(NamedTuple):
    """A task without a `target` took no part in choosing the defaults."""

    env: str
    steps: int
    target: float | None
    episodes: int  # for the greedy score: more where they are short, or luck counts for much


TASKS = {
    "CartPole": Task("CartPole-v1", 60_000, 475, 32),
    "Acrobot": Task("Acrobot-v1", 80_000, -90, 100),
    "Pendulum": Task("Pendulum-v1", 100_000, -200, 100),
    "MountainCar": Task("MountainCar-v0", 200_000, -110, 100),
    "MountainCarContinuous": Task("MountainCarContinuous-v0", 60_000, 90, 32),
    "FrozenLake": Task("FrozenLake-v1", 80_000, 0.6, 500),
    "Taxi": Task("Taxi-v4", 200_000, 7, 500),
    "LunarLander": Task("LunarLander-v3", 300_000, 240, 32),
    "LunarLanderContinuous": Task("LunarLanderContinuous-v3", 300_000, 240, 32),
    "Hopper": Task("Hopper-v5", 400_000, 2500, 16),
    "BipedalWalker": Task("BipedalWalker-v3", 500_000, 250, 16),
    "HalfCheetah": Task("HalfCheetah-v5", 300_000, 4000, 16),
    "Blackjack": Task("Blackjack-v1", 100_000, None, 10_000),
    "Reacher": Task("Reacher-v5", 100_000, None, 100),
    "InvertedDoublePendulum": Task("InvertedDoublePendulum-v5", 100_000, None, 16),
}
SEEDS, SB3_SEEDS, PARTS = range(5), range(1), 20
# Each row of the ablation gives one setting, and so takes one part of the defaults away.
ABLATIONS: dict[str, tuple[dict[str, float], list[str]]] = {
    "rollouts stay short": ({"n_steps": 32}, ["LunarLander", "HalfCheetah"]),
    "rate stays high": ({"learning_rate": 1e-3}, ["LunarLander", "HalfCheetah"]),
    "no entropy bonus": ({"ent_coef": 0}, ["FrozenLake"]),
    "minibatches of 256": ({"batch_size": 256}, ["HalfCheetah", "BipedalWalker"]),
    "full noise": ({"log_std_init": -0.5}, ["HalfCheetah"]),
}
Ends = list[tuple[int, float]]  # for each training episode, the step count and its return


def summary(task: Task, seed: int, agent: Any, ends: Ends, **options: Any) -> dict[str, Any]:
    """The greedy score, and the mean return of the episodes that ended in each part of the run."""
    parts: dict[int, list[float]] = {}
    for steps, score in ends:
        parts.setdefault(min(steps * PARTS // task.steps + 1, PARTS), []).append(score)
    greedy = minirl.evaluate(agent, episodes=task.episodes, seed=100_000 * (seed + 1), **options)
    curve = [(task.steps * part // PARTS, round(fmean(x), 3)) for part, x in parts.items()]
    return {"greedy": round(greedy.mean, 3), "curve": curve}


def ours(task: Task, seed: int, **settings: Any) -> dict[str, Any]:
    ends: Ends = []

    def watch(agent: Any) -> None:
        ends.extend((agent.num_timesteps, x) for x in agent.history.episode_returns[len(ends) :])

    with minirl.PPO(task.env, seed=seed, **settings) as agent:
        return summary(task, seed, agent.learn(task.steps, watch, progress_bar=False), ends)


def theirs(task: Task, seed: int) -> dict[str, Any]:
    """SB3's PPO as it comes. It takes no Tuple, so Blackjack's is flattened to one-hots."""
    import gymnasium as gym
    from stable_baselines3 import PPO
    from stable_baselines3.common.monitor import Monitor

    def make() -> Any:
        env = gym.make(task.env)
        is_tuple = isinstance(env.observation_space, gym.spaces.Tuple)
        return gym.wrappers.FlattenObservation(env) if is_tuple else env

    env, ends, steps = Monitor(make()), [], 0
    agent = PPO("MlpPolicy", env, seed=seed, device="cpu").learn(task.steps)
    for length, score in zip(env.get_episode_lengths(), env.get_episode_rewards()):
        ends.append((steps := steps + length, float(score)))
    return summary(task, seed, agent, ends, env=make)


def main(words: list[str]) -> None:
    torch.set_num_threads(1)
    runs: dict[str, Any] = {}
    for name, task in TASKS.items():
        runs |= {f"{name}, minirl, seed {seed}": (ours, task, seed, {}) for seed in SEEDS}
        runs |= {f"{name}, SB3, seed {seed}": (theirs, task, seed, {}) for seed in SB3_SEEDS}
    for label, (settings, names) in ABLATIONS.items():
        for name in names:
            runs |= {f"{name}, {label}, seed {s}": (ours, TASKS[name], s, settings) for s in SEEDS}
    about = machine("mujoco", "box2d", "stable-baselines3")
    for key in chosen(runs, words):
        function, task, seed, settings = runs[key]
        store("defaults", key, about | function(task, seed, **settings))


if __name__ == "__main__":
    main(sys.argv[1:])
