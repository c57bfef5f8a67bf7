"""A setting or an edit takes effect, or the user is told."""

import warnings
from dataclasses import dataclass
from functools import partial

import gymnasium as gym
import numpy as np
import pytest
import torch

import minirl
from minirl import A2C, PG, PPO
from minirl.models import ActorCritic
from minirl.settings import specs
from minirl.testing import in_process

TINY = {"n_envs": 2, "n_steps": 10, "seed": 0}
OTHER_VALUES = {
    **dict(seed=1, n_envs=3, n_steps=11, gamma=0.5, gae_lambda=0.5, learning_rate=0.1),
    **dict(normalize_advantage=False, normalize_obs=False, normalize_reward=False, ent_coef=0.5),
    **dict(vf_coef=0.01, max_grad_norm=1e-4, grad_clip_by="value", optimizer="sgd", net_arch=[5]),
    **dict(activation="tanh", share_layers=True, log_std_init=1.0, squash=True, memory="gru"),
    **dict(memory_size=8, memory_layers=2, seq_len=2, batch_size=8, n_epochs=3, target_kl=1e-9),
    **dict(clip_range=1e-4, clip_range_vf=1e-4, kl_coef=9.0, use_critic=False, env_timeout=1.0),
    **dict(memory_window=2, adaptive_lr=1e-9, freeze_obs_stats=True, critic_warmup=20),
}
HAVE_THEIR_OWN_TESTS = {"vector", "workers", "action_masks", "critic_keys"}
HAVE_THEIR_OWN_TESTS |= {"info_keywords", "step_keywords"}


def outcome(env, **settings):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        agent = PPO(env, **TINY | settings).learn(35, progress_bar=False)
    return [p.tolist() for p in agent.parameters], " ".join(str(w.message) for w in caught)


@pytest.mark.parametrize(
    "env, base",
    [
        ("CartPole-v1", {"net_arch": [4], "max_grad_norm": 0.01, "n_epochs": 2}),
        ("Pendulum-v1", {"net_arch": [], "memory": "lstm", "memory_size": 4, "n_epochs": 2}),
        ("Pendulum-v1", {"memory": "attention", "memory_size": 4, "n_epochs": 2}),
        ("CartPole-v1", {"use_critic": False, "max_grad_norm": None, "n_epochs": 2}),
    ],
)
def test_every_setting_changes_the_weights_or_is_named_in_a_warning(env, base):
    assert OTHER_VALUES.keys() | HAVE_THEIR_OWN_TESTS == specs(PPO).keys()
    usual, said = outcome(env, **base)
    assert not said
    for name, value in OTHER_VALUES.items():
        if base.get(name) != value:
            weights, said = outcome(env, **base | {name: value})
            assert (weights == usual) == (f"{name}={value!r} has no effect" in said), name


def test_a_live_setting_without_effect_warns_once_and_defaults_never():
    agent = PG("CartPole-v1")
    with pytest.warns(UserWarning, match="vf_coef=0.1 has no effect without use_critic"):
        agent.vf_coef = 0.1
    agent.gamma = 0.9
    assert A2C("CartPole-v1", use_critic=False, gae_lambda=1).gae_lambda == 1


@pytest.mark.parametrize("ours", [False, True])
def test_an_agent_and_its_model_that_disagree_on_squash(ours):
    PPO("Pendulum-v1", squash=ours, model=partial(ActorCritic, squash=ours))
    with pytest.raises(ValueError, match="built with the opposite"):
        PPO("Pendulum-v1", squash=ours, model=partial(ActorCritic, squash=not ours)).learn(1)


@pytest.mark.parametrize("steps_before", [0, 1])
def test_an_edit_to_the_optimisers_rate_is_named(steps_before):
    agent = A2C("CartPole-v1", learning_rate=[(0, 3e-4), (999, 0)], **TINY)
    agent.learn(steps_before, progress_bar=False).optim.param_groups[0]["lr"] = 1e-3
    with pytest.raises(ValueError, match="lr of 0.001.*agent.learning_rate"):
        agent.iterate()
    agent.optim = agent.new_optimizer()
    agent.iterate()


def test_a_rate_chosen_in_new_optimizer_is_named_and_a_default_is_not():
    def trained(**options):
        class Own(A2C):
            def new_optimizer(self):
                return torch.optim.Adagrad(self.parameters, **options)

        return Own("CartPole-v1", **TINY).learn(40, progress_bar=False)

    trained()
    with pytest.raises(ValueError, match="has an lr of 0.3"):
        trained(lr=0.3)


def test_a_subclass_may_name_its_own_attributes_and_a_slip_is_still_refused():
    @dataclass(kw_only=True, eq=False, repr=False)
    class Curious(PPO):
        def __post_init__(self):
            super().__post_init__()
            self.int_coef = 0.1

    agent = Curious("CartPole-v1")
    agent.int_coef = 0.2
    for slip in "gama", "GAMMA":
        with pytest.raises(AttributeError, match="Did you mean 'gamma'"):
            setattr(agent, slip, 0.9)


