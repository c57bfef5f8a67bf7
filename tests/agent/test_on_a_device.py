"""Checkpoints, a subclass's modules and cloning on a GPU. A simulated one is started only once."""

from copy import deepcopy

import numpy as np
import pytest
import torch

import minirl
from minirl import PPO
from tests.agent.test_checkpoint import SMALL
from tests.agent.test_imitate import BALANCING, POLES
from tests.agent.test_parts import TINY, Predicting
from tests.helpers import learn

pytestmark = pytest.mark.gpu


def move_between_devices(gpu, path):
    agent, seen = learn(PPO("CartPole-v1", memory="gru", n_epochs=1, **SMALL), 1), []
    route = [gpu, gpu.partition(":")[0] + ":0", "cpu"]
    for device in route:
        agent.save(path)
        value, agent = agent.predict_value(np.ones(4)), minirl.load(path, device=device)
        assert agent.predict_value(np.ones(4)) == pytest.approx(value, rel=1e-4, abs=1e-5)
        seen.append(str(learn(agent, 1).policy.device))
    return seen, route


def parts_on(device):
    agent = learn(Predicting(**TINY, device=device), 32)
    return {p.device for p in [*agent.own(), *deepcopy(agent).own()]} == {agent.policy.device}


def clone_and_learn(device):
    masks = np.ones((200, 2), bool)
    agent = PPO("CartPole-v1", memory="lstm", n_steps=8, seq_len=8, device=device, seed=0)
    agent.imitate([(*BALANCING[0], masks)], n_epochs=3, progress_bar=False)
    return learn(agent, 1).predict_distribution(POLES)[0].probs.cpu()


def everything(device, path):
    return {
        "moves": move_between_devices(device, path),
        "parts": parts_on(device),
        "clone": clone_and_learn(device),
    }


@pytest.fixture(scope="module")
def results(on_device, tmp_path_factory):
    return on_device(everything, tmp_path_factory.mktemp("device") / "agent.pt")


def test_a_checkpoint_moves_between_devices(results):
    seen, route = results["moves"]
    assert seen == route


def test_a_subclasss_modules_are_moved_to_the_device(results):
    assert results["parts"]


def test_cloning_on_a_device_matches_the_cpu(results):
    torch.testing.assert_close(results["clone"], clone_and_learn("cpu"), atol=5e-3, rtol=0)
