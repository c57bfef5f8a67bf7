"""A user's own core, critic inputs, extra outputs, rates and frozen parts work with the rest."""

import sys
from functools import partial

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.spaces import Box, Dict, Discrete
from torch import nn

import minirl
from minirl import A2C, A3C, PPO
from minirl.memory import GRU
from minirl.models import ActorCritic
from minirl.sequences import replay
from minirl.testing import in_process
from minirl.tools import CheckpointError
from minirl.tools._cli import main

TINY = {"n_envs": 2, "n_steps": 24, "seed": 0}
HIDDEN = {"critic_keys": ["rate", "side"], **TINY}
core = partial(GRU, size=6)


def pole(deployed=False):
    parts = {"rate": Box(-9, 9, (2,)), "seen": Box(-9, 9, (2,)), "side": Discrete(2, start=3)}
    space = Dict({"seen": parts["seen"]} if deployed else parts)

    def split(x):
        whole = {"rate": x[1::2], "seen": x[::2], "side": 3 + int(x[2] > 0)}
        return {key: whole[key] for key in space}

    return gym.wrappers.TransformObservation(gym.make("CartPole-v1"), split, space)


def trained(agent, steps=50):
    return (in_process(agent) if agent.workers else agent).learn(steps, progress_bar=False)


def reloaded(agent, tmp_path, cls=minirl, **given):
    agent.save(tmp_path / "a.pt")
    return cls.load(tmp_path / "a.pt", **given)


@pytest.mark.parametrize("algorithm", [PPO, A3C])
def test_a_core_of_ones_own_trains_loads_and_exports(algorithm, tmp_path):
    agent = trained(algorithm("CartPole-v1", memory=core, **TINY))
    with pytest.raises(CheckpointError, match="Pass memory= to load"):
        reloaded(agent, tmp_path)
    loaded = reloaded(agent, tmp_path, memory=core)
    assert loaded.predict_value(np.ones(4)) == agent.predict_value(np.ones(4))
    assert minirl.export(loaded, tmp_path / "a.pt2").inputs["state.1"] == "float32[batch, 1, 6]"


@pytest.mark.parametrize(
    "settings, words",
    [
        ({"memory": GRU(4)}, "class or function"),
        ({"memory": lambda n: nn.GRU(n, 4)}, "no attribute 'initial_state'"),
        ({"memory": nn.LSTM}, "like minirl.memory.LSTM.*hidden_size"),
        ({"adaptive_lr": 0.01, "n_epochs": 1, "batch_size": 512}, "more than one gradient step"),
        ({"memory": core, "model": ActorCritic}, "model= would ignore it"),
        ({"critic_keys": ["rat"]}, "some but not all.*'rate'"),
        ({"critic_keys": "rate"}, "a list"),
        ({"critic_keys": ["rate"], "share_layers": True}, "share_layers=False"),
        ({"critic_keys": ["rate"], "use_critic": False}, "use_critic=True"),
    ],
)
def test_what_cannot_work_is_refused(settings, words):
    with pytest.raises((TypeError, ValueError), match=words):
        PPO(pole, **settings)


@pytest.mark.parametrize("memory", [None, "lstm", "attention"])
def test_no_privileged_value_reaches_the_actor(memory, tmp_path):
    agent = reloaded(trained(PPO(pole, memory=memory, **HIDDEN)), tmp_path)
    rng, states = np.random.default_rng(0), [None] * 3
    for _ in range(5):
        seen = {"seen": rng.normal(size=(3, 2))}
        given = [seen, *(seen | {"rate": rng.normal(size=(3, 2)), "side": [k] * 3} for k in (3, 4))]
        values = [agent.predict_value(*pair) for pair in zip(given[1:], states[1:])]
        dists, states = zip(*map(agent.predict_distribution, given, states))
        assert all(torch.equal(dist.logits, dists[0].logits) for dist in dists)
        assert (values[0] != values[1]).all()
    assert agent.predict({"seen": [0.0, 0.0]})[0] in agent.action_space
    with pytest.raises(ValueError, match="keys"):
        agent.predict_value(seen)
    scores = [minirl.evaluate(agent, partial(pole, x), 3, seed=0).returns for x in (False, True)]
    assert scores[0] == scores[1]


