"""A user's own VectorEnv: its autoreset mode, its infos, and every check that single envs get."""

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.spaces import Box, Dict, Discrete, Tuple
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv, VectorWrapper
from gymnasium.wrappers.vector import DictInfoToList, TransformReward

import minirl
from minirl import PPO
from minirl.stepping import Stepper

NEXT, SAME, DISABLED = AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP, AutoresetMode.DISABLED


def objects(values):
    array = np.empty(len(values), dtype=object)
    for i, value in enumerate(values):
        array[i] = value
    return array


def old_gymnasium(obs, info, done):
    return {
        "final_observation": objects([o if d else None for o, d in zip(obs, done)]),
        "final_info": objects([{"t": t} if d else None for t, d in zip(info["t"], done)]),
        "_final_observation": done,
        "_final_info": done,
    }


def maniskill(obs, info, done):
    return {
        "final_observation": torch.tensor(obs),
        "final_info": {"t": torch.tensor(info["t"]), "reconfigure": False},
        "_final_observation": torch.tensor(done),
        "_final_info": torch.tensor(done),
    }


def ale(obs, info, done):
    return {"final_obs": obs}


def silent(obs, info, done):
    return {}


class Clocks(VectorEnv):
    """Two envs that count, pay 1, and are cut at 5 and 3. Infos have no flags, and are reused."""

    num_envs = 2
    single_observation_space, single_action_space = Box(0, 9, (1,)), Discrete(2)

    def __init__(self, mode=NEXT, declared=NEXT, finals=old_gymnasium, edit=lambda *step: step):
        self.mode, self.finals, self.edit = mode, finals, edit
        self.metadata = {"autoreset_mode": declared} if declared else {}
        self.t, self.done, self.seen = np.zeros(2, int), np.zeros(2, bool), np.zeros((2, 1))

    def show(self):
        self.seen[:, 0] = self.t
        mask = np.stack([self.t % 2 == 0, self.t % 2 == 1], axis=1)
        info = {"t": self.t.copy(), "deep": {"seen": self.seen}, "action_mask": mask}
        return np.float32(self.t[:, None]), info

    def reset(self, *, seed=None, options=None):
        self.t[options["reset_mask"] if options and self.mode is DISABLED else ...] = 0
        self.done = np.zeros(2, bool)
        return self.show()

    def step(self, actions):
        filler = self.done & (self.mode is NEXT)
        self.t = np.where(filler, 0, self.t + 1)
        self.done, (obs, info) = self.t >= [5, 3], self.show()
        if self.mode is SAME and self.done.any():
            finals = self.finals(obs, info, self.done)
            self.t[self.done] = 0
            obs, info = self.show()
            info |= finals
        return self.edit(obs, 1.0 - filler, np.zeros(2, bool), self.done, info)


def play(envs, steps=18):
    stepper, episodes = Stepper(envs, 0), []
    for _ in range(steps):
        out = stepper.step(np.zeros(stepper.n, int))
        episodes += [(e, out.next_obs[e.env].item()) for e in out.episodes]
    return episodes


@pytest.mark.parametrize("declared", [None, SAME, "SameStep"])
@pytest.mark.parametrize("finals", [old_gymnasium, maniskill, ale])
def test_a_same_step_env_is_read_right_whether_or_not_it_says_so(finals, declared):
    episodes = play(Clocks(SAME, declared, finals))
    assert len(episodes) == 3 + 6
    for episode, last in episodes:
        assert episode.length == episode.reward == last == [5, 3][episode.env]
        assert episode.info.get("t") == (None if finals is ale else last)  # never the new episode's


def test_an_undeclared_same_step_env_trains_and_evaluates_on_whole_episodes():
    agent = PPO(Clocks(SAME, None), n_steps=15, n_epochs=1).learn(1, progress_bar=False)
    assert sorted(agent.history.episode_lengths) == [3] * 5 + [5] * 3 and agent.num_timesteps == 30
    assert minirl.evaluate(agent, Clocks(SAME, None), episodes=4).lengths == [5, 3, 5, 3]


