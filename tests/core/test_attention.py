"""`memory="attention"` keeps the contract of the other cores, wherever a core is used."""

import numpy as np
import pytest
import torch

import minirl
from minirl import A2C, A3C, PG, PPO
from minirl.attention import Attention
from minirl.testing import in_process

pytestmark = pytest.mark.filterwarnings("error::minirl.errors.ReplayWarning")
SMALL = {"memory": "attention", "memory_size": 8, "memory_window": 5, "seed": 0, "n_envs": 4}
CARDS = "popgym:popgym-RepeatPreviousHard-v0"


@pytest.mark.parametrize(
    "algorithm, env, settings",
    [
        (PPO, "CartPole-v1", {"seq_len": 3}),
        (PPO, "Pendulum-v1", {"memory_layers": 2, "share_layers": True}),
        (PPO, "Taxi-v4", {"action_masks": True}),
        (PPO, "CartPole-v1", {"workers": 2}),
        (A2C, "CartPole-v1", {"memory_window": 1}),
        (A3C, "CartPole-v1", {}),
        (PG, "CartPole-v1", {}),
    ],
)
def test_it_trains_and_comes_back_from_a_file(algorithm, env, settings, tmp_path):
    agent = algorithm(env, n_steps=24, **SMALL | settings)
    agent = in_process(agent) if agent.workers else agent
    before = [p.clone() for p in agent.parameters]
    agent.learn(200, progress_bar=False).save(tmp_path / "a.pt")
    assert not any(map(torch.equal, before, agent.parameters))
    scores = [
        minirl.evaluate(a, episodes=2, seed=0, deterministic=False).returns
        for a in (agent, minirl.load(tmp_path / "a.pt"))
    ]
    assert scores[0] == scores[1]


def test_nothing_of_the_last_episode_reaches_the_next():
    agent = PPO("CartPole-v1", n_steps=100, **SMALL)
    rollout, _ = agent.collect()
    t, b = np.argwhere(rollout.starts[1:-6])[0] + (1, 0)
    state = None
    for step in range(t, t + 6):
        dist, state = agent.predict_distribution(rollout.obs[step, b], state)
        np.testing.assert_allclose(dist.logits, rollout.params[step, b], atol=1e-6)


@pytest.mark.parametrize("suffix, layers", [(".pt2", 2), (".onnx", 1)])
def test_it_exports(tmp_path, suffix, layers):
    agent = PPO("Pendulum-v1", **SMALL | {"memory_window": 2, "memory_layers": layers})
    signature = minirl.export(agent.learn(1, progress_bar=False), tmp_path / f"a{suffix}")
    assert list(signature.inputs.values())[1:3] == ["float32[batch, 2, 3]", "int64[batch]"]


def test_the_doctor_finds_nothing_on_a_cpu_or_a_simulated_gpu():
    assert not minirl.doctor(CARDS, memory="attention", memory_layers=2).faults
    report = minirl.doctor("CartPole-v1", memory=Attention)
    assert not report.findings and {"simulated GPU", "single steps"} <= set(report.passed)


def test_a_long_window_is_small():
    agent = PPO(CARDS, memory="attention", memory_window=256, n_envs=16, n_steps=512)
    assert 60e6 < sum(part.nbytes for part in agent.collect()[0].states) < 200e6


@pytest.mark.parametrize(
    "settings, words",
    [({"memory_window": 10**10}, "memory_window"), ({"memory_size": 30}, "memory_size.*4 heads")],
)
def test_sizes_that_cannot_work_are_named(settings, words):
    with pytest.raises(ValueError, match=words):
        PPO("CartPole-v1", memory="attention", **settings)