@pytest.mark.parametrize("suffix", [".pt2", ".onnx"])
def test_an_export_takes_no_privileged_input(suffix, tmp_path):
    signature = minirl.export(trained(PPO(pole, memory="gru", **HIDDEN)), tmp_path / f"a{suffix}")
    assert list(signature.inputs) == ["obs.seen", "state.0", "state.1", "episode_start"]


class SwapsStates(ActorCritic):
    def __init__(self, *spaces):
        super().__init__(*spaces, memory=core, critic_keys=HIDDEN["critic_keys"])

    def forward(self, obs, state):
        outputs = []
        for t in range(len(obs["seen"])):
            *out, state = super().forward({k: x[t : t + 1] for k, x in obs.items()}, state[::-1])
            outputs.append(out)
        return *map(torch.cat, zip(*outputs)), state


LEAKS = {"privileged-leak: an input": ActorCritic, "privileged-leak: the memory": SwapsStates}


@pytest.mark.parametrize("name", LEAKS)
def test_a_model_that_leaks_is_stopped_and_the_doctor_says_why(name):
    for algorithm in PPO, A3C:
        with pytest.raises(ValueError, match="depend on critic_keys"):
            trained(algorithm(pole, model=LEAKS[name], **HIDDEN))
    report = minirl.doctor(pole, LEAKS[name], simulate_gpu=False, **HIDDEN)
    assert [fault.pitfall for fault in report.faults] == ["privileged-leak"], report


def test_the_doctor_passes_a_model_that_does_not_leak():
    assert "critic keys" in minirl.doctor(pole, memory="gru", **HIDDEN).passed


class Guesses(ActorCritic):
    def __init__(self, *spaces):
        super().__init__(*spaces, memory=core)
        self.guess = nn.Linear(4, 4)

    def forward(self, obs, state):
        return *super().forward(obs, state), {"guess": self.guess(obs), "saw": obs}


class Auxiliary(PPO):
    def loss(self, batch, dist, values):
        terms, error = super().loss(batch, dist, values), batch.extras["guess"] - batch.obs
        return terms | {"loss": terms["loss"] + error.square().mean()}


def test_extras_and_obs_are_the_real_steps_in_the_order_of_the_batch():
    envs = gym.make_vec("CartPole-v1", 8)  # it has filler rows
    agent = trained(PPO(envs, model=Guesses, n_steps=200, seq_len=200, n_epochs=1, seed=0), 1)
    rollout, _ = agent.collect()
    (batch,) = agent.prepare(rollout).epoch()
    assert len(batch.blocks) > 1 and not rollout.real.all()
    replay(agent.policy, batch)
    replay(PPO(envs, model=Guesses).policy, batch)  # a teacher's extras are not the learner's
    assert batch._replace(values=None).extras is batch.extras
    expected = agent.policy.normalizer(torch.tensor(rollout.obs.reshape(-1, 4)[batch.steps]))
    assert torch.equal(batch.obs, expected) and torch.equal(batch.extras["saw"], expected)


def test_columns_that_are_replaced_between_epochs_take_effect():
    agent = PPO("CartPole-v1", **TINY)
    data = agent.prepare(agent.collect()[0])
    assert data.epoch()[0].values.any()
    data.columns = *data.columns[:-1], 0 * data.columns[-1]
    assert not data.epoch()[0].values.any()


def test_an_extra_head_learns_loads_exports_and_is_not_called_dead(tmp_path):
    agent = Auxiliary("CartPole-v1", model=Guesses, **TINY)
    before = agent.policy.model.guess.weight.clone()
    loaded = reloaded(trained(agent), tmp_path, Auxiliary, model=Guesses)
    assert not torch.equal(loaded.policy.model.guess.weight, before)
    assert list(minirl.export(loaded, tmp_path / "a.pt2").outputs)[0] == "action"
    report = minirl.doctor("CartPole-v1", Guesses)
    assert not report.findings and "simulated GPU" in report.passed


def groups(agent, scale=0.25):
    return [{"params": agent.parameters[4:], "lr_scale": scale}, {"params": agent.parameters[:4]}]


class Grouped(A2C):
    def new_optimizer(self):
        return torch.optim.Adam(groups(self))


