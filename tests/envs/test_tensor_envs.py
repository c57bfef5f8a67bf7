"""Stand-ins for ManiSkill's and Isaac Lab's envs, after their sources. Neither runs here."""

import sys
import tracemalloc
import warnings

import cloudpickle
import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.spaces import Box, Dict, Discrete
from gymnasium.vector import VectorEnv
from gymnasium.vector.utils import batch_space

import minirl
from minirl import PPO


class IsaacLike(gym.Env):
    """Shows its age, and times out at 5. It writes each step into the same tensors."""

    def __init__(self, n=3, device="cpu", final=False, limit=5):
        self.num_envs, self.device, self.final, self.limit = n, device, final, limit
        self.single_observation_space = Dict(policy=Box(0, 99, (1,)), critic=Box(0, 99, (1,)))
        self.single_action_space = Box(-1, 1, (2,))
        self.observation_space = batch_space(self.single_observation_space, n)
        self.action_space = batch_space(self.single_action_space, n)
        self.age, self.extras = torch.zeros(n, 1, device=device), {}
        self.obs = {"policy": self.age, "critic": self.age}

    def reset(self, *, seed=None, options=None):
        self.age.zero_()
        return self.obs, self.extras

    def advance(self, action):
        assert action.to(self.device) is action and action.dtype == torch.float32
        self.age += 1
        return torch.ones(self.num_envs, device=self.device), self.age[:, 0] >= self.limit

    def step(self, action):
        reward, over = self.advance(action)
        if self.final:
            self.extras["final_obs"] = {key: x.clone() for key, x in self.obs.items()}
        self.extras["log"], self.extras["height"] = {"all": self.age.sum()}, self.age[:, 0] * 2
        self.age *= ~over[:, None]
        return self.obs, reward, torch.zeros_like(over), over, self.extras


class ManiSkillLike(VectorEnv):
    """It declares no mode, and its `unwrapped` is no vector env."""

    def __init__(self, **arguments):
        self.base = IsaacLike(**arguments)
        for name in "num_envs", "single_observation_space", "single_action_space":
            setattr(self, name, getattr(self.base, name))

    unwrapped = property(lambda self: self.base)

    def reset(self, *, seed=None, options=None):
        return self.base.reset()

    def step(self, action):
        base = self.base
        reward, over = base.advance(action)
        info = {"height": base.age[:, 0] * 2}
        if over.any():
            final = {key: x.clone() for key, x in base.obs.items()}
            info = {"final_observation": final, "final_info": info}
            info |= {"_final_observation": over, "_final_info": over}
            base.age *= ~over[:, None]
        return base.obs, reward, torch.zeros_like(over), over, info


def watch(device, kind, **arguments):
    """What an agent records of an env on `device`, and which age its timeouts bootstrap from."""
    env = kind(device=device, **arguments)
    settings = {"n_steps": 11, "normalize_obs": False, "normalize_reward": False, "seed": 0}
    agent = PPO(env, device=device, critic_keys=["critic"], info_keywords=["height"], **settings)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        rollout, episodes = agent.collect()
    ages = np.arange(6.0)[:, None]
    values = agent.predict_value({"policy": ages, "critic": ages})
    agent.update(rollout, episodes)
    return {
        "ages": rollout.obs["policy"][:, 0, 0].tolist(),
        "bootstrap": int(abs(values - rollout.next_values[4, 0]).argmin()),
        "episodes": set(agent.history.episode_returns),
        "height": agent.history["info/height"][-1],
        "warnings": sum("approximation" in str(w.message) for w in caught),
    }


def watch_all(device):
    shapes = (ManiSkillLike, {}), (IsaacLike, {"final": True}), (IsaacLike, {})
    return [watch(device, kind, **arguments) for kind, arguments in shapes]


def check(found):
    exact = {"ages": [0, 1, 2, 3, 4] * 2 + [0], "episodes": {5}, "height": 10}
    exact |= {"bootstrap": 5, "warnings": 0}
    assert found == [exact, exact, exact | {"bootstrap": 4, "warnings": 1}]


def test_each_shape_on_the_cpu():
    check(watch_all("cpu"))


@pytest.fixture(scope="module")
def from_the_device(on_device):
    """The results for both tests of a device, since each simulated one costs a new process."""
    cloudpickle.register_pickle_by_value(sys.modules[__name__])
    return on_device(lambda device: (watch_all(device), predicts_alike(device)))


@pytest.mark.gpu
def test_each_shape_on_a_device(from_the_device):
    check(from_the_device[0])


