"""All that an agent is: a subclass's modules, work done by hand, and the optimiser's options."""

import pickle
from copy import deepcopy

import pytest
import torch
import torch.nn.functional as F
from torch import nn

import minirl
from minirl import A2C, PPO
from minirl._agent.parts import has_empty_statistics
from minirl.tools import CheckpointError
from tests.helpers import learn

TINY = {"env": "CartPole-v1", "n_envs": 2, "n_steps": 16, "seed": 0}


class Predicting(PPO):
    def __post_init__(self):
        super().__post_init__()
        self.pred, self.target = nn.Linear(4, 8), nn.Linear(4, 8).requires_grad_(False)
        self.scale, self.heads = nn.Parameter(torch.rand(1)), [nn.Linear(8, 1)]

    def loss(self, batch, dist, values):
        terms = super().loss(batch, dist, values)
        error = self.heads[0](self.scale * self.pred(batch.obs) - self.target(batch.obs))
        return terms | {"loss": terms["loss"] + error.square().mean()}

    def own(self):
        return [self.pred.weight, self.scale, self.heads[0].weight, self.target.weight]


def reloaded(agent, tmp_path, **given):
    agent.save(tmp_path / "a.pt")
    return type(agent).load(tmp_path / "a.pt", **given)


def test_a_subclasss_modules_are_seeded_trained_unless_frozen_and_saved(tmp_path):
    outside = torch.get_rng_state()
    agent, twin, other = Predicting(**TINY), Predicting(**TINY), Predicting(**TINY | {"seed": 1})
    assert torch.equal(torch.get_rng_state(), outside)
    assert all(map(torch.equal, agent.own(), twin.own()))
    assert not any(map(torch.equal, agent.own(), other.own()))
    torch.testing.assert_close(agent.policy.state_dict(), PPO(**TINY).policy.state_dict())
    learn(agent, 64)
    assert list(map(torch.equal, agent.own(), twin.own())) == [False, False, False, True]
    copies = reloaded(agent, tmp_path), deepcopy(agent)
    agent.close()
    learn(agent, 32)
    for copy in copies:
        assert all(map(torch.equal, learn(copy, 32).own(), agent.own()))
    assert all(map(torch.equal, reloaded(agent, tmp_path, seed=1).own(), agent.own()))


def test_a_part_that_a_new_agent_would_lack_is_not_dropped(tmp_path):
    agent = Predicting(**TINY)
    agent.late = nn.Linear(1, 1)
    with pytest.raises(CheckpointError, match="self.late"):
        reloaded(agent, tmp_path)


def test_a_weight_that_only_the_optimiser_holds_has_its_gradient_zeroed():
    weight = nn.Parameter(torch.zeros(()))

    class Outside(A2C):
        def loss(self, batch, dist, values):
            terms = super().loss(batch, dist, values)
            return terms | {"loss": terms["loss"] - 2 * weight}

    agent = Outside(**TINY, max_grad_norm=None)
    agent.optim.add_param_group({"params": [weight]})
    learn(agent, 6 * 32)
    assert weight.grad == -2 and weight > 0


@pytest.mark.parametrize("through_a_file", [False, True])
def test_a_policy_that_was_trained_by_hand_keeps_its_behaviour(through_a_file, tmp_path):
    agent = PPO(**TINY, learning_rate=0)
    obs = torch.randn(1, 64, 4, generator=torch.Generator().manual_seed(0)) / 10
    optim = torch.optim.Adam(agent.policy.parameters(), 0.01)
    for _ in range(20):
        optim.zero_grad()
        logits = agent.policy.model(obs, ())[0][0]
        F.cross_entropy(logits, (obs[0, :, 2] + obs[0, :, 3] > 0).long()).backward()
        optim.step()
    agent = reloaded(agent, tmp_path) if through_a_file else agent
    before = minirl.evaluate(agent, episodes=3, seed=0).returns
    with pytest.warns(UserWarning, match="changed by hand"):
        learn(agent, 64)
    agent = learn(reloaded(agent, tmp_path), 32)
    after = minirl.evaluate(agent, episodes=3, seed=0).returns
    assert after == before and min(before) > 100


