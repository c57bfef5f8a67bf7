"""A checkpoint loses nothing, runs nothing, and says what is wrong when it cannot be loaded."""

import json
import os
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium import spaces
from gymnasium.envs.classic_control import CartPoleEnv
from torch import nn

import minirl
from minirl import A2C, PG, PPO
from minirl._agent import files as archive
from minirl._agent.files import write_whole
from minirl.envs._checks import Spaces
from minirl.tools import CheckpointError
from tests.helpers import ROOT, exactly, learn

DATA = ROOT / "tests/data"
SMALL = dict(seed=0, n_envs=2, n_steps=16, net_arch=[8])


def assert_same(a, b):
    exactly(a.policy.state_dict(), b.policy.state_dict())
    exactly(a.optim.state_dict()["state"], b.optim.state_dict()["state"])
    assert a.history.csv_rows() == b.history.csv_rows()
    assert a.history.episode_returns == b.history.episode_returns
    assert (a.settings, a.return_moments) == (b.settings, b.return_moments)


def rewrite(path, **changes):
    archive.write(path, archive.read(path) | changes)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "agent.pt"


@pytest.fixture
def saved(path):
    agent = learn(PPO("CartPole-v1", **SMALL))
    agent.save(path)
    return agent


class Net(nn.Module):
    def __init__(self, observation_space, action_space, width=8):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(4, width), nn.Tanh(), nn.Linear(width, 3))

    def forward(self, obs, state):
        out = self.layers(obs)
        return out[..., :2], out[..., 2], state


@dataclass(kw_only=True, eq=False, repr=False)
class Mine(A2C):
    bonus: float = 0.0
    extra = 0

    def state_dict(self):
        return super().state_dict() | {"extra": self.extra}

    def load_state_dict(self, state):
        super().load_state_dict(state)
        self.extra = state["extra"]


@pytest.mark.parametrize(
    "cls, env, settings",
    [
        (PPO, "Pendulum-v1", dict(memory="lstm", kl_coef=0.2, clip_range=[(0, 0.3), (200, 0.1)])),
        (A2C, "CartPole-v1", dict(optimizer="rmsprop", learning_rate=[(0, 1e-2), (200, 0)])),
        (PG, "minirl/RepeatAfterMe-v0", dict(memory="gru", env_kwargs={"delay": 2})),
    ],
)
def test_two_resumes_equal_each_other_and_the_agent_that_went_on(path, cls, env, settings):
    agent = learn(cls(env, **SMALL, **settings))
    agent.save(path)
    agent.close()  # fresh episodes, as after loading
    learn(agent)
    for loaded in minirl.load(path), cls.load(path):
        assert type(loaded) is cls and loaded.env_kwargs == agent.env_kwargs
        assert_same(learn(loaded), agent)


def test_saving_and_loading_inside_a_callback_does_not_change_the_run(path):
    def meddle(agent):
        agent.save(path)
        learn(minirl.load(path), 1)

    runs = [learn(PPO("CartPole-v1", memory="gru", **SMALL), 96, c) for c in (None, meddle)]
    assert_same(*runs)


def test_nested_spaces_predict_the_same_without_an_env(path):
    sees = spaces.Dict([("z", spaces.Box(0, 255, (9, 9), np.uint8)), ("a", spaces.Discrete(3))])
    acts = spaces.Tuple([spaces.Box(-1, 3, (2,)), spaces.MultiDiscrete([2, 3], start=[5, -1])])
    agent, obs = PPO(Spaces(sees, acts), **SMALL), sees.sample()
    agent.save(path)
    exactly(*(a.predict(obs, deterministic=True)[0] for a in (agent, minirl.load(path))))


def test_the_file_is_at_exactly_that_path_and_is_plain_data(saved, tmp_path):
    saved.save(str(target := tmp_path / "new folder" / "é" / "agent"))
    assert os.listdir(target.parent) == ["agent"]
    assert torch.load(target, weights_only=True)["version"] == 2


