"""An agent keeps the definitions that it was built with under `minirl.using`."""

import inspect
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import gymnasium as gym
import numpy as np
import pytest
import torch

import minirl
from minirl import PPO, advantages, distributions
from minirl.tools._cli import main
from tests.helpers import learn

TINY = {"env": "CartPole-v1", "n_envs": 2, "n_steps": 16, "n_epochs": 2, "seed": 0}
GAE = advantages.gae


def gae(*args, **kwargs):
    return -advantages.gae(*args, **kwargs)  # the library's name, which is swapped for this


class Categorical(distributions.Categorical):
    def mode(self):
        return 1 - super().mode()


def built_with(*definitions):
    with minirl.using(*definitions):
        return PPO(**TINY)


@pytest.mark.parametrize("copy", [lambda x: x, deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_it_trains_outside_the_block_as_it_would_inside(copy):
    with minirl.using(gae):
        inside = learn(PPO(**TINY), 64).history["loss"]
    assert learn(copy(built_with(gae)), 64).history["loss"] == inside
    assert learn(PPO(**TINY), 64).history["loss"] != inside and advantages.gae is GAE
    by_hand = copy(built_with(gae))
    by_hand.update(*by_hand.collect())
    assert by_hand.history["loss"] == inside[:1]


def test_it_predicts_is_evaluated_and_is_exported_with_them(tmp_path):
    agent, plain, obs = built_with(Categorical), PPO(**TINY), np.ones(4, np.float32)
    action = agent.predict(obs, deterministic=True)[0]
    assert action == 1 - plain.predict(obs, deterministic=True)[0]
    with minirl.using(Categorical):
        inside = minirl.evaluate(agent, episodes=3, seed=0).returns
    assert minirl.evaluate(agent, episodes=3, seed=0).returns == inside
    assert minirl.evaluate(plain, episodes=3, seed=0).returns != inside
    minirl.export(agent, tmp_path / "a.pt2")
    assert torch.export.load(tmp_path / "a.pt2").module()(torch.ones(1, 4))[0].item() == action


def test_a_comparison_sees_a_flipped_sign():
    def flipped(seed):
        with minirl.using(gae):
            return PPO("CartPole-v1", seed=seed)

    makers = {"right": lambda seed: PPO("CartPole-v1", seed=seed), "flipped": flipped}
    scores = minirl.compare(makers, 3_000, 2).scores
    assert min(scores["right"]) > 2 * max(scores["flipped"])


def test_a_command_refuses_it_unless_asked_for_the_librarys_code(tmp_path, capsys):
    built_with(gae).save(tmp_path / "agent.pt")
    assert main(["evaluate", str(tmp_path)]) == 1
    assert "using(gae)" in capsys.readouterr().err
    assert main(["evaluate", str(tmp_path), "--library-code"]) == 0


def test_blocks_that_overlap_in_threads_leave_the_library_as_it_was():
    entered, left = threading.Event(), threading.Event()

    def other():
        with minirl.using(gae):
            entered.set()
            assert left.wait(60)
            return advantages.gae is not GAE

    with ThreadPoolExecutor(1) as pool:
        with minirl.using(gae):
            future = pool.submit(other)
            assert entered.wait(60)
        try:
            with pytest.raises(RuntimeError, match="another thread"):
                PPO(**TINY)
        finally:
            left.set()
        assert future.result()
    assert advantages.gae is GAE


def test_every_method_of_a_swapped_class_is_kept():
    source = (
        inspect.getsource(minirl.agent.Agent)
        + """
    def state_dict(self):
        return super().state_dict() | {"mine": 1}
"""
    )
    exec(source, names := dict(vars(minirl.agent), __name__="__main__"))
    assert built_with(names["Agent"]).state_dict()["mine"] == 1
    assert "mine" not in PPO(**TINY).state_dict()


def test_an_edited_is_image_chooses_the_encoder():
    def is_image(space):
        return False

    pictures, actions = gym.spaces.Box(0, 1, (3, 36, 36)), gym.spaces.Discrete(2)

    def has_a_cnn():
        model = minirl.models.ActorCritic(pictures, actions)
        return any(isinstance(layer, torch.nn.Conv2d) for layer in model.modules())

    assert has_a_cnn()
    with minirl.using(is_image):
        assert not has_a_cnn()
