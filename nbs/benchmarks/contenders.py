"""One piece of work, set up alike in each library. A library is imported only when it runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import gymnasium as gym

import minirl  # registers the envs, and loads no more until a name is used

Train = Callable[[], int]  # does one rollout and its update, and returns the real steps taken


@dataclass(frozen=True)
class Work:
    """Without `n_epochs` it is A2C. The network is SB3's: separate 64-64 tanh layers."""

    env: str
    n_steps: int
    n_epochs: int | None = None
    batch_size: int | None = None
    memory: str | None = None
    seq_len: int | None = None
    n_envs: int = 16
    native: bool = False  # Gymnasium's own vector implementation of the env

    @property
    def settings(self) -> dict[str, Any]:
        shared = {"n_steps": self.n_steps, "gamma": 0.99, "learning_rate": 3e-4, "seed": 0}
        ppo = {"n_epochs": self.n_epochs, "batch_size": self.batch_size, "ent_coef": 0.0}
        return shared | (ppo if self.n_epochs else {"gae_lambda": 1, "normalize_advantage": False})


def minirl_agent(work: Work) -> Any:
    env = gym.make_vec(work.env, work.n_envs, "vector_entry_point") if work.native else work.env
    like_sb3 = {"activation": "tanh", "normalize_obs": False, "normalize_reward": False}
    memory = {"memory": work.memory, "seq_len": work.seq_len}
    if work.n_epochs:
        return minirl.PPO(env, n_envs=work.n_envs, **like_sb3, **memory, **work.settings)
    return minirl.A2C(env, n_envs=work.n_envs, optimizer="rmsprop", **like_sb3, **work.settings)


def _counting(agent: Any, learn: Callable[[], object]) -> Train:
    def train() -> int:
        before = agent.num_timesteps
        learn()
        return int(agent.num_timesteps - before)

    return train


def ours(agent: Any) -> Train:
    return _counting(agent, agent.iterate)


def sb3_envs(env: str, n_envs: int) -> Any:
    from stable_baselines3.common.vec_env import DummyVecEnv

    def make() -> Any:
        made = gym.make(env, disable_env_checker=True)
        refused = isinstance(made.observation_space, gym.spaces.MultiDiscrete)  # by sb3-contrib
        return gym.wrappers.FlattenObservation(made) if refused else made  # the same one-hot input

    return DummyVecEnv([make] * n_envs)


def sb3(work: Work) -> Train:
    import stable_baselines3

    envs, settings = sb3_envs(work.env, work.n_envs), work.settings | {"device": "cpu"}
    if work.memory:
        from sb3_contrib import RecurrentPPO

        size = {"lstm_hidden_size": 64}
        agent: Any = RecurrentPPO("MlpLstmPolicy", envs, policy_kwargs=size, **settings)
    else:
        algorithm = stable_baselines3.PPO if work.n_epochs else stable_baselines3.A2C
        agent = algorithm("MlpPolicy", envs, **settings)
    return theirs(agent)


def theirs(agent: Any) -> Train:
    callback = agent._setup_learn(10**9)[1]  # once: `learn` would open a new logger at each call

    def iterate() -> None:
        agent.collect_rollouts(agent.env, callback, agent.rollout_buffer, agent.n_steps)
        agent.train()

    return _counting(agent, iterate)


def env_alone(work: Work) -> Train:
    """The ceiling: Gymnasium's vector env with random actions, drawn beforehand, and no agent."""
    if work.native:
        envs = gym.make_vec(work.env, work.n_envs, "vector_entry_point")
    else:
        mode = {"autoreset_mode": gym.vector.AutoresetMode.SAME_STEP}
        envs = gym.make_vec(work.env, work.n_envs, "sync", mode, disable_env_checker=True)
    envs.reset(seed=0)
    envs.action_space.seed(0)
    actions = [envs.action_space.sample() for _ in range(work.n_steps)]

    def train() -> int:
        ends = [envs.step(action)[2:4] for action in actions]
        fillers = sum(int((a | b).sum()) for a, b in ends) if work.native else 0  # one an episode
        return work.n_steps * work.n_envs - fillers

    return train