def moments(agent):
    return [agent.optim.state[p]["exp_avg"] for p in agent.parameters]


def test_a_group_moves_by_its_scale_of_the_schedule():
    agent = A2C("CartPole-v1", learning_rate=[(0, 1.0), (48, 0.5)], max_grad_norm=None, **TINY)
    agent.optim = torch.optim.SGD(groups(agent))
    before = [p.detach().clone() for p in trained(agent, 1).parameters]
    for i, (old, new) in enumerate(zip(before, trained(agent, 1).parameters)):
        torch.testing.assert_close(old - new, (0.5 if i < 4 else 0.125) * new.grad)


def test_groups_made_by_hand_come_back_and_moments_find_their_weights(tmp_path):
    agent = A2C("CartPole-v1", **TINY)
    agent.optim = torch.optim.Adam(groups(agent, 0.5), eps=1e-5)
    loaded = reloaded(reloaded(trained(agent), tmp_path), tmp_path)
    torch.testing.assert_close(moments(loaded), moments(agent))
    assert [group["lr"] for group in trained(loaded).optim.param_groups] == [5e-4, 1e-3]

    for afresh in {"reset_num_timesteps": True}, {"optimizer": "sgd"}:
        loaded = trained(reloaded(agent, tmp_path, **afresh))
        assert [group["lr"] for group in loaded.optim.param_groups] == [5e-4, 1e-3]
    agent.optim = torch.optim.SGD(groups(agent), momentum=0.9)
    optim = reloaded(agent, tmp_path).optim
    assert type(optim) is torch.optim.SGD and optim.param_groups[1]["momentum"] == 0.9

    plain = trained(A2C("CartPole-v1", **TINY))
    loaded = reloaded(plain, tmp_path, Grouped)
    torch.testing.assert_close(moments(loaded), moments(plain))
    assert [group["lr"] for group in trained(loaded).optim.param_groups] == [2.5e-4, 1e-3]


def test_a_trainable_parameter_that_is_in_no_group_is_named():
    agent = A2C("CartPole-v1", **TINY)
    agent.optim = torch.optim.Adam(agent.parameters[:-1])
    with pytest.raises(ValueError, match="does not train model.value_head.bias"):
        trained(agent, 1)


def test_the_rate_stays_where_one_sequence_leaves_one_gradient_step():
    one = {"n_envs": 1, "n_steps": 25, "batch_size": 16, "n_epochs": 1}
    with pytest.warns(UserWarning, match="adaptive_lr is idle"):
        agent = trained(PPO("Pendulum-v1", memory="gru", adaptive_lr=0.01, **one))
    assert set(agent.history["learning_rate"]) == {agent.learning_rate}


@pytest.mark.parametrize("target, factor", [(1e-12, 1 / 1.5), (100.0, 1.5)])
def test_the_rate_adapts_within_bounds_and_goes_on_after_loading(target, factor, tmp_path):
    agent = trained(A2C("CartPole-v1", adaptive_lr=target, learning_rate=0.01, **TINY), 3 * 48)
    rates = trained(reloaded(agent, tmp_path), 6 * 48).history["learning_rate"]
    assert rates == pytest.approx([min(0.01 * factor**i, 0.1) for i in range(9)])
    fresh = reloaded(agent, tmp_path, reset_num_timesteps=True)
    assert trained(fresh, 1).history["learning_rate"] == [0.01]


@pytest.mark.parametrize("algorithm, reset", [(PPO, False), (PPO, True), (A3C, False)])
def test_what_is_frozen_stays_frozen(algorithm, reset, tmp_path):
    agent = trained(algorithm("CartPole-v1", memory="gru", **TINY))
    agent.freeze_obs_stats = True
    agent.policy.model.actor.requires_grad_(False)
    loaded = trained(reloaded(agent, tmp_path, reset_num_timesteps=reset, workers=agent.workers))
    then, now = agent.policy.state_dict(), loaded.policy.state_dict()
    same = {name for name in then if torch.equal(then[name], now[name])}
    assert same == {name for name in then if name.startswith(("normalizer", "model.actor"))}