def test_settings_given_win(saved, path):
    loaded = minirl.load(path, gamma=0.5, n_envs=4, net_arch=[8], optimizer="sgd")
    assert (loaded.gamma, learn(loaded, 1).num_timesteps) == (0.5, 128)
    returns = [learn(minirl.load(path, seed=s)).history["loss"][-1] for s in (0, 1)]
    assert returns[0] == learn(minirl.load(path)).history["loss"][-1] != returns[1]
    with pytest.raises(TypeError, match="Did you mean 'learning_rate'"):
        minirl.load(path, lr=0.1)


@pytest.mark.parametrize(
    "change", [{"net_arch": [9]}, {"activation": "silu"}, {"normalize_obs": False}]
)
def test_the_architecture_cannot_change(saved, path, change):
    with pytest.raises(CheckpointError, match=f"made with {next(iter(change))}="):
        minirl.load(path, **change)


def test_fine_tuning_keeps_only_weights_and_normalisers(saved, path):
    fresh = minirl.load(path, reset_num_timesteps=True)
    exactly(fresh.policy.state_dict(), saved.policy.state_dict())
    assert fresh.return_moments == saved.return_moments
    assert (fresh.num_timesteps, fresh.history["timesteps"], fresh.optim.state) == (0, [], {})


def test_a_given_env_sets_n_envs_and_must_fit(saved, path):
    assert learn(minirl.load(path, gym.make("CartPole-v1")), 1).n_envs == 1
    assert learn(minirl.load(path, gym.make_vec("CartPole-v1", 3)), 1).n_envs == 3
    with pytest.raises(ValueError, match="the agent observes"):
        minirl.load(path, "MountainCar-v0")


def test_predict_needs_no_env_even_if_the_stored_one_is_broken(saved, path, monkeypatch):
    def broken():
        raise RuntimeError("no licence for the simulator")

    monkeypatch.setitem(
        gym.registry, "Broken-v0", gym.envs.registration.EnvSpec("Broken-v0", broken)
    )
    rewrite(path, env="Broken-v0")
    loaded = minirl.load(path)
    assert loaded.predict_value(np.ones(4)) == saved.predict_value(np.ones(4))
    with pytest.raises(Exception, match="no licence"):
        learn(loaded)


@pytest.mark.parametrize(
    "changes, words",
    [
        ({"env": None}, "a file cannot hold"),
        ({"env": "Gone-v0"}, "not registered"),
        ({"env": "tabnanny:CartPole-v1"}, "imports nothing"),
        ({"env_kwargs": None}, "not plain data"),
        ({"env": "Acrobot-v1"}, "the agent observes"),
    ],
)
def test_an_agent_without_its_env_says_so_on_learn(saved, path, changes, words):
    rewrite(path, **changes)
    loaded = minirl.load(path)
    with pytest.raises(ValueError, match=words):
        learn(loaded)
    assert loaded.num_timesteps == 64 and "tabnanny" not in sys.modules


def test_a_custom_model_must_be_passed_and_must_fit(path):
    agent = learn(A2C("CartPole-v1", model=Net, seed=0))
    agent.save(path)
    rewrite(path, settings=agent.settings | {"activation": "silu"})  # an earlier default
    assert_same(minirl.load(path, model=Net), agent)
    with pytest.raises(CheckpointError, match="model=Net.*Pass model= to load"):
        minirl.load(path)
    with pytest.raises(CheckpointError, match="do not fit this model.*size mismatch"):
        minirl.load(path, model=partial(Net, width=9))


def test_a_subclass_loads_through_its_own_class(path):
    agent = Mine("CartPole-v1", bonus=0.5)
    agent.extra = 7
    agent.save(path)
    loaded = Mine.load(path)
    assert (loaded.bonus, loaded.extra) == (0.5, 7)
    assert type(A2C.load(path)) is A2C
    for load in minirl.load, PPO.load:
        with pytest.raises(CheckpointError, match=r"Mine\.load"):
            load(path)
    agent.extra = np.zeros(2)
    with pytest.raises(TypeError, match=r"cannot save state\['extra'\]"):
        agent.save(path)
    assert Mine.load(path).extra == 7


