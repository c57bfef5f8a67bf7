"""Training, evaluation, copies and checkpoints all get the env that the user meant."""

import os
import pickle
import subprocess
import sys
from collections import defaultdict
from functools import partial

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium import wrappers
from gymnasium.spaces import Box, Dict, Discrete
from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv, VectorWrapper

import minirl
from minirl import PG, PPO, evaluate
from minirl.envs._checks import Spaces
from tests.envs.test_tensor_envs import IsaacLike
from tests.helpers import exactly, learn, linux_only, weights

pytestmark = pytest.mark.filterwarnings("ignore:every env played the same")
SMALL = {"n_steps": 4, "n_epochs": 1, "seed": 0}


class Pays(gym.Env):
    observation_space, action_space = Discrete(1), Discrete(2)

    def __init__(self, pay=1, config=None):
        self.pay = pay if config is None else config.pop("pay", 1)

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 0, np.sum(self.pay), True, False, {"pid": os.getpid()}


gym.register("RecipePays-v0", Pays)


def paid(agent):
    with agent:
        return agent.collect()[0].rewards[0].tolist()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "agent.pt"


@pytest.mark.parametrize("env", ["RecipePays-v0", Pays])
@pytest.mark.parametrize("vector", ["sync", "async"])
def test_each_env_has_its_own_copy_of_the_arguments_as_they_were(env, vector, path):
    kwargs = {"config": {"pay": 5}}
    agent = PPO(env, env_kwargs=kwargs, n_envs=2, vector=vector, **SMALL)
    assert kwargs["config"].pop("pay") == 5
    assert paid(agent) == paid(agent) == [5, 5]
    assert evaluate(agent, episodes=2).mean == evaluate(agent, env, 2).mean == 5
    agent.save(path)
    assert paid(minirl.load(path, env)) == [5, 5]
    assert evaluate(minirl.load(path), env, 2).mean == 5
    assert evaluate(agent, env, 2, env_kwargs={}).mean == 1


def test_arrays_are_copied_containers_keep_their_type_and_the_rest_is_shared():
    frozen, thing = np.ones(2), object()
    frozen.flags.writeable = False
    given = defaultdict(list, array=np.ones(2), frozen=frozen, thing=thing)
    a, b = PPO(Pays, env_kwargs={"pay": given}, n_envs=2).envs.get_attr("pay")
    assert type(a) is defaultdict and not np.shares_memory(a["array"], b["array"])
    assert a["frozen"] is frozen and a["thing"] is thing


def test_evaluate_uses_the_vector_mode():
    pids = {i["pid"] for i in evaluate(PPO(Pays, vector="async", n_envs=2), episodes=3).infos}
    assert len(pids) == 2 and os.getpid() not in pids


@pytest.mark.parametrize(
    "value, each, vector",
    [
        (2.0, [2, 2], "sync"),
        ([2, 3], [2, 3], "sync"),
        (np.float32([1, 1]), [2, 2], "sync"),
        (np.float32([1, 1]), [2, 2], "async"),
        ([np.ones(2), 3], [2, 3], "sync"),
        ([np.ones(2), 3], [2, 3], "async"),
    ],
)
def test_a_value_that_was_set_reaches_evaluation_copies_and_checkpoints(value, each, vector, path):
    with PPO("RecipePays-v0", n_envs=2, vector=vector, **SMALL) as agent:
        agent.envs.set_attr("pay", value)
    assert evaluate(agent, episodes=3).returns == [*each, each[0]]
    assert paid(pickle.loads(pickle.dumps(agent))) == each
    agent.save(path)
    minirl.load(path).save(path)
    assert paid(minirl.load(path)) == paid(minirl.load(path, reset_num_timesteps=True)) == each
    assert paid(minirl.load(path, n_envs=4)) == each * 2
    assert paid(minirl.load(path, Pays())) == each[:1]
    assert paid(minirl.load(path, SyncVectorEnv([Pays] * 2))) == each
    assert paid(minirl.load(path, env_kwargs={"pay": 9})) == [9, 9]
    assert evaluate(agent, episodes=1, env_kwargs={"pay": 9}).mean == 9


def test_a_value_that_was_set_in_an_env_object_is_saved(path):
    agent = PPO(gym.make("Pendulum-v1"), **SMALL)
    agent.envs.set_attr("g", 2.0)
    agent.save(path)
    for env in gym.make("Pendulum-v1"), "Pendulum-v1":
        assert set(learn(minirl.load(path, env), 1).envs.get_attr("g")) == {2}