def test_a_policy_that_was_only_initialised_by_hand_can_say_so():
    agent = PPO(**TINY)
    nn.init.normal_(agent.policy.model.actor.layers[0].weight)
    agent.freeze_obs_stats = False
    assert not has_empty_statistics(learn(agent, 32).policy)


def test_a_frozen_batch_norm_keeps_its_statistics():
    def encoder(space):
        norm = nn.BatchNorm1d(4)
        norm.running_mean.fill_(7)
        return norm.requires_grad_(False).eval()

    agent = learn(PPO(**TINY, encoder=encoder), 64)
    means = [x.running_mean for x in agent.policy.modules() if isinstance(x, nn.BatchNorm1d)]
    assert means and all((mean == 7).all() for mean in means)


def test_the_optimisers_options_come_back(tmp_path):
    agent = PPO(**TINY)
    agent.optim.param_groups[0].update(weight_decay=0.1, betas=(0.5, 0.9))
    loaded = reloaded(reloaded(learn(agent, 32), tmp_path), tmp_path)
    agent.close()
    assert loaded.optim.param_groups[0]["weight_decay"] == 0.1
    assert learn(loaded, 32).history["loss"] == learn(agent, 32).history["loss"]


def test_a_scheduler_is_refused():
    agent = PPO(**TINY)
    torch.optim.lr_scheduler.StepLR(agent.optim, 1)
    with pytest.raises(ValueError, match="has a scheduler.*learning_rate"):
        learn(agent, 32)


def test_a_rate_that_is_given_to_load_is_the_rate(tmp_path):
    agent = learn(PPO(**TINY, learning_rate=1e-5, adaptive_lr=0.01), 128)
    assert agent.rate_scale > 2
    assert reloaded(agent, tmp_path).rate_scale == agent.rate_scale
    assert (
        learn(reloaded(agent, tmp_path, learning_rate=1e-4), 1).history["learning_rate"][-1] == 1e-4
    )


@pytest.mark.parametrize("copy", [deepcopy, lambda agent: pickle.loads(pickle.dumps(agent))])
def test_a_copy_has_every_attribute_and_they_refer_to_the_copy(copy):
    class Mine(PPO):
        def __init__(self, env, bonus=0.0, width=1, **settings):
            self.bonus = bonus
            super().__init__(env, **settings)
            self.mixed = {"coef": 0.1, "net": nn.Linear(4, width)}
            self.actor, self.method = self.policy.model.actor, self.loss

        def loss(self, batch, dist, values):
            terms, self.old = super().loss(batch, dist, values), deepcopy(self.actor)
            return terms | {"loss": terms["loss"] + self.mixed["net"](batch.obs).square().mean()}

    agent = Mine(**TINY, bonus=5.0, width=3)
    first = agent.mixed["net"].weight.clone()
    agent.seen = {1, 2}
    twin = copy(learn(agent, 32))
    assert (twin.bonus, twin.seen) == (5.0, {1, 2})
    assert twin.actor is twin.policy.model.actor and twin.method.__self__ is twin
    agent.close()
    assert learn(twin, 64).history["loss"] == learn(agent, 64).history["loss"]
    assert not torch.equal(twin.mixed["net"].weight, first)


def test_a_version_1_file_without_the_parts_trains_them(tmp_path):
    class Own(PPO):
        pass

    learn(Own(**TINY), 32).save(tmp_path / "a.pt")
    data = torch.load(tmp_path / "a.pt")
    del data["keys"], data["state"]["parts"]
    torch.save(data | {"version": 1, "subclass": "Predicting"}, tmp_path / "a.pt")
    agent = Predicting.load(tmp_path / "a.pt")
    before = agent.pred.weight.clone()
    assert not torch.equal(learn(agent, 32).pred.weight, before)