class Pole(CartPoleEnv):
    def __init__(self, hold=1.0):
        super().__init__()
        self.hold = hold


def make_pole(hold=1.0):
    return Pole(hold)


@pytest.mark.parametrize("env", [Pole, make_pole, lambda hold=1.0: Pole(hold)])
def test_env_kwargs_come_back_for_a_class_or_a_function(path, env):
    PPO(env, env_kwargs={"hold": 3.0}, **SMALL).save(path)
    minirl.load(path).save(path)  # by way of a machine that lacks the env
    assert minirl.load(path, env).supply.make().hold == 3
    assert minirl.load(path, env, env_kwargs={"hold": 5}).supply.make().hold == 5


@pytest.mark.parametrize(
    "hold, env",
    [(3.0, make_pole), (3.0, lambda: Pole())],
)
def test_env_kwargs_that_are_left_behind_are_mentioned(path, hold, env):
    PPO(lambda hold: Pole(hold), env_kwargs={"hold": hold}, **SMALL).save(path)
    with pytest.warns(UserWarning, match="which this env does not get") as caught:
        assert minirl.load(path, env).supply.make().hold == 1
    assert caught[0].filename == __file__
    minirl.load(path, env, env_kwargs={})  # without a warning


def test_the_saved_env_kwargs_are_those_that_the_envs_got(path):
    kwargs = {"g": 2}
    agent = PPO("Pendulum-v1", env_kwargs=kwargs, **SMALL)
    kwargs["g"] = 20  # for the next agent of a sweep
    assert agent.env_kwargs == {"g": 2}
    agent.env_kwargs["g"] = 30
    agent.save(path)
    assert minirl.load(path).supply.make().unwrapped.g == 2


@pytest.mark.filterwarnings("ignore:.*Using the latest versioned environment")
def test_env_kwargs_follow_an_id_without_its_version_and_not_another_id(path):
    for saved, given in ("Pendulum-v1", "Pendulum"), ("Pendulum", "Pendulum-v1"):
        PPO(saved, env_kwargs={"g": 2}, **SMALL).save(path)
        assert minirl.load(path, given).supply.make().unwrapped.g == 2
    PPO(Pole, env_kwargs={"hold": 3.0}, **SMALL).save(path)
    with pytest.warns(UserWarning, match="which this env does not get"):
        minirl.load(path, "CartPole-v1")


def test_env_kwargs_that_a_file_could_not_hold_must_be_given_again(path):
    PPO(Pole, env_kwargs={"hold": np.ones(2)}, **SMALL).save(path)
    minirl.load(path).save(path)
    with pytest.raises(ValueError, match="Pass env_kwargs= again"):
        minirl.load(path, Pole)
    assert minirl.load(path, Pole, env_kwargs={"hold": 2}).supply.make().hold == 2
    assert minirl.load(path, Pole, env_kwargs={}).supply.make().hold == 1


def test_a_partial_keeps_the_arguments_that_it_fixes(path):
    PPO(partial(Pole), env_kwargs={"hold": 3.0}, **SMALL).save(path)
    assert minirl.load(path, partial(Pole)).supply.make().hold == 3
    with pytest.warns(UserWarning, match="which this env does not get"):
        assert minirl.load(path, partial(Pole, hold=5)).supply.make().hold == 5