def test_another_env_is_taken_as_it_comes():
    agent = PPO(make := lambda: Pays(), n_envs=2)
    agent.envs.set_attr("pay", 2)
    envs = make, lambda: Pays(7), Pays(7)
    assert [evaluate(agent, env, 1).mean for env in envs] == [2, 7, 7]


def test_a_closure_or_partial_of_the_same_name_is_another_env(path):
    def maker(pay):
        def make():
            return Pays(pay)

        return make

    for make in maker, lambda pay: partial(Pays, pay=pay):
        agent = PPO(make(1), n_envs=2, **SMALL)
        agent.envs.set_attr("pay", 2)
        assert evaluate(agent, make(7), 1).mean == 7 and evaluate(agent, agent.env, 1).mean == 2
    agent.save(path)
    assert paid(minirl.load(path, partial(Pays, pay=7))) == [7, 7]


def test_a_partial_whose_dict_is_emptied_is_refused():
    with pytest.raises(ValueError, match="took keys out of the partial's config="):
        PPO(partial(Pays, config={"pay": 5}))


@pytest.mark.parametrize("episodes", [2, 10, 20])
def test_values_for_each_env_are_evaluated_evenly(episodes):
    agent = PPO(Pays)
    agent.envs.set_attr("pay", [0] * 8 + [1] * 8)
    assert evaluate(agent, episodes=episodes).mean == 0.5


def test_a_value_that_a_file_cannot_hold_must_be_set_again(path):
    agent = PPO("RecipePays-v0", n_envs=2, **SMALL)
    agent.envs.set_attr("pay", range(3))
    agent.save(path)
    minirl.load(path).save(path)
    agent = minirl.load(path)
    for use in paid, evaluate, minirl.play:
        with pytest.raises(ValueError, match=r"\['pay'\] set to values that a file cannot hold"):
            use(agent)
    agent.envs.set_attr("pay", range(3))
    assert paid(agent) == [3, 3]


@pytest.mark.parametrize("value", [[1, 2, 3], 2, 0.5, np.float64([[1], [2], [3]])])
def test_a_tensor_that_is_set_stays_a_tensor(value, path):
    envs = IsaacLike(), IsaacLike()
    for env in envs:
        env.mass = torch.ones(3, 1)
    agent = PPO(envs[0])
    agent.envs.set_attr("mass", value)
    agent.save(path)
    minirl.load(path, envs[1])
    for env in envs:
        exactly(env.mass, torch.ones(3, 1) * torch.tensor(value).float().view(-1, 1))
    with pytest.raises(ValueError, match=r"mass has shape \(3, 1\), got \(2,\)"):
        agent.envs.set_attr("mass", [1, 2])


@pytest.mark.parametrize("form", [list, torch.tensor])
def test_a_batchs_values_go_round_a_batch_of_another_size(form, path):
    small, large = IsaacLike(2), IsaacLike(3)
    small.mass, large.mass = torch.ones(2), torch.ones(3)
    (agent := PPO(small)).envs.set_attr("mass", form([4.0, 5.0]))
    agent.save(path)
    minirl.load(path, large)
    assert large.mass.tolist() == [4, 5, 4]


class Configured(Pays):
    """Builds its action space anew in each reset, as highway-env does."""

    def __init__(self):
        super().__init__()
        self.options = 5
        self.reset()
        self.options = 9

    def reset(self, *, seed=None, options=None):
        self.action_space = Discrete(self.options)
        return 0, {}


@pytest.mark.parametrize(
    "make",
    [
        lambda: PPO(Configured, n_envs=2),
        lambda: PPO(Configured, n_envs=2, vector="async"),
        lambda: PPO(gym.Wrapper(Configured())),
        lambda: PPO(VectorWrapper(SyncVectorEnv([Configured]))),
        lambda: PPO(AsyncVectorEnv([Configured])),
    ],
)
def test_spaces_that_change_in_reset_are_refused(make):
    agent = make()
    for _ in range(2):
        with pytest.raises(ValueError, match=r"changed in reset.*Discrete\(5\).*Discrete\(9\)"):
            agent.collect()
    if not callable(agent.env):
        agent.env.close()