@pytest.mark.parametrize(
    "envs, message",
    [
        (Clocks(SAME, NEXT), "NEXT_STEP, but env 1 was reset in the step that ended it"),
        (Clocks(SAME, DISABLED, ale), "DISABLED, but env 1 was reset in the step that ended it"),
        (Clocks(NEXT, SAME), r"SAME_STEP, but env 1 ended with no info\['final_obs'\]"),
        (Clocks(DISABLED, SAME), "SAME_STEP, but env 1 ended with no info"),
        (Clocks(SAME, SAME, silent), "SAME_STEP, but env 1 ended with no info"),
        (Clocks(DISABLED, NEXT), "NEXT_STEP, but env 1 ended again"),
        (Clocks(DISABLED, None), "declares no mode.*NEXT_STEP.*SAME_STEP"),
        (Clocks(NEXT, None), "declares no mode.*NEXT_STEP.*SAME_STEP"),
        (Clocks(SAME, None, silent), "declares no mode.*NEXT_STEP.*SAME_STEP"),
        (Clocks(SAME, NEXT, silent), "NEXT_STEP.*gave a reward"),
        (Clocks(NEXT, DISABLED), "changed envs outside the mask"),
    ],
)
def test_a_wrong_mode_is_refused(envs, message):
    with pytest.raises(ValueError, match=f"{message}.*pitfalls/misdeclared-mode"):
        play(envs)


def test_a_mode_in_the_metadata_that_all_classes_share_is_no_declaration(monkeypatch):
    monkeypatch.setitem(VectorEnv.metadata, "autoreset_mode", NEXT)  # as ALE leaves it
    quiet, telling = Clocks(SAME, finals=silent), Clocks(SAME)
    del quiet.metadata, telling.metadata
    with pytest.raises(ValueError, match="declares no mode"):
        PPO(VectorWrapper(quiet), n_steps=6).collect()
    assert [e.length for e in PPO(telling, n_steps=6).collect()[1]] == [3, 5, 3]


def test_a_wrapper_may_pay_in_a_filler_step_once_the_mode_is_vouched_for():
    envs = TransformReward(Clocks(), lambda reward: reward + 1)
    with pytest.raises(ValueError, match="unwrapped.autoreset_mode = AutoresetMode.NEXT_STEP"):
        play(envs)
    envs.unwrapped.autoreset_mode = NEXT
    assert {e.reward for e, _ in play(envs)} == {6, 10}


class Clock(gym.Env):
    observation_space, action_space = Box(0, 9, (1,)), Discrete(2)

    def __init__(self, copy=np.copy):
        self.x, self.copy = np.zeros(1, np.float32), copy

    def reset(self, *, seed=None, options=None):
        self.x[:] = 0
        return self.copy(self.x), {}

    def step(self, action):
        self.x += 1
        return self.copy(self.x), 1.0, False, self.x[0] == 3, {"t": int(self.x[0])}


def test_envs_in_good_order_get_no_warning():
    def also_final(obs, reward, ended, cut, info):
        return obs, reward, ended, cut, info | ale(obs, info, cut)

    for envs in (
        Clocks(),
        Clocks(DISABLED, DISABLED),
        Clocks(NEXT, NEXT, edit=also_final),
        TransformReward(SyncVectorEnv([Clock]), lambda reward: reward + 1),
        SyncVectorEnv([Clock], autoreset_mode=SAME),
    ):
        assert all(e.length == last == e.info["t"] for e, last in play(envs, 60))


def test_a_last_observation_that_the_reset_overwrites_is_refused():
    with pytest.raises(ValueError, match="observation-aliasing"):
        play(SyncVectorEnv([lambda: Clock(copy=np.asarray)], autoreset_mode=SAME), 30)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_infos_as_a_list(mode):
    episodes = play(DictInfoToList(SyncVectorEnv([Clock] * 2, autoreset_mode=mode)))
    assert {(e.length, e.info["t"], last) for e, last in episodes} == {(3, 3, 3)}


@pytest.mark.parametrize("mode", AutoresetMode)
def test_infos_without_flags_give_keywords_and_masks(mode):
    agent = PPO(Clocks(mode, mode), n_steps=5, action_masks=True, info_keywords=["t"])
    rollout, episodes = agent.collect()
    assert (rollout.samples == rollout.obs[..., 0] % 2)[rollout.real].all()
    agent.update(rollout, episodes)
    assert agent.history["info/t"] == [4]


def test_an_episodes_info_is_not_shared_with_the_env():
    assert all(e.info["deep"]["seen"].tolist() == [e.length] for e, _ in play(Clocks()))


