"""An agent as a Python object: copied, pickled, and holding models with unusual dtypes."""

import multiprocessing
import pickle
from copy import deepcopy
from dataclasses import dataclass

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


def test_a_copy_that_would_share_the_weights_is_refused():
    net = Rounded(None, None)
    with pytest.raises(TypeError, match="would share the agent's weights"):
        deepcopy(PPO("CartPole-v1", model=lambda *spaces: net))


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_has_the_encoder_that_is_its_classs_default(copier):
    @dataclass(kw_only=True, eq=False, repr=False)
    class Narrow(PPO):
        encoder: object = lambda space: nn.Linear(4, 3)

    agent = Narrow("CartPole-v1", **TINY)
    torch.testing.assert_close(COPIERS[copier](agent).parameters, agent.parameters)


def test_a_constructor_that_cannot_make_a_copy_is_told_how_it_is_called():
    class Strict(PPO):
        def __init__(self, env):
            super().__init__(env)

    with pytest.raises(TypeError, match=r"Strict\(env, \*\*every_setting\)"):
        deepcopy(Strict("CartPole-v1"))


class Rounded(nn.Module):
    """Computes in bfloat16, and remembers whether it has taken a step."""

    def __init__(self, observation_space, action_space, kinds=(torch.float32,), low=True):
        super().__init__()
        self.layer, self.kinds, self.low = nn.Linear(4, 3), kinds, low

    def initial_state(self, batch_size):
        return tuple(torch.zeros(batch_size, dtype=kind) for kind in self.kinds)

    def forward(self, obs, state):
        out, after = self.layer(obs), [torch.ones_like(part) for part in state]
        if self.low:
            out, after = out.bfloat16(), [part.bfloat16() for part in after]
        return out[..., :2], out[..., 2], tuple(after)


@pytest.mark.filterwarnings("ignore::minirl.errors.ReplayWarning")
def test_bfloat16_outputs_are_taken_as_float32():
    agent = learn(PPO("CartPole-v1", model=Rounded, **TINY), 16)
    action, (state,) = agent.predict(np.zeros(4))
    assert action in (0, 1) and state.dtype == np.float32 and state.tolist() == [1]


def test_a_state_of_flags_goes_to_onnx(tmp_path):
    agent = PPO("CartPole-v1", model=lambda *s: Rounded(*s, (torch.bool, torch.uint8), low=False))
    inputs = minirl.export(agent, tmp_path / "a.onnx").inputs
    assert (inputs["state.0"], inputs["state.1"]) == ("bool[batch]", "uint8[batch]")
