"""An agent as a Python object: copied, pickled, and holding models with unusual dtypes."""

import multiprocessing
import pickle
from copy import deepcopy

import gymnasium as gym
import numpy as np
import pytest
import torch
from torch import nn

import minirl
from minirl import PPO
from tests.helpers import learn

TINY = {"n_envs": 2, "n_steps": 8, "n_epochs": 1, "seed": 0}
COPIERS = {"deepcopy": deepcopy, "pickle": lambda agent: pickle.loads(pickle.dumps(agent))}


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize(
    "env, settings",
    [("CartPole-v1", {"vector": "async"}), ("Hopper-v5", {"memory": "lstm"})],
)
def test_a_copy_goes_on_as_a_closed_agent_would_and_leaves_the_original_alone(
    copier, env, settings
):
    agent, undisturbed, closed = (learn(PPO(env, **TINY, **settings), 16) for _ in range(3))
    closed.close()
    with agent, undisturbed, closed, COPIERS[copier](agent) as twin:
        assert learn(twin, 16).history["loss"] == learn(closed, 16).history["loss"]
        assert learn(agent, 16).history["loss"] == learn(undisturbed, 16).history["loss"]
        torch.testing.assert_close(twin.parameters, closed.parameters, rtol=0, atol=0)


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_users_own_envs_are_left_behind(copier, mode):
    envs = gym.make_vec("CartPole-v1", 2, mode)
    try:
        agent = learn(PPO(envs, **TINY), 16)
        agent.notes = ["mine"]
        twin = COPIERS[copier](agent)
        assert twin.notes == agent.notes and twin.notes is not agent.notes
        assert twin.predict_value(np.zeros(4)) == agent.predict_value([0] * 4)
        with pytest.raises(ValueError, match="an env object is not copied"):
            learn(twin, 16)
        del twin
        assert learn(agent, 16).num_timesteps >= 32
    finally:
        envs.close()


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_never_plays_a_mujoco_env_without_its_edits(copier):
    env = gym.make("Hopper-v5")
    env.unwrapped.model.opt.gravity[2] = -1.0
    twin = COPIERS[copier](PPO(env, n_steps=8))
    with pytest.raises(ValueError, match="pass env="):
        minirl.evaluate(twin, episodes=1)
    assert minirl.evaluate(twin, env, episodes=1).lengths[0] > 0
    assert env.unwrapped.model.opt.gravity[2] == -1.0


def test_a_pool_trains_a_copy_and_shares_no_weights():
    agent = learn(PPO(lambda: gym.make("CartPole-v1"), **TINY), 16)
    before = deepcopy(agent.parameters)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        trained = pool.apply(learn, [agent, 16])
    torch.testing.assert_close(agent.parameters, before, rtol=0, atol=0)
    assert trained.num_timesteps == 32 and not torch.equal(trained.parameters[0], before[0])


class Rounded(nn.Module):
    """Computes in bfloat16, and remembers whether it has taken a step."""

    def __init__(self, observation_space, action_space, kind=torch.bool, low=True):
        super().__init__()
        self.layer, self.kind, self.low = nn.Linear(4, 3), kind, low

    def initial_state(self, batch_size):
        return (torch.zeros(batch_size, dtype=self.kind),)

    def forward(self, obs, state):
        out = self.layer(obs)
        out = out.bfloat16() if self.low else out
        after = torch.ones_like(state[0])
        return (
            out[..., :2],
            out[..., 2],
            (after.bfloat16() if self.kind.is_floating_point else after,),
        )


@pytest.mark.filterwarnings("ignore::minirl.errors.ReplayWarning")
def test_bfloat16_outputs_are_taken_as_float32():
    agent = learn(PPO("CartPole-v1", model=lambda *s: Rounded(*s, torch.float32), **TINY), 16)
    action, (state,) = agent.predict(np.zeros(4))
    assert action in (0, 1) and state.dtype == np.float32 and state.tolist() == [1]


@pytest.mark.parametrize("kind", [torch.bool, torch.uint8])
def test_a_state_of_flags_goes_to_onnx(tmp_path, kind):
    agent = PPO("CartPole-v1", model=lambda *s: Rounded(*s, kind, low=False))
    signature = minirl.export(agent, tmp_path / "a.onnx")
    assert signature.inputs["state.0"] == f"{str(kind).removeprefix('torch.')}[batch]"
