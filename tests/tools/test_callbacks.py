"""Callbacks, logs and figures show what happened, and change nothing in the run."""

import base64
import csv
import io
import itertools
import math
import os
from copy import deepcopy
from pathlib import Path

import gymnasium as gym
import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
import torch
from nbclient import NotebookClient
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch.testing import assert_close

import minirl
from minirl import PPO
from minirl.models import ActorCritic
from minirl.tools import CheckpointCallback, CSVLogger, EvalCallback, LivePlot, TensorBoardLogger
from minirl.tools._evaluation import Evaluation


def make(seed=0):
    return minirl.A2C("CartPole-v1", seed=seed, n_envs=2, n_steps=16, memory="gru", memory_size=8)


def learn(agent, updates, *callbacks):
    return agent.learn(32 * updates, list(callbacks), progress_bar=False)


def all_callbacks(folder):
    return [
        EvalCallback(64, 2, best=folder / "best.pt", deterministic=False),
        CheckpointCallback(folder / "agent.pt", seconds=0),
        CSVLogger(folder / "history.csv"),
        TensorBoardLogger(folder),
    ]


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_callbacks_do_not_change_the_run(tmp_path):
    plain, watched = learn(make(), 4), learn(make(), 4, *all_callbacks(tmp_path))
    assert_close(watched.policy.state_dict(), plain.policy.state_dict(), rtol=0, atol=0)
    assert np.isfinite(watched.history["eval/return"]).tolist() == [False, True, False, True]
    assert minirl.load(tmp_path / "agent.pt").num_timesteps == 128


def test_only_rank_0_writes(tmp_path):
    agent = make()
    agent.peers.rank = 1
    learn(agent, 2, *all_callbacks(tmp_path))
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    "build", [CSVLogger, TensorBoardLogger, CheckpointCallback, lambda p: EvalCallback(best=p)]
)
def test_an_unusable_path_is_refused_when_the_callback_is_made(tmp_path, build):
    (tmp_path / "file").touch()
    with pytest.raises(OSError, match="cannot write"):
        build(tmp_path / "file" / "below")


def test_evaluation_without_an_env_fails_at_the_first_update():
    with pytest.raises(ValueError, match="EvalCallback needs env="):
        learn(minirl.A2C(gym.make("CartPole-v1")), 1, EvalCallback(every=1e6))


def test_the_best_agent_survives_a_resume_from_before_it(tmp_path, monkeypatch):
    scores, known = iter([1, 9, 5, 2, 10, 0]), {}

    def evaluate(agent, **_):
        weights = b"".join(p.detach().numpy().tobytes() for p in agent.policy.parameters())
        known[weights] = known[weights] if weights in known else next(scores)
        return Evaluation([known[weights]], [1], [{}])

    monkeypatch.setattr("minirl.tools._callbacks.evaluate", evaluate)
    best, last = tmp_path / "best.pt", tmp_path / "agent.pt"

    def best_after(agent, updates):
        learn(agent, updates, EvalCallback(32, best=best))
        return minirl.load(best).history["eval/return"][-1]

    assert best_after(agent := make(), 1) == 1
    agent.save(last)
    assert best_after(agent, 1) == 9
    assert best_after(resumed := minirl.load(last), 2) == 9
    assert best_after(resumed, 1) == 10
    assert best_after(make(seed=1), 1) == 0  # another run has its own best


def test_the_best_score_of_another_env_is_no_bar(tmp_path):
    def paying(reward):
        def make_env():
            env = gym.make("CartPole-v1", max_episode_steps=5)
            return gym.wrappers.TransformReward(env, lambda _: reward + next(raises))

        return make_env

    raises, small = itertools.repeat(0), dict(seed=0, n_envs=2, n_steps=16)
    old = EvalCallback(32, 1, best=tmp_path / "best.pt")
    learn(minirl.A2C(paying(100), **small), 1, old).save(tmp_path / "agent.pt")
    learn(
        minirl.load(tmp_path / "agent.pt", paying(1)),
        2,
        EvalCallback(32, 1, best=tmp_path / "new.pt"),
    )
    assert minirl.load(tmp_path / "new.pt").history["eval/return"] == [500, 5]
    raises = itertools.count(0, 1e-3)  # so each evaluation beats the one before
    learn(minirl.load(tmp_path / "agent.pt", paying(1)), 1, old)
    assert minirl.load(tmp_path / "best.pt").num_timesteps == 64


