"""The two promises: the names that the last release documents remain, and old files open whole.

Each folder here was written by the commit that it is named after.
"""

import json
import pkgutil
import shutil
from pathlib import Path

import pytest
import torch

import minirl
from minirl.tools._cli import main
from tests.release import record

HERE = Path(__file__).parent
EXPECTED = {path.parent: json.loads(path.read_text()) for path in HERE.glob("*/expected.json")}
RELEASES = sorted(EXPECTED)
LAST = HERE / "e9df2b3"


def test_every_name_in_the_last_releases_api_reference_remains():
    for name in (LAST / "names.txt").read_text().split():
        assert pkgutil.resolve_name(f"minirl.{name}") is not None


@pytest.mark.parametrize(
    "release, name", [(release.name, name) for release in RELEASES for name in EXPECTED[release]]
)
def test_a_released_checkpoint_opens_whole_and_learns_on(release, name):
    expected = dict(EXPECTED[HERE / release][name])
    agent = minirl.load(HERE / release / f"{name}.pt", **record.AGENTS.get(name, [{}])[-1])
    found = record.behaviour(agent)
    assert expected.pop("settings").items() <= found["settings"].items()
    for key, numbers in expected.items():
        assert found[key] == pytest.approx(numbers, rel=1e-4, abs=1e-4), key
    agent.learn(1, progress_bar=False)
    assert agent.history["loss"][:-1] == expected["loss"]
    assert record.behaviour(agent)["weights"] != found["weights"]


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_run_folder_resumes_and_serves_every_command(release, tmp_path):
    run = shutil.copytree(release / "run", tmp_path / "run")
    rows = (run / "history.csv").read_text().splitlines()
    assert main(["train", "--out", str(run), "--resume", "--total-timesteps", "384"]) == 0
    assert (run / "history.csv").read_text().splitlines()[:-2] == rows
    history = minirl.load(run / "agent.pt").history
    assert history["timesteps"] == [64, 128, 192, 256, 320, 384]
    assert history["eval/return"][-1] > 0  # the folder's plan asked for this
    for command in f"evaluate {run}/best.pt --episodes 2", f"plot {run}", f"export {run}":
        assert main(command.split()) == 0


def test_a_released_folder_of_seeds_resumes_grows_and_is_one_group(tmp_path, capsys):
    seeds = shutil.copytree(LAST / "seeds", tmp_path / "seeds")
    rows = [(seeds / f"seed-{seed}/history.csv").read_text().splitlines() for seed in (0, 1)]
    assert main(f"train --out {seeds} --resume --seeds 3 --total-timesteps 320".split()) == 0
    agents = [minirl.load(seeds / f"seed-{seed}/agent.pt") for seed in range(3)]
    assert [(agent.seed, agent.num_timesteps) for agent in agents] == [(k, 320) for k in range(3)]
    for seed, before in enumerate(rows):
        assert (seeds / f"seed-{seed}/history.csv").read_text().splitlines()[:-1] == before
    capsys.readouterr()
    assert main(["compare", f"a={LAST / 'run'}", f"a={seeds / 'seed-2'}"]) == 0
    assert capsys.readouterr().out.splitlines()[1].split()[1] == "2"  # an old run and a new one
    assert main(["compare", str(seeds)]) == 0
    assert capsys.readouterr().out.splitlines()[1].split()[1] == "3"


def test_a_released_folder_of_seeds_is_pooled_as_it_stands(capsys):
    assert main(["compare", str(LAST / "seeds")]) == 0
    printed = capsys.readouterr().out
    assert printed.splitlines()[1].split()[1] == "2" and "not averaged" not in printed


@pytest.mark.parametrize(
    "release, name", [(release.name, name) for release in RELEASES for name in EXPECTED[release]]
)
def test_version_1_becomes_version_2_and_keeps_the_optimisers_moments(release, name, tmp_path):
    path, code = HERE / release / f"{name}.pt", record.AGENTS.get(name, [{}])[-1]
    agent = minirl.load(path, **code)
    agent.save(tmp_path / "new.pt")
    old, new = (torch.load(each, weights_only=True) for each in (path, tmp_path / "new.pt"))
    assert (old["version"], new["version"]) == (1, 2)
    moments = [each["state"]["optimizer"]["state"] for each in (old, new)]
    assert moments[0] or agent.optimizer == "sgd" or name == "ppo-nested"
    torch.testing.assert_close(*moments, rtol=0, atol=0)
    twins = agent, minirl.load(tmp_path / "new.pt", **code)
    assert len({each.learn(1, progress_bar=False).history["loss"][-1] for each in twins}) == 1