def test_loading_repeats_no_warning(tmp_path):
    with pytest.warns(UserWarning):
        PPO("CartPole-v1", memory_size=8).save(tmp_path / "a.pt")
    assert minirl.load(tmp_path / "a.pt").memory_size == 8


def tiny(cls=minirl.A2C, **settings):
    return cls("CartPole-v1", n_envs=2, n_steps=4, seed=0, **settings)


def test_a_layer_that_is_swapped_in_later_is_trained_in_place_of_the_old():
    agent = tiny()
    count = len(agent.parameters)
    agent.policy.model.value_head = head = torch.nn.Linear(64, 1)
    before = head.weight.clone()
    agent.learn(8, progress_bar=False)
    assert not torch.equal(head.weight, before) and not agent.freeze_obs_stats
    assert sum(len(group["params"]) for group in agent.optim.param_groups) == count


@pytest.mark.parametrize("name", ["advantages", "returns"])
def test_a_target_that_is_assigned_to_a_dataset_reaches_its_batches(name):
    data = (agent := tiny()).prepare(agent.collect()[0])
    data.epoch()
    setattr(data, name, np.full((4, 2), 7.0))
    (batch,) = data.epoch()
    assert (batch.advantages == 7).all() == (name == "advantages")
    assert (batch.returns == 7).all() == (name == "returns")
    getattr(data, name)[2, 1] = 8  # in place, and with no new epoch
    assert getattr(data.batch(np.flatnonzero(data.first == 5)), name).tolist() == [8]


@pytest.mark.parametrize("cls", [minirl.A2C, minirl.A3C])
def test_a_model_that_is_compiled_later_reaches_the_workers(cls):
    with in_process(tiny(cls, workers=2)) as agent:
        agent.policy.model = torch.compile(agent.policy.model, backend="eager")
        assert agent.learn(8, progress_bar=False).history["grad_norm"][0] > 0


def test_a_datasets_advantages_are_those_of_its_batches():
    data = (agent := tiny()).prepare(agent.collect()[0])
    (batch,) = data.epoch()
    assert data.advantages.shape == data.returns.shape == (4, 2)
    assert batch.advantages.tolist() == pytest.approx(data.advantages.ravel()[batch.steps])


@pytest.mark.parametrize("memory", [None, "gru"])
def test_a_batchs_observations_stay_as_the_model_saw_them(memory):
    agent = tiny(memory=memory).learn(8, progress_bar=False)
    rollout, _ = agent.collect()
    (batch,) = agent.prepare(rollout).epoch()
    raw = torch.tensor(rollout.obs.reshape(-1, 4)[batch.steps])
    seen = agent.policy.inputs(raw[None])[0]
    agent.update(rollout)
    assert torch.equal(batch.obs, seen)
    assert not torch.equal(agent.policy.inputs(raw[None])[0], seen)


@pytest.mark.parametrize("cls", [PG, A2C, PPO, minirl.A3C])
def test_no_column_of_the_history_can_overwrite_a_loss_term(cls):
    settings = {"info_keywords": ["won"]} | ({"kl_coef": 0.1} if cls is PPO else {})

    def trained(name):
        class Logs(cls):
            def policy_loss(self, batch, dist):
                return super().policy_loss(batch, dist) | {name: torch.tensor(7.0)}

        return in_process(tiny(Logs, **settings)) if cls is minirl.A3C else tiny(Logs, **settings)

    history = trained("mine").learn(1, progress_bar=False).history
    assert history["mine"] == [7] and {"entropy", "grad_norm", "episode_return"} < set(history)
    for name in {"steps", *history} - {"mine", "policy_loss"}:
        try:
            assert trained(name).learn(1, progress_bar=False).history[name] == [7]
        except ValueError as error:
            assert f"minirl logs {name!r} itself" in str(error)


def test_the_envs_cannot_be_replaced():
    agent = tiny()
    with pytest.raises(AttributeError, match="envs is fixed once an agent is built"):
        agent.envs = gym.make_vec("CartPole-v1", 2)
    assert agent.envs.get_attr("gravity") == (9.8, 9.8)


@pytest.mark.parametrize("slip", ["learnig_rate", "lr"])
def test_a_slip_is_refused_inside_a_method_too_unless_the_class_declares_the_name(slip):
    class Slips(A2C):
        def slow_down(self):
            setattr(self, slip, 0.5)

    with pytest.raises(AttributeError, match="Did you mean 'learning_rate'.*declare it"):
        tiny(Slips).slow_down()
    agent = tiny(type("Declares", (Slips,), {slip: None}))
    agent.slow_down()
    assert (getattr(agent, slip), agent.learning_rate) == (0.5, A2C.learning_rate)