def test_a_compiled_model_loads_with_or_without_compile(path):
    def compiled(*spaces):
        return torch.compile(Net(*spaces), backend="eager")

    for saved_as, loaded_as in (compiled, Net), (Net, compiled), (compiled, compiled):
        agent = A2C("CartPole-v1", model=saved_as, seed=0)
        agent.save(path)
        exactly(minirl.load(path, model=loaded_as, seed=1).parameters, agent.parameters)
    agent = A2C("CartPole-v1", seed=0)
    agent.policy.model = torch.compile(agent.policy.model, backend="eager")
    agent.save(path)
    assert any("_orig_mod" in name for name in archive.read(path)["state"]["policy"])
    exactly(minirl.load(path, seed=1).parameters, agent.parameters)


def each_without_one_key(data):
    for key, value in data.items() if isinstance(data, dict) else ():
        yield {k: v for k, v in data.items() if k != key}
        yield from (data | {key: less} for less in each_without_one_key(value))


def test_a_file_that_lacks_any_one_key_is_refused(path):
    learn(PPO(Pole, env_kwargs={"hold": 3}, **SMALL | {"net_arch": []}), 1).save(path)
    damaged = [d for d in each_without_one_key(torch.load(path)) if "keys" in d]
    assert len(damaged) == len(torch.load(path)["keys"]) > 50
    for data in damaged:
        torch.save(data, path)
        with pytest.raises(CheckpointError, match=path.name):
            minirl.load(path)


@pytest.mark.parametrize(
    "key", ["policy", "optimizer", "num_timesteps", "return_moments", "random"]
)
def test_a_file_with_no_list_of_keys_needs_its_state_too(path, key):
    data = torch.load(DATA / "version-1.pt")
    del data["state"][key]
    torch.save(data, path)
    with pytest.raises(CheckpointError, match=f"{path.name}.*has no 'state/{key}"):
        minirl.load(path)


def test_no_flipped_bit_in_a_zip_record_changes_what_is_read(path):
    archive.write(path, archive.contents(PG("CartPole-v1", **SMALL | {"net_arch": []})))
    whole, expected = path.read_bytes(), archive.read(path)["state"]["policy"]
    name = b"archive/data/1"
    local, central = whole.index(name), whole.rindex(name + b"PK")
    refused = set()
    for at in [*range(local - 30, local), *range(central - 46, central), *range(-22, 0)]:
        for bit in 0x01, 0x10:
            raw = bytearray(whole)
            raw[at] ^= bit
            path.write_bytes(raw)
            try:
                exactly(archive.read(path)["state"]["policy"], expected)
            except CheckpointError:
                refused.add((at, bit))
    assert (central - 8, 0x10) in refused  # the mark of a folder


@pytest.mark.parametrize(
    "key, change",
    [
        ("settings", {"from_the_future": 1}),
        ("settings", {"memory": "holographic"}),
        ("state", {"policy": None}),
        ("state", {"return_moments": None}),
        ("history", {"episode_returns": "text"}),
        ("spaces", [{"kind": "Graph"}] * 2),
    ],
)
def test_what_this_release_cannot_understand_is_refused(saved, path, key, change):
    stored = archive.read(path)[key]
    rewrite(path, **{key: stored | change if isinstance(change, dict) else change})
    with pytest.raises(CheckpointError, match=f"{path.name}.*later minirl"):
        minirl.load(path)


def test_a_setting_that_a_subclass_has_lost_is_mentioned(path):
    Mine("CartPole-v1").save(path)
    rewrite(path, settings=archive.read(path)["settings"] | {"malus": 1})
    with pytest.warns(UserWarning, match="Mine has no setting 'malus'"):
        Mine.load(path)


def test_a_file_that_would_run_code_is_refused(path, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"format": "minirl", "version": 1, "state": MakesAFolder()}, path)
    with pytest.raises(CheckpointError, match="not a minirl checkpoint"):
        minirl.load(path)
    assert not (tmp_path / "ran").exists()