def test_an_info_that_is_no_number_is_refused_and_one_that_never_comes_is_named():
    class Says(gym.Wrapper):
        def step(self, action):
            return *self.env.step(action)[:4], {"result": "lost", "score": 2}

    agent = minirl.A2C(
        lambda: Says(gym.make("CartPole-v1", max_episode_steps=5)),
        n_envs=2,
        n_steps=16,
        info_keywords=["result", "scor", "score"],
    )
    with pytest.raises(ValueError, match="got 'lost'"):
        learn(deepcopy(agent), 3)
    agent.info_keywords = ["scor", "score"]
    with pytest.warns(UserWarning, match="no episode has ended with 'scor'"):
        history = learn(agent, 3).history
    assert history["timesteps"] == [32, 64, 96] and history["info/score"] == [2, 2, 2]


def test_a_column_name_is_one_cell_and_never_a_formula():
    history, kept = learn(make(), 1).history, ["a\rb", "a\nb", 'a,"b"', "a=b", "é"]
    formulas = ["=1+1", "+1", "-x", "@SUM(A1)", "\t=1", "\r=1"]
    for name in kept + formulas:
        history.record(name, 1)
    header, row = csv.reader(io.StringIO(history.csv_rows().decode(), newline=""))
    assert header[-11:] == kept + [f"'{name}" for name in formulas] and len(row) == len(header)


@pytest.mark.parametrize("from_update", [0, 2])
def test_a_log_that_a_spreadsheet_has_locked_catches_up(tmp_path, monkeypatch, from_update):
    """A stand-in for Windows, where such a file can be neither opened nor replaced."""
    log, agent, real_open = CSVLogger(tmp_path / "log.csv"), make(), Path.open

    def denied(*_):
        raise PermissionError(13, "Permission denied")

    learn(agent, from_update, log)
    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="log.csv is locked"):
        patch.setattr(os, "replace", denied)
        patch.setattr(
            Path, "open", lambda p, *a, **k: denied() if p == log.path else real_open(p, *a, **k)
        )
        learn(agent, 2, log)
    assert learn(agent, 1, log).history.csv_rows() == log.path.read_bytes()
    assert os.listdir(tmp_path) == ["log.csv"]


def test_logs_drop_the_rows_that_a_resume_undid(tmp_path):
    def loggers():
        return CSVLogger(tmp_path / "log.csv"), TensorBoardLogger(tmp_path / "board")

    agent = learn(make(), 2)
    agent.save(tmp_path / "agent.pt")
    learn(agent, 3, *loggers())
    resumed = learn(minirl.load(tmp_path / "agent.pt"), 2, *loggers())
    assert (tmp_path / "log.csv").read_bytes() == resumed.history.csv_rows()
    events = EventAccumulator(str(tmp_path / "board")).Reload().Scalars("entropy")
    assert [event.step for event in events] == [32, 64, 96, 128]
    assert [event.value for event in events] == pytest.approx(resumed.history["entropy"])


def test_plot_takes_an_agent_a_history_a_list_or_a_mapping():
    agent = learn(make(), 3)
    for runs in agent, agent.history, [agent], {"one": agent}, {"one": [dict(agent.history)]}:
        (line,) = minirl.plot(runs, key="entropy").axes[0].lines
        assert line.get_ydata().tolist() == agent.history["entropy"]
    _, ax = plt.subplots()
    assert minirl.plot({"two": [agent, agent]}, ax=ax) is ax.figure and len(ax.collections) == 1


