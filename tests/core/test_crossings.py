"""How often training crosses between the CPU and the device."""

import gymnasium as gym
import numpy as np
import pytest

pytestmark = pytest.mark.gpu
SMALL = {"n_envs": 2, "n_steps": 4, "n_epochs": 1, "net_arch": [4]}
# Name: the env, the settings, and the uploads of an env step.
CASES = {
    "vector": ("Pendulum-v1", {}, 1),
    "choice and mask": ("Taxi-v4", {"action_masks": True}, 2),
    "image and vector": (None, {}, 2),
    "lstm": ("Pendulum-v1", {"memory": "lstm", "seq_len": 4, "squash": True}, 1),
    "attention": ("Pendulum-v1", {"memory": "attention", "seq_len": 4, "kl_coef": 1.0}, 1),
}


def count_all(device):
    import torch

    import minirl
    from minirl import sequences
    from minirl.testing import count_crossings

    def pictures():
        env, image = gym.make("Pendulum-v1"), gym.spaces.Box(0, 255, (6, 6), np.uint8)
        space = gym.spaces.Tuple([image, env.observation_space])
        return gym.wrappers.TransformObservation(env, lambda x: (image.high, x), space)

    def count(agent, n_steps, n_epochs):
        agent.n_steps, agent.batch_size, agent.n_epochs = n_steps, n_steps, n_epochs
        with count_crossings() as acting:
            rollout = agent.collect()
        with count_crossings() as learning:
            agent.update(*rollout)
        return np.array([acting.reads, acting.uploads, learning.reads, learning.uploads])

    found = {}
    for name, (env, settings, _) in CASES.items():
        agent = minirl.PPO(env or pictures, device=device, seed=0, **SMALL, **settings)
        agent.iterate()
        more = count(agent, 8, 2) - count(agent, 4, 1)  # 4 env and 2 gradient steps
        found[name] = (more / [4, 4, 2, 2]).tolist()

    def image_and_loss():
        agent = minirl.PPO(pictures, device=device, seed=0, **SMALL)
        (batch,) = agent.prepare(agent.collect()[0]).epoch()
        image = batch.blocks[0].obs[0]
        return image.is_cpu, image.dtype == torch.uint8, agent.backward(batch)["loss"]

    roomy, home_for = image_and_loss(), sequences.home_for
    sequences.home_for = lambda *_: torch.device("cpu")
    try:
        return found, roomy, image_and_loss()
    finally:
        sequences.home_for = home_for


@pytest.fixture(scope="module")
def counted(on_device):
    return on_device(count_all)


@pytest.mark.parametrize("name", CASES)
def test_a_step_of_either_kind_reads_once(counted, name):
    env_reads, env_uploads, gradient_reads, gradient_uploads = counted[0][name]
    assert (env_reads, env_uploads, gradient_reads) == (1, CASES[name][2], 1)
    assert gradient_uploads <= (5 if name == "lstm" else 3)  # places, and the squashing's constants


def test_images_stay_uint8_on_the_device_or_behind_if_there_is_no_room(counted):
    _, roomy, crowded = counted
    assert (roomy[:2], crowded[:2]) == ((False, True), (True, True))
    assert roomy[2] == pytest.approx(crowded[2], rel=1e-4)
