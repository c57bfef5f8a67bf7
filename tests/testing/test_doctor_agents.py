"""The doctor examines a subclass of `Agent`: its own settings, its loss and its update."""

from dataclasses import dataclass

import pytest

from minirl import A2C, A3C, PG, PPO, doctor
from minirl.parsing import number
from minirl.settings import setting
from minirl.testing._doctor import examination


@pytest.fixture(autouse=True)
def shorter_walks(monkeypatch):
    monkeypatch.setattr(examination, "WALK", (30, 600))


def examine(algo, env="CartPole-v1", **settings):
    return doctor(env, algo=algo, simulate_gpu=False, n_steps=32, **settings)


def changed(base=PPO, **methods):
    return type("Changed", (base,), methods | {"__module__": __name__})


def with_loss(change):
    def loss(self, batch, dist, values):
        terms = PPO.loss(self, batch, dist, values)
        return terms | {"loss": change(terms)}

    return changed(loss=loss)


def as_a_column(self, batch, dist):
    return {"policy_loss": -(dist.log_prob(batch.samples) * batch.advantages[:, None]).mean()}


def stale_values(self):
    rollout, episodes = PPO.collect(self)
    return rollout._replace(values=rollout.values + 1), episodes


def never_steps(self, data):
    self.optim.step = lambda: None
    return PPO.optimize(self, data)


FAULTS = {
    ": the sign": with_loss(lambda t: t["loss"] - 2 * t["policy_loss"]),
    "broadcasting: a column": changed(A2C, policy_loss=as_a_column),
    ": raises": with_loss(lambda t: 1 / 0),
    "broadcasting: no critic": changed(value_loss=lambda s, b, v: (b.values - b.returns).mean()),
    ": no step": changed(optimize=never_steps),
    "entropy: the sign": with_loss(lambda t: t["loss"] + 0.02 * t["entropy"]),
    "dropout: not what the policy gave": changed(collect=stale_values),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_found_under_its_page_and_no_other(name):
    report = examine(FAULTS[name], "Pendulum-v1", ent_coef=0.01)
    assert {fault.pitfall for fault in report.faults} == {name.partition(":")[0]}, report


def test_a_class_whose_prepare_has_a_side_effect_is_sound():
    def counting(self, rollout, scale=1.0):
        assert not any(rollout is other for other in seen), "prepared twice"
        seen.append(rollout)
        return PPO.prepare(self, rollout, scale)

    seen = []
    assert "an update" in (report := examine(changed(prepare=counting))).passed, report


@dataclass(kw_only=True, eq=False, repr=False)
class Penalized(PPO):
    weight: float = setting(0.1, number(0), "Of a penalty on large values.")

    def value_loss(self, batch, values):
        return super().value_loss(batch, values) + self.weight * values.square().mean()


@pytest.mark.parametrize("env", ["CartPole-v1", "Pendulum-v1"])
@pytest.mark.parametrize("algo", [Penalized, changed(A2C), changed(PG)])
def test_a_sound_class_has_no_finding(algo, env):
    report = examine(algo, env, ent_coef=0.01, memory="gru")
    assert not report.findings and "an update" in report.passed, report


def test_its_own_settings_are_taken_and_checked():
    assert examine(Penalized, weight=0.5).ok
    assert "weight must be" in examine(Penalized, weight=-1).faults[0].message


def test_no_workers_are_started():
    assert examine(A3C).ok and "an update" in examine(changed(A3C)).skipped


def test_a_class_in_the_wrong_place_is_explained():
    with pytest.raises(TypeError, match="algo=YourAgent"):
        doctor(Penalized)
    with pytest.raises(TypeError, match="subclass of minirl.Agent"):
        doctor("CartPole-v1", algo="ppo")