def test_a_whole_batch_of_nested_last_observations():
    def nest(x):
        return {"pair": (x, np.int64(x[:, 0]))}

    class Nested(Clocks):
        single_observation_space = Dict(pair=Tuple([Box(0, 9, (1,)), Discrete(9)]))

        def show(self):
            return nest(super().show()[0]), {}

    stepper = Stepper(Nested(SAME, SAME, ale), 0)
    for _ in range(3):
        box, choice = stepper.step([0, 0]).next_obs["pair"]
    assert box.tolist() == [[3], [3]] and choice.tolist() == [3, 3]
    assert stepper.obs["pair"][1].tolist() == [3, 0]


def replacing(place, change):
    return lambda *step: (*step[:place], change(step[place]), *step[place + 1 :])


@pytest.mark.parametrize("place", [1, 2, 3])
@pytest.mark.parametrize("style", [list, objects, torch.tensor, np.int8, lambda x: x[:, None]])
def test_rewards_and_flags_may_come_in_any_numeric_form(place, style):
    episodes = play(Clocks(edit=replacing(place, style)))
    assert [e[:3] for e, _ in episodes] == [e[:3] for e, _ in play(Clocks())]


@pytest.mark.parametrize(
    "edit, message",
    [
        (lambda *step: step[:4], "step must return 5 values, got 4.*old Gym API"),
        (replacing(0, lambda x: x[0]), r"observation must have shape \(1,\)"),
        (replacing(0, lambda x: x * np.nan), "env 0, step 1.*observation must be finite"),
        (replacing(1, lambda x: 1.0), "reward must be one number for each of 2 envs"),
        (replacing(1, lambda x: np.ones((2, 2))), "reward must be one number"),
        (replacing(1, lambda x: ["1", "2"]), "reward must be one number"),
        (replacing(1, lambda x: [1, np.inf]), "env 1, step 1.*reward must be finite"),
        (replacing(2, lambda x: False), "terminated must be one number"),
        (replacing(3, lambda x: [None, None]), "truncated must be one number"),
        (replacing(4, lambda x: "done"), "info must be a dict"),
        (replacing(4, lambda x: [{}]), "list of 2 dicts"),
    ],
)
def test_a_bad_step_is_refused(edit, message):
    with pytest.raises(ValueError, match=message):
        play(Clocks(edit=edit))


@pytest.mark.parametrize(
    "final, message",
    [([1, 2], "must have shape"), ("text", "must be numbers"), ([np.nan], "must be finite")],
)
def test_a_bad_last_observation_is_refused(final, message):
    envs = Clocks(SAME, finals=lambda *_: {"final_obs": objects([final, final])})
    with pytest.raises(ValueError, match=f"last observation {message}"):
        play(envs)


def test_missing_spaces_are_named():
    with pytest.raises(TypeError, match="VectorEnv.single_observation_space must be a space"):
        PPO(VectorEnv())


def test_a_reset_without_an_info_is_refused():
    envs = Clocks()
    envs.reset = lambda seed: envs.show()[0]
    with pytest.raises(ValueError, match=r"reset must return \(obs, info\).*old Gym API"):
        play(envs)


def test_sb3s_name_for_the_last_observation_shows_a_same_step_env():
    def sb3(obs, info, done):
        return {"terminal_observation": obs, "t": info["t"]}

    episodes = play(Clocks(SAME, None, sb3))
    assert {(e.length, e.info["t"], last) for e, last in episodes} == {(5, 5, 5), (3, 3, 3)}


def test_a_keyword_that_only_the_new_episodes_info_holds_is_refused():
    agent = PPO(Clocks(SAME, SAME, ale), n_steps=6, info_keywords=["t"])
    with pytest.raises(ValueError, match="sends no info.'final_info'.*next-step mode"):
        agent.learn(1, progress_bar=False)


def test_last_observations_may_come_as_a_dict_by_env():
    class ByEnv(VectorWrapper):
        def step(self, actions):
            *rest, info = self.env.step(actions)
            finals = {i: x for i, x in enumerate(info.get("final_obs", [])) if x is not None}
            return *rest, {"final_obs": finals}

    def last_seen(wrap):
        mode = {"autoreset_mode": "SameStep"}
        stepper = Stepper(wrap(gym.make_vec("CartPole-v1", 2, "sync", mode)), 0)
        return [stepper.step(np.array([0, 1])).next_obs.tolist() for _ in range(20)]

    assert last_seen(ByEnv) == last_seen(VectorWrapper)