def test_it_is_evaluated_loaded_reached_and_examined(tmp_path):
    env = IsaacLike(final=True)
    PPO(gym.wrappers.OrderEnforcing(env), n_steps=4).learn(12, progress_bar=False).save(
        tmp_path / "a"
    )
    agent = minirl.load(tmp_path / "a", env=env)
    agent.envs.set_attr("limit", 7)
    assert agent.n_envs == 3 and minirl.evaluate(agent, env, 4).returns == [7] * 4
    for each in env, ManiSkillLike():
        assert "rewards" in (report := minirl.doctor(each)).passed, report


def test_spaces_that_are_only_batched_are_taken_apart():
    env = IsaacLike(final=True)
    expected = env.single_observation_space, env.single_action_space
    del env.single_observation_space, env.single_action_space
    agent = PPO(env, n_steps=6).learn(1, progress_bar=False)
    assert (agent.observation_space, agent.action_space) == expected


def test_a_batch_that_never_resets_or_comes_from_a_function_is_refused():
    class NeverResets(IsaacLike):
        def step(self, action):
            reward, over = self.advance(action)
            return self.obs, reward, torch.zeros_like(over), over, {"final_obs": self.obs}

    with pytest.raises(ValueError, match="does not reset itself"):
        PPO(NeverResets()).collect()
    assert len(PPO(IsaacLike(final=True, limit=1), n_steps=3).collect()[1]) == 9
    with pytest.raises(ValueError, match="make it yourself"):
        PPO(IsaacLike)


class Masked(IsaacLike):
    def __init__(self, n):
        super().__init__(n, limit=99)
        self.single_action_space = Discrete(3)
        self.action_space = batch_space(self.single_action_space, n)
        self.extras["action_mask"] = torch.tensor([False, True, False]).expand(n, 3)

    def advance(self, action):
        assert (action == 1).all()
        return super().advance(action.float())


def test_python_does_no_more_for_ten_times_the_envs_and_memory_grows_in_step():
    def cost(n):
        agent, lines = PPO(Masked(n), n_steps=4, action_masks=True, net_arch=[4]), []
        agent.collect()
        tracemalloc.start()
        agent.collect()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()

        def trace(frame, event, argument):
            lines.append(None)
            return trace

        before = sys.gettrace()
        sys.settrace(trace)
        agent.collect()
        sys.settrace(before)
        return len(lines), peak

    (few, small), (many, large) = cost(400), cost(4000)
    assert many < few + 100 and 4 * small < large < 11 * small


class Percent(gym.Wrapper):
    """Takes actions in per cent, and shows the policy's part alone."""

    def __init__(self, env, singles):
        super().__init__(env)
        self.action_space, self.observation_space = Box(-100, 100, (3, 2)), Box(0, 99, (3, 1))
        if singles:
            self.single_action_space = Box(-100, 100, (2,))
            self.single_observation_space = Box(0, 99, (1,))

    def reset(self, **given):
        return self.env.reset(**given)[0]["policy"], {}

    def step(self, action):
        obs, *rest = self.env.step(action / 100)
        return obs["policy"], *rest


@pytest.mark.parametrize("singles", [False, True])
def test_a_wrappers_spaces_win_over_those_of_the_batch_inside(singles):
    agent = PPO(gym.Wrapper(Percent(IsaacLike(), singles)), n_steps=4, seed=0)
    assert agent.action_space == Box(-100, 100, (2,))
    assert agent.observation_space == Box(0, 99, (1,))
    assert abs(agent.collect()[0].samples).max() > 50


def test_a_slip_in_the_first_step_is_reported_as_itself():
    class Slip(IsaacLike):
        def step(self, action):
            return action.clamp(-1, 1) * self.typo

    with pytest.raises(AttributeError, match="typo"):
        PPO(Slip()).collect()


def predicts_alike(device):
    agent, x = PPO(IsaacLike(device=device), device=device, seed=0), torch.arange(3.0)[:, None]
    forms = x.numpy(), x.to(device), x.bfloat16(), x.clone().requires_grad_()
    return [agent.predict_value({"policy": form, "critic": form}).tolist() for form in forms]


@pytest.mark.gpu
def test_predict_takes_an_envs_own_tensors(from_the_device):
    first, *others = from_the_device[1]
    assert others == [first] * 3


@pytest.mark.parametrize("mended_by_arrays", [False, True])
def test_a_first_step_that_raises_is_taken_once_and_its_error_is_kept(mended_by_arrays):
    given = []

    class Fragile(gym.vector.VectorWrapper):
        def reset(self, **options):
            return torch.tensor(self.env.reset(**options)[0]), {}

        def step(self, actions):
            given.append(type(actions))
            if mended_by_arrays and isinstance(actions, np.ndarray):
                return self.env.step(actions)
            raise OSError(f"the solver failed in call {len(given)}")

    with pytest.raises(OSError, match="the solver failed in call 1"):
        minirl.PPO(Fragile(gym.make_vec("CartPole-v1", 2))).iterate()
    assert given == [torch.Tensor]