def test_cut_foreign_and_newer_files_are_named_as_such(saved, path):
    whole = path.read_bytes()
    rewrite(path, algorithm="evaluate")
    with pytest.raises(CheckpointError, match="its algorithm is 'evaluate'"):
        minirl.load(path)
    rewrite(path, version=3)
    with pytest.raises(CheckpointError, match="Upgrade minirl"):
        minirl.load(path)
    for size in 0, 1, 10, len(whole) // 2, len(whole) - 1:
        path.write_bytes(whole[:size])
        with pytest.raises(CheckpointError, match="cut short"):
            minirl.load(path)
    torch.save(saved.policy.state_dict(), path)
    with zipfile.ZipFile(other := path.with_suffix(".zip"), "w") as file:
        file.writestr("data", "{}")
    for foreign in path, other:
        with pytest.raises(CheckpointError, match="not a minirl checkpoint"):
            minirl.load(foreign)
    with pytest.raises(OSError, match="Did you mean .*agent.pt"):
        minirl.load(path.parent)


@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file_and_no_other(saved, path, monkeypatch, error):
    def fail(_):
        raise error

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(error)):
        learn(saved).save(path)
    assert minirl.load(path).num_timesteps == 64 and os.listdir(path.parent) == [path.name]


def test_writers_to_one_path_take_turns(path):
    def write_and_look(byte):
        write_whole(path, bytes([byte]) * 200_000)
        seen = path.read_bytes()
        return len(seen), len(set(seen))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write_and_look, range(24))) == {(200_000, 1)}
    assert os.listdir(path.parent) == [path.name]


def test_saving_through_a_link_keeps_the_link(saved, path):
    (link := path.with_name("latest.pt")).symlink_to(path)
    learn(saved).save(link)
    assert link.is_symlink() and minirl.load(path).num_timesteps == 128


def test_only_rank_0_writes(saved, tmp_path):
    saved.peers.rank = 1
    saved.save(tmp_path / "other.pt")
    assert not (tmp_path / "other.pt").exists()


def test_a3c_loads_by_name_and_workers_are_not_restored(path):
    minirl.A3C("CartPole-v1", workers=2, **SMALL).save(path)
    loaded = minirl.load(path)
    assert (type(loaded), loaded.workers, learn(loaded).num_timesteps) == (minirl.A3C, 0, 64)
    assert minirl.load(path, workers=2).workers == 2


def test_a_version_1_file_still_acts_and_learns_as_it_did():
    """Never write these two files again: they stand for the files that users already have."""
    agent = minirl.load(DATA / "version-1.pt")
    recorded, state = json.loads((DATA / "version-1.json").read_text()), None
    for step in recorded["steps"]:
        assert agent.predict_value(step["obs"], state) == pytest.approx(step["value"], abs=1e-3)
        action, state = agent.predict(step["obs"], state, deterministic=True)
        assert action.tolist() == pytest.approx(step["action"], abs=1e-4)
    assert agent.history.episode_returns == recorded["episode_returns"]

    before = [p.clone() for p in agent.parameters]
    assert learn(agent, 1).history["timesteps"] == [256, 512, 768, 1024, 1280]
    assert agent.history["learning_rate"][-1] == pytest.approx(0.005)  # half of the way down
    assert {float(s["step"]) for s in agent.optim.state.values()} == {5 * 2}
    assert agent.return_moments.n == agent.policy.normalizer.parts[0].moments.n == 1280
    moved = [float((p - old).detach().abs().max()) for p, old in zip(agent.parameters, before)]
    assert 0 < min(moved) and max(moved) < 0.05


def test_a_subclass_may_save_no_optimiser(tmp_path):
    class Slim(PPO):
        def state_dict(self):
            return {key: x for key, x in super().state_dict().items() if key != "optimizer"}

        def load_state_dict(self, state):
            super().load_state_dict({"optimizer": {"state": {}}} | state)

    agent = learn(Slim("CartPole-v1", **SMALL))
    agent.save(tmp_path / "a.pt")
    for cls in Slim, PPO:
        torch.testing.assert_close(cls.load(tmp_path / "a.pt").parameters, agent.parameters)