def test_a_frozen_part_is_found_by_name_and_learns_once_thawed(tmp_path):
    def reordered(*spaces):
        model = ActorCritic(*spaces)
        model._modules["actor"] = model._modules.pop("actor")
        return model

    agent = PPO("CartPole-v1", model=ActorCritic, **TINY)
    agent.policy.model.actor.requires_grad_(False)
    agent.optim = torch.optim.Adam([p for p in agent.parameters if p.requires_grad], eps=1e-5)
    loaded = reloaded(trained(agent), tmp_path, model=reordered)
    assert loaded.state_dict()["trainable"] == agent.state_dict()["trainable"] != {}
    loaded.policy.requires_grad_(True)
    then, now = (a.policy.model.actor.layers[0].weight for a in (agent, trained(loaded)))
    assert not torch.equal(then, now)


def test_freezing_everything_or_statistics_that_do_not_exist_is_named():
    with pytest.warns(UserWarning, match="with no statistics yet"):
        agent = trained(PPO("CartPole-v1", freeze_obs_stats=True, **TINY), 1)
    agent.freeze_obs_stats = False
    agent.policy.requires_grad_(False)
    with pytest.raises(ValueError, match="every parameter of the model is frozen"):
        trained(agent)


def test_a_model_that_freezes_itself_is_thawed_only_by_hand(tmp_path):
    def frozen(*spaces):
        model = ActorCritic(*spaces)
        model.actor.requires_grad_(False)
        return model

    def learns(agent):
        return next(agent.policy.model.actor.parameters()).requires_grad

    assert not learns(reloaded(PPO("CartPole-v1", model=ActorCritic), tmp_path, model=frozen))
    agent = PPO("CartPole-v1", model=frozen)
    agent.policy.requires_grad_(True)
    assert learns(reloaded(agent, tmp_path, model=frozen))


MINE = """
from dataclasses import dataclass
import gymnasium as gym
from minirl import PPO
from minirl.parsing import number
from minirl.settings import setting
from tests.agent.test_seams import core, pole

gym.register("Seams-v0", pole)
gym.register("SeamsDeployed-v0", pole, kwargs={"deployed": True})

@dataclass(kw_only=True, eq=False, repr=False)
class Mine(PPO):
    bonus: float = setting(0.0, number(0), "A weight.")
"""


def test_the_command_line_takes_a_class_only_when_told(tmp_path, monkeypatch, capsys):
    def run(line, status=0):
        assert main(line.split()) == status, capsys.readouterr()
        return "".join(capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    (tmp_path / "seams.py").write_text(MINE)
    (tmp_path / "a.toml").write_text('algo = "seams:Mine"\nmemory = "seams:core"\nbonus = 3')
    ours, folder = "--algo seams:Mine --memory seams:core", "runs/Seams-v0-mine"
    brief = "--n-envs 2 --n-steps 8 --total-timesteps 1"
    run(f"train seams:Seams-v0 {ours} --bonus 2 --critic-keys rate side {brief}")
    assert sys.modules["seams"].Mine.load(f"{folder}/agent.pt", memory=core).bonus == 2
    run("train seams:Seams-v0 --config a.toml --resume --total-timesteps 20")
    agent = sys.modules.pop("seams").Mine.load(f"{folder}/agent.pt", memory=core)
    assert (agent.bonus, agent.num_timesteps) == (3, 32)

    for command in "evaluate", "export", "train --resume --out":
        assert "add --algo module:Mine" in run(f"{command} {folder}", 1)
    assert "seams" not in sys.modules
    del gym.registry["Seams-v0"], gym.registry["SeamsDeployed-v0"]
    assert "add --memory module:" in run(f"export {folder} --algo seams:Mine", 1)
    assert "obs.rate" not in run(f"export {folder} {ours}")
    envs = "Seams-v0", "SeamsDeployed-v0", "Seams-v0 --env-kwargs deployed=true"
    evaluate = f"evaluate {folder} {ours} --seed 0 --episodes 4"
    assert len({run(f"{evaluate} --env seams:{env}") for env in envs}) == 1
    assert "cannot be ppo" in run(f"evaluate {folder} --algo ppo", 1)
    assert "subclass of minirl.Agent" in run("train CartPole-v1 --algo seams:pole", 1)
    assert "--bonus must be" in run("train CartPole-v1 --algo seams:Mine --bonus=-1", 1)