def test_runs_with_no_episode_are_drawn_without_a_mean():
    empty = {"timesteps": [1, 2], "episode_return": [math.nan] * 2}
    mean, alone = (
        minirl.plot([empty, {"timesteps": [1, 2], "episode_return": [3, 4]}]).axes[0].lines
    )
    assert (mean.get_ydata().tolist(), alone.get_ydata().tolist()) == ([], [3, 4])
    for fig in minirl.plot(empty), minirl.History().plot(), minirl.History().plot_diagnostics():
        assert fig.axes[0].texts[0].get_text() == "no episode has ended"


def test_a_saved_figure_is_not_left_open(tmp_path):
    learn(make(), 1).history.plot("entropy", "loss", path=tmp_path / "new" / "curve.png")
    with Image.open(tmp_path / "new" / "curve.png") as image:
        assert image.format == "PNG" and not plt.get_fignums()


@pytest.mark.parametrize("suffix", [".gif", ".webp", ".png"])
def test_an_animation_is_saved_in_each_format(tmp_path, suffix):
    minirl.play(make(), path=tmp_path / f"episode{suffix}", seed=0, width=100)
    with Image.open(tmp_path / f"episode{suffix}") as image:
        assert image.n_frames > 1 and image.width == 100


def test_a_live_plot_outside_a_notebook_only_warns():
    with pytest.warns(UserWarning, match="only in a notebook"):
        learn(make(), 1, LivePlot())


def test_in_a_real_kernel_each_figure_appears_once(monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    cells = [
        "import minirl; a = minirl.PG('CartPole-v1', seed=0, n_envs=2, n_steps=30)",
        "import minirl.tools; a.learn(1000, minirl.tools.LivePlot(seconds=1e6), False);",
        "a.history.plot()",
        "fig = a.history.plot()",
        "import matplotlib.pyplot as plt; minirl.plot(a, ax=plt.subplots()[1])",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
    NotebookClient(notebook, timeout=180).execute()
    pictures = [
        [out.data["image/png"] for out in cell.outputs if "image/png" in out.get("data", {})]
        for cell in notebook.cells[1:]
    ]
    assert [len(each) for each in pictures] == [1, 1, 1, 1]
    live = np.asarray(Image.open(io.BytesIO(base64.b64decode(pictures[0][0]))).convert("RGB"))
    curve = (live == (0, 0x72, 0xB2)).all(-1).any(0)
    assert curve.mean() > 0.5  # the first update alone would be one dot: it was redrawn at the end


def test_a_model_that_cannot_be_copied_is_evaluated_against_its_earlier_best(tmp_path):
    class Keeps(ActorCritic):
        def forward(self, obs, state):
            output = super().forward(obs, state)
            self.kept = output[0] if self.training else getattr(self, "kept", None)
            return output

    watched, plain = (
        PPO("CartPole-v1", model=Keeps, n_envs=2, n_steps=16, seed=0) for _ in range(2)
    )
    for _ in range(2):
        learn(watched, 1, EvalCallback(1, 1, best=tmp_path / "best.pt")), learn(plain, 1)
    torch.testing.assert_close(watched.policy.state_dict(), plain.policy.state_dict())


@pytest.mark.parametrize(
    "saved_as", [lambda b: b[: len(b) // 2], lambda b: b"\xef\xbb\xbf" + b * 2]
)
def test_a_csv_that_is_saved_from_a_spreadsheet_during_a_run_is_written_anew(saved_as, tmp_path):
    path = tmp_path / "history.csv"

    def spreadsheet(agent):
        if agent.num_timesteps == 96:
            path.write_bytes(saved_as(path.read_bytes()))

    agent = minirl.A2C("CartPole-v1", n_envs=2, n_steps=16, seed=0)
    learn(agent, 5, minirl.tools.CSVLogger(path), spreadsheet)
    assert path.read_bytes() == agent.history.csv_rows()
