"""PPO's moving defaults follow the step count, and give way to whatever the user sets."""

import copy
import pickle

import pytest
import torch
from gymnasium.spaces import Discrete, MultiBinary, MultiDiscrete

import minirl
from minirl import A2C, PPO
from minirl.distributions import make_distribution
from tests.helpers import learn

ENV = "CartPole-v1"


def at(steps, env=ENV, algorithm=PPO, **settings):
    agent = algorithm(env, **{"seed": 0, "net_arch": [4], **settings})
    agent.num_timesteps = steps
    return agent


def values(agent):
    return pytest.approx((agent.n_steps, agent.learning_rate, agent.ent_coef))


@pytest.mark.parametrize(
    "steps, expected",
    [
        (0, (32, 1e-3, 0.04)),
        (50_000, (64, 1e-3, 0.03)),
        (100_000, (128, 1e-3, 0.02)),
        (400_000, (128, 2.5e-4, 0)),
        (10**9, (128, 1e-4, 0)),
    ],
)
def test_an_update_uses_the_values_of_its_step(steps, expected):
    agent = at(steps)
    assert values(agent) == expected
    agent.iterate()
    assert agent.num_timesteps - steps == 16 * expected[0]
    assert agent.history["learning_rate"] == [expected[1]]


def test_two_calls_of_learn_are_one_run():
    whole, parts = at(49_488), at(49_488)
    learn(whole, 1536)
    learn(parts, 512)
    learn(parts, 1024)
    assert whole.history["timesteps"] == [50_000, 51_024]
    assert whole.history["policy_loss"] == parts.history["policy_loss"]


def test_what_the_user_gives_stays_even_if_it_is_the_first_default():
    assert values(at(10**6, n_steps=32, learning_rate=1e-3, ent_coef=0.04)) == (32, 1e-3, 0.04)
    assert values(at(10**6, learning_rate=1e-3)) == (128, 1e-3, 0)


def test_assigning_stops_a_default_and_none_starts_it():
    agent = at(50_000)
    agent.learning_rate *= 0.1
    agent.num_timesteps = 400_000
    assert values(agent) == (128, 1e-4, 0)
    agent.learning_rate = None
    assert values(agent) == (128, 2.5e-4, 0)


@pytest.mark.parametrize(
    "settings, n_steps",
    [({"n_envs": 1}, 2048), ({"n_envs": 256}, 32), ({"memory": "gru", "seq_len": 300}, 300)],
)
def test_a_rollout_grows_to_2048_steps_and_holds_a_sequence(settings, n_steps):
    assert at(10**6, **settings).n_steps == n_steps


def test_the_bonus_is_for_discrete_actions_and_standardised_advantages():
    assert at(0, "Pendulum-v1").ent_coef == at(0, memory="lstm").ent_coef == 0
    agent = at(0)
    agent.normalize_advantage = False
    assert agent.ent_coef == 0


def test_box_actions_get_long_rollouts_and_small_minibatches_from_the_start():
    agent = at(0, "Pendulum-v1", n_epochs=1)
    agent.iterate()
    assert agent.num_timesteps == 2048 and agent.history["minibatches"] == [16]
    assert at(0, "Pendulum-v1", batch_size=256).batch_size == at(0).batch_size == 256


def test_the_other_algorithms_stay_as_they_are():
    agent = at(10**6, algorithm=A2C)
    assert values(agent) == (8, 1e-3, 0)
    for name in "n_steps", "learning_rate", "ent_coef":
        with pytest.raises(ValueError, match=name):
            setattr(agent, name, None)


def test_a_copy_or_a_loaded_agent_goes_on_by_the_same_rule(tmp_path):
    agent = at(50_000, ent_coef=0.5)
    agent.save(path := tmp_path / "agent.pt")
    rebuilt = at(50_000, **agent.settings)
    for twin in minirl.load(path), copy.deepcopy(agent), pickle.loads(pickle.dumps(agent)), rebuilt:
        assert values(twin) == (64, 1e-3, 0.5)
        twin.num_timesteps = 400_000
        assert values(twin) == (128, 2.5e-4, 0.5)
    assert values(minirl.load(path, reset_num_timesteps=True)) == (32, 1e-3, 0.5)
    changed = minirl.load(path, n_steps=8, learning_rate=None, ent_coef=None)
    changed.num_timesteps = 400_000
    assert values(changed) == (8, 2.5e-4, 0)


def test_runs_from_other_processes_keep_their_moving_defaults():
    result = minirl.compare({"a": lambda seed: PPO(ENV, seed=seed)}, 1, seeds=1, jobs=2)
    (agent,) = result.runs["a"]
    agent.num_timesteps = 400_000
    assert values(agent) == (128, 2.5e-4, 0)


@pytest.mark.parametrize("space", [Discrete(3), MultiDiscrete([3]), MultiBinary(3)])
def test_the_bonus_is_finite_where_a_model_masks_with_minus_infinity(space):
    x = torch.tensor([[0.0, 1, 0]], requires_grad=True)
    logits = x + torch.tensor([0, 0, -torch.inf])
    entropy = make_distribution(space, logits).entropy().sum()
    entropy.backward()
    assert entropy.isfinite() and x.grad.isfinite().all() and x.grad[0, 1] < 0 == x.grad[0, 2]