def test_spaces_that_are_built_anew_but_equal_are_fine():
    (env := Configured()).reset()
    assert learn(PPO(env, **SMALL), 1).action_space == Discrete(9)


def test_a_vector_env_of_one_env_several_times_is_refused():
    env = gym.make("CartPole-v1")
    for envs in SyncVectorEnv([lambda: env] * 4), SyncVectorEnv([lambda: gym.Wrapper(env)] * 2):
        with pytest.raises(ValueError, match="same env more than once"):
            PPO(VectorWrapper(envs))
        with pytest.raises(ValueError, match="same env more than once"):
            evaluate(lambda obs: 0, envs)


@pytest.mark.parametrize("name", ["NormalizeObservation", "NormalizeReward"])
def test_wrappers_that_normalise_are_refused(name):
    def make():
        return gym.Wrapper(getattr(wrappers, name)(gym.make("CartPole-v1")))

    outside = getattr(wrappers.vector, name)(gym.make_vec("CartPole-v1", 2))
    for env in make, make(), SyncVectorEnv([make]), outside:
        for use in PPO, lambda env: evaluate(PPO("CartPole-v1"), env):
            with pytest.raises(ValueError, match="minirl normalises .* by itself, and saves"):
                use(env)


def test_frozen_statistics_of_observations_may_stay():
    env = wrappers.NormalizeObservation(gym.make("CartPole-v1"))
    env.update_running_mean = False
    assert evaluate(lambda obs: 0, env, 2, seed=0) == evaluate(
        lambda obs: 0, "CartPole-v1", 2, seed=0
    )


@pytest.mark.parametrize("algorithm", [PPO, PG])
def test_a_part_called_critic_is_hidden_from_the_actor(algorithm, path):
    def sees_it(agent):
        # One at a time: some BLAS libraries round equal rows of a batch differently.
        dists = [agent.predict_distribution({"policy": [1], "critic": [x]})[0] for x in (0, 50)]
        return not torch.equal(*(dist.mode() for dist in dists))

    agent = learn(algorithm(IsaacLike(final=True), n_steps=4, seed=0), 1)
    agent.save(path)
    assert (
        agent.critic_keys == ("critic",) and not sees_it(agent) and not sees_it(minirl.load(path))
    )
    algorithm(IsaacLike(), critic_keys=[], seed=0).save(path)
    assert sees_it(minirl.load(path))
    space = Dict(actor=Discrete(2), critic=Discrete(2))
    assert algorithm(Spaces(space, Discrete(2))).critic_keys == ()


class Dial(Pays):
    def __init__(self, low, high):
        self.action_space = Box(low, high)

    def step(self, action):
        return 0, -abs(action[0] - 1), True, False, {}


def dial(low, high, **settings):
    return PPO(Dial, env_kwargs={"low": low, "high": high}, **SMALL, **settings)


def test_the_largest_float_on_one_side_learns_as_infinity():
    largest, endless = dial(0, float(np.finfo(np.float32).max)), dial(0, np.inf)
    exactly(weights(learn(largest, 128)), weights(learn(endless, 128)))


@pytest.mark.parametrize("low, high", [(-1e6, 1e6), (-1e5, 3e5)])
def test_bounds_that_mean_no_limit_learn_as_infinite_ones(low, high):
    endless = dial(-np.inf, np.inf)
    exactly(weights(learn(dial(low, high), 128)), weights(learn(endless, 128)))
    with pytest.raises(ValueError, match="too wide"):
        learn(dial(low, high, squash=True))


@pytest.mark.parametrize("low, high", [(0, 1e6), (1e6, 2e6)])
def test_bounds_that_say_where_the_actions_lie_are_kept(low, high):
    with pytest.warns(UserWarning, match="so wide that small actions"):
        action = dial(low, high).predict(0, deterministic=True)[0]
    assert action == pytest.approx((low + high) / 2, 0.05)


UNGUARDED = """
import multiprocessing.context as c, multiprocessing, minirl
c._default_context._default_context = c._concrete_contexts["forkserver"]  # as in Python 3.14
minirl.PPO("CartPole-v1", vector="async", n_envs=2, n_steps=4).learn(8).close()
assert multiprocessing.get_start_method(allow_none=True) is None
"""


@linux_only
def test_a_script_with_a_progress_bar_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED)
    subprocess.run([sys.executable, tmp_path / "script.py"], check=True, timeout=120)
