"""The command line, called in this process. test_signals.py has the tests that need a real one."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import gymnasium as gym
import pytest
import torch
from PIL import Image

import minirl
from minirl._agent import files as archive
from minirl.settings import specs
from minirl.testing._doctor import examination
from minirl.tools._cli import commands
from minirl.tools._cli.entry import COMMANDS, main
from minirl.tools._cli.flags import read_config
from minirl.tools._cli.folders import groups

SMALL = "--n-envs 2 --n-steps 16 --total-timesteps 64 --out run"
MINE = """
import gymnasium as gym
from gymnasium.envs.classic_control import CartPoleEnv
from torch import nn

class Fragile(CartPoleEnv):
    def __init__(self, breaks_at=None, **kwargs):
        super().__init__(**kwargs)
        self.steps, self.breaks_at = 0, breaks_at

    def step(self, action):
        self.steps += 1
        assert self.steps != self.breaks_at, "the cart fell off"
        return super().step(action)

gym.register("Fragile-v0", Fragile, max_episode_steps=50)

class Net(nn.Module):
    def __init__(self, observation_space, action_space):
        super().__init__()
        self.layer = nn.Linear(4, 3)

    def forward(self, obs, state):
        out = self.layer(obs)
        return out[..., :2], out[..., 2], state
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MINE)
    yield
    sys.modules.pop("mine", None)
    gym.registry.pop("Fragile-v0", None)


@pytest.fixture
def ok(capsys):
    def run(line):
        status, printed = main(shlex.split(line)), capsys.readouterr()
        assert status == 0, printed.err
        return printed.out

    return run


@pytest.fixture
def fails(capsys):
    def run(line):
        status, printed = main(shlex.split(line)), capsys.readouterr()
        assert status == 1 and printed.err.startswith("minirl: error: ")
        assert "Traceback" not in printed.err and len(printed.err) < 600
        return printed.err

    return run


def stored(run="run"):
    return archive.read(f"{run}/agent.pt")


def steps(run="run"):
    return stored(run)["state"]["num_timesteps"]


def test_train_is_the_library_call(ok):
    ok(f"train CartPole-v1 --seed 3 --algo A2C --memory gru {SMALL}")
    agent = minirl.A2C("CartPole-v1", seed=3, memory="gru", n_envs=2, n_steps=16)
    assert Path("run/history.csv").read_bytes() == agent.learn(64, None, False).history.csv_rows()
    assert sorted(os.listdir("run")) == [".lock", "agent.pt", "history.csv", "run.json"]
    printed = json.loads(ok("evaluate run/agent.pt --episodes 3 --seed 1 --json"))
    assert printed["returns"] == minirl.evaluate(agent, episodes=3, seed=1).returns
    assert ok("evaluate run --episodes 2 --no-deterministic").startswith("Mean return")


def test_every_command_has_help_and_every_setting_a_flag(ok):
    helps = {name: ok(f"{name} --help") for name in COMMANDS}
    for name, text in helps.items():
        assert COMMANDS[name][1] in " ".join(text.split()) and name in ok("--help")
    for name in specs(minirl.PPO):
        assert all(f"--{name.replace('_', '-')} " in helps[c] for c in ("train", "doctor"))
    assert ok("--version") == f"minirl {minirl.__version__}\n"


@pytest.mark.parametrize(
    "typed, expected",
    [
        ("--share-layers", {"share_layers": True}),
        (
            "--normalize-obs False --share_layers=yes",
            {"normalize_obs": False, "share_layers": True},
        ),
        ("--no-normalize-reward --use-critic 0", {"normalize_reward": False, "use_critic": False}),
        ("--net-arch 8 4 --batch-size 1e2", {"net_arch": (8, 4), "batch_size": 100}),
        ("--net-arch 8 --max-grad-norm none", {"net_arch": (8,), "max_grad_norm": None}),
        ("--learning-rate 0:1e-3,1e5:0", {"learning_rate": [(0, 1e-3), (1e5, 0)]}),
        ("--ent-coef '[(0, 0.1), (50, 0)]'", {"ent_coef": [(0, 0.1), (50, 0)]}),
        ("--ent-coef 0:0.1 50:0", {"ent_coef": [(0, 0.1), (50, 0)]}),
        ("--gamma 0.5 -gamma 1", {"gamma": 1}),
        pytest.param(
            "--log_std_init -1e0 --info-keywords=won",
            {"log_std_init": -1, "info_keywords": ("won",)},
            marks=pytest.mark.filterwarnings(
                "ignore:log_std_init=-1.0 has no effect", "ignore:info_keywords. no episode"
            ),
        ),
    ],
)
def test_values_as_people_type_them(ok, typed, expected):
    ok(f"train {typed} CartPole-v1 {SMALL} --n-epochs 1")
    assert {name: stored()["settings"][name] for name in expected} == expected


@pytest.mark.parametrize(
    "typed", ["delay=3 max_episode_steps=9", """'{"delay": 3, "max_episode_steps": 9}'"""]
)
def test_env_kwargs_are_stored_and_can_be_added_to(ok, typed):
    ok(f"train --env-kwargs {typed} minirl/RepeatAfterMe-v0 {SMALL} --algo pg")
    assert stored()["env_kwargs"] == {"delay": 3, "max_episode_steps": 9}
    ok("train --out run --resume --env-kwargs max_episode_steps=5")
    assert stored()["env_kwargs"] == {"delay": 3, "max_episode_steps": 5}
    assert json.loads(ok("evaluate run --episodes 1 --json"))["lengths"] == [5]


@pytest.mark.parametrize(
    "line, words",
    [
        ("fit CartPole-v1", "there is no command 'fit': choose from train, evaluate"),
        ("train", "name an env"),
        ("train CartPole-v1 extra", "takes one ENV, got ['CartPole-v1', 'extra']"),
        ("train CartPool-v1", "CartPole"),
        ("train CartPole-v1 --num-envs 4", "Did you mean --n-envs?"),
        ("train CartPole-v1 --total-timestep 4", "Did you mean --total-timesteps?"),
        ("train CartPole-v1 --gamma 2", "--gamma must be a number from 0 to 1, got 2"),
        ("train CartPole-v1 --total-timesteps 1.5", "a whole number"),
        ("train CartPole-v1 --total-timesteps 100,000", "got '100,000'"),
        ("train CartPole-v1 --squash=perhaps", "True or False"),
        ("train CartPole-v1 --seed", "--seed: expected one argument"),
        ("train CartPole-v1 --algo dqn", "one of 'ppo'"),
        ("train CartPole-v1 --algo a2c --n-epochs 2", "A2C has no setting 'n_epochs'"),
        ("train CartPole-v1 --device cuda:99", "is absent"),
        ("train CartPole-v1 --env-kwargs 3", "pairs such as"),
        ("train CartPole-v1 --n-steps 1e11", "memory"),
        ("train CartPole-v1 --out mine.py", "one of its folders is a file"),
        ("train CartPole-v1 --resume --overwrite", "give only one"),
        ("train CartPole-v1 --config none.toml", "cannot read 'none.toml'"),
        ("train CartPole-v1 --model mine:Missing", "has no attribute 'Missing'"),
        ("train CartPole-v1 --model Net", "model must be written module:Name"),
        ("train CartPole-v1 --seeds 12345", "Did you mean --seed 12345?"),
        ("train theirs:Env-v0", "No module named 'theirs'"),
        ("train --resume --out nowhere", "no run to resume"),
        ("evaluate", "minirl evaluate takes one FILE, got none"),
        ("compare", "name the folder of a run"),
        ("evaluate mine.py", "not a minirl checkpoint"),
        ("plot .", "cannot read"),
    ],
)
def test_bad_input_gets_a_short_error_and_writes_nothing(fails, line, words):
    assert words in fails(line)
    assert set(os.listdir()) <= {"mine.py", "__pycache__"}


def test_a_missing_extra_is_named_before_any_work(ok, fails, monkeypatch):
    ok(f"train CartPole-v1 --algo pg {SMALL}")
    for name in "tensorboard", "onnxscript":
        monkeypatch.setitem(sys.modules, name, None)
    assert "pip install tensorboard" in fails("train CartPole-v1 --tensorboard")
    assert "pip install onnxscript" in fails("export run --out policy.onnx")
    assert not Path("runs").exists()


def test_an_earlier_run_is_replaced_only_when_asked(ok, fails):
    ok(f"train CartPole-v1 {SMALL} --eval-every 32 --eval-episodes 1 --tensorboard")
    Path("run/notes.txt").touch()
    before = Path("run/agent.pt").read_bytes()
    assert "already holds a run" in fails(f"train CartPole-v1 {SMALL}")
    fails(f"train CartPool-v1 {SMALL} --overwrite")
    assert Path("run/agent.pt").read_bytes() == before and Path("run/best.pt").exists()
    ok(f"train CartPole-v1 {SMALL} --overwrite --total-timesteps 32")
    assert steps() == 32 and Path("run/notes.txt").exists()
    assert not Path("run/best.pt").exists() and not os.listdir("run/tensorboard")
    Path("run/agent.pt").unlink()
    assert "no agent.pt to resume" in fails(f"train CartPole-v1 {SMALL} --resume")


def test_resume_counts_to_the_total_and_flags_win(ok, fails):
    job = f"train CartPole-v1 --algo a2c --gamma 0.9 {SMALL} --resume"
    for _ in range(2):
        ok(job)
        assert steps() == 64
    ok("train --out run --resume --total-timesteps 128 --learning-rate 0.5e-3")
    ok("train --out run --resume")
    agent = minirl.load("run/agent.pt")
    assert (agent.gamma, agent.history["timesteps"]) == (0.9, [32, 64, 96, 128])
    assert agent.history["learning_rate"][1] != agent.history["learning_rate"][2] == 0.5e-3
    assert Path("run/history.csv").read_bytes() == agent.history.csv_rows()
    assert "--algo cannot be ppo" in fails("train --out run --resume --algo ppo")
    assert "made with memory=None" in fails("train --out run --resume --memory lstm")


def test_a_config_file_lies_between_the_defaults_and_the_flags(ok, fails):
    lines = ['env = "CartPole-v1"', 'algo = "pg"', "total-timesteps = 1e2", 'gamma = "0.5"']
    lines += [
        "n_envs = 2",
        "n_steps = 5e1",
        'max_grad_norm = "none"',
        "ent_coef = [[0, 1], [9, 0]]",
    ]
    Path("job.toml").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    ok("train --config job.toml --gamma 0.7")
    agent = minirl.load("runs/CartPole-v1-pg/agent.pt")
    assert (agent.num_timesteps, agent.gamma, agent.max_grad_norm) == (100, 0.7, None)
    assert agent.ent_coef == [(0, 1), (9, 0)]
    for text, words in [
        ('gamma = "0,9"', "job.toml: gamma must be"),
        ("GAMMA = 0.9", "Did you mean 'gamma'?"),
        ("lr = 0.1", "Did you mean 'learning_rate'?"),
        ("gamma = 7", "job.toml: gamma must be"),
        ("[ppo]\ngamma = 0.9", "above any [heading]"),
        ("squash = True", "'squash = True'"),
        (r'out = "runs\new"', "in single quotes"),
        (r'out = "\temp"', "in single quotes"),
        (r'out = "runs\data"', "in single quotes"),
    ]:
        Path("job.toml").write_text(text)
        assert words in fails("train CartPole-v1 --config job.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("name", ["a", "é", "ñ", "€", "±a½", "größe", "ÉÈÀÙ", "“x”—"])
def test_a_short_config_file_is_read_letter_for_letter(encoding, name):
    mark = "\ufeff" * encoding.endswith("be")
    for text in f'out="{name}"', f'# {name}\r\nout\xa0=\xa0"{name}"\r\n', f"\rout='{name}'\r":
        Path("job.toml").write_bytes((mark + text).encode(encoding))
        assert read_config("job.toml") == {"out": name}


def test_a_config_file_may_be_empty_or_have_a_comment_in_any_code_page():
    for raw, expected in (b"", {}), ("# 設定、\nseed=1".encode("shift_jis"), {"seed": 1}):
        Path("job.toml").write_bytes(raw)
        assert read_config("job.toml") == expected


def test_an_escape_in_an_env_argument_is_refused_and_a_real_line_break_is_kept():
    Path("job.toml").write_text('[env_kwargs]\nmap = "maps\\two"')
    with pytest.raises(ValueError, match="env_kwargs has a control character"):
        read_config("job.toml")
    Path("job.toml").write_text("out = 'runs\\new'\n[env_kwargs]\nmap = '''SF\nFG'''")
    assert read_config("job.toml") == {"out": r"runs\new", "env_kwargs": {"map": "SF\nFG"}}


def test_own_env_and_model_come_from_this_folder_and_only_when_named(ok, fails):
    path = list(sys.path)
    ok(f"train mine:Fragile-v0 --model mine:Net {SMALL}")
    del sys.modules["mine"], gym.registry["Fragile-v0"]
    assert "add --model module:Net" in fails("train --out run --resume")
    assert "add --model module:Net" in fails("evaluate run")
    ok("plot run")
    assert "mine" not in sys.modules and sys.path == path
    assert "mine:Fragile-v0" in fails("train --out run --resume --model mine:Net")
    assert "Name it with --env" in fails("evaluate run --model mine:Net")
    ok("train mine.py:Fragile-v0 --model mine:Net --out run --resume --total-timesteps 96")
    ok("evaluate run --env mine:Fragile-v0 --model mine:Net --episodes 1")
    assert steps() == 96


def test_an_env_that_raises_costs_no_finished_update(ok, capsys):
    job = f"train mine:Fragile-v0 {SMALL} --total-timesteps 96 --env-kwargs breaks_at="
    assert main(f"{job}1".split()) == 1 and os.listdir("run") == [".lock"]
    assert main(f"{job}40".split()) == 1 and steps() == 64
    error = capsys.readouterr().err
    assert all(words in error for words in ["the cart fell off", "mine.py", "with --resume"])
    ok(f"{job}none --resume")
    assert steps() == 96


def test_a_message_from_the_users_code_is_not_rewritten(fails):
    said = "could not open model=/data/robot.xml, env=3 or encoder= to load"
    Path("robot.py").write_text(f"raise OSError({said!r})")
    assert f"OSError: {said}\n" in fails("train robot:Arm-v0")


def test_the_users_line_is_named_in_a_path_that_begins_like_minirls(fails, monkeypatch):
    monkeypatch.setattr(minirl, "__path__", [*minirl.__path__, str(Path("rob").resolve())])
    Path("robot.py").write_text("raise OSError")
    assert "robot.py, line 1" in fails("train robot:Arm-v0")


def test_weights_that_are_not_finite_never_replace_good_ones(fails, monkeypatch):
    update = minirl.PPO.update

    def spoil(agent, *args):
        update(agent, *args)
        if agent.num_timesteps == 64:
            agent.parameters[0].data.fill_(torch.nan)

    monkeypatch.setattr(minirl.PPO, "update", spoil)
    assert "NaN" in fails(f"train CartPole-v1 {SMALL} --save-every 1")
    assert steps() == 32


def sizes(line):
    return {label: len(runs) for label, runs in groups(line.split())[0].items()}


def steps_of_seeds():
    return [minirl.load(path).num_timesteps for path in sorted(Path("run").glob("*/agent.pt"))]


def test_plot_averages_the_seeds_of_a_folder(ok, fails):
    ok(f"train CartPole-v1 --algo pg {SMALL} --seeds 2 --out a")
    assert sizes("a") == {"a": 2} and list(sizes("a/seed-0 a/seed-1 a").values()) == [2]
    ok("plot a --key entropy --out figures/all.svg")
    assert "a (2 seeds)" in Path("figures/all.svg").read_text()
    assert "it has timesteps" in fails("plot a --key reward")
    assert "use .png" in fails("plot a --out curve.docx")


def test_single_runs_are_pooled_only_by_a_label(ok):
    for out, seed in {"a": 0, "b": 1, "lr=1": 0, "base": 2}.items():
        minirl.PG("CartPole-v1", seed=seed).save(f"{out}/agent.pt")
    assert sizes("a b") == {"a": 1, "b": 1}
    assert sizes("mine=a mine=b x=lr=1") == {"mine": 2, "x": 1}
    assert sizes("lr=0.1=a lr=0.2=lr=1") == {"lr=0.1": 1, "lr=0.2": 1}
    assert sizes("base=a base") == {"base": 1, "base/": 1}
    with pytest.raises(ValueError, match="'x' has two runs with seed 0"):
        sizes("x=a x=lr=1")
    ok("plot 'my pole=a' --out one.svg")
    assert "my pole" in Path("one.svg").read_text()


def test_a_seed_that_is_unfinished_or_gone_is_named(ok):
    ok(f"train CartPole-v1 --algo pg {SMALL} --seeds 4")
    minirl.PG("CartPole-v1", n_envs=2, n_steps=16, seed=1).learn(32).save("run/seed-1/agent.pt")
    shutil.rmtree("run/seed-2")
    assert sizes("run") == sizes("run=run") == {"run": 2, "run/seed-1": 1}
    for printed in ok("compare run"), ok("plot run"):
        assert "run/seed-1 is not averaged with the other seeds: it is at 32 of 64" in printed
        assert "run/seed-2 is not averaged with the other seeds: it has no checkpoint" in printed
    ok("train --out run --resume")
    assert sizes("run") == {"run": 4}


def test_a_single_run_may_not_hide_a_folder_of_seeds(ok, fails):
    ok(f"train CartPole-v1 --algo pg {SMALL} --seeds 2")
    before = snapshot()
    for flag in "", "--overwrite":
        assert "holds several seeds" in fails(f"train CartPole-v1 --algo pg {SMALL} {flag}")
    assert snapshot() == before


@pytest.mark.parametrize("one", ["--out run/seed-0", "--out run --seed 0"])
def test_extending_one_seed_extends_no_other(ok, one):
    ok(f"train CartPole-v1 --algo pg {SMALL} --seeds 3")
    ok(f"train {one} --resume --total-timesteps 128")
    ok("train --out run --resume")
    assert steps_of_seeds() == [128, 64, 64]
    assert sizes("run") == {"run": 2, "run/seed-0": 1}


def test_seeds_that_met_the_target_do_not_train_again(ok):
    job = f"train CartPole-v1 --algo pg {SMALL} --env-kwargs max_episode_steps=3"
    ok(f"{job} --seeds 2 --total-timesteps 3e3 --stop-reward 2")
    before = steps_of_seeds()
    assert max(before) < 3000 and sizes("run") == {"run": 2}
    assert "Already at --stop-reward" in ok("train --out run --resume")
    assert steps_of_seeds() == before
    ok(f"train --out run --resume --stop-reward 500 --total-timesteps {max(before) + 32}")
    assert steps_of_seeds() == [max(before) + 32] * 2


def test_seeds_side_by_side_are_the_seeds_in_turn(ok):
    job = f"train mine:Fragile-v0 --model mine:Net {SMALL} --seeds 2"
    ok(job)
    ok(f"{job} --jobs 2 --out side")
    for name in "run.json", "seed-0/history.csv", "seed-1/history.csv", "seed-1/run.json":
        assert snapshot("side")[name] == snapshot()[name]


def test_a_failed_job_starts_no_other_and_keeps_the_old_run(ok, fails, monkeypatch):
    job, started = f"train CartPole-v1 --algo pg {SMALL} --seeds 3", []
    ok(job)
    before, popen = snapshot(), subprocess.Popen

    def failing(command, **options):
        started.append(popen([sys.executable, "-c", "raise SystemExit(1)"], **options))
        started[-1].wait()
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", failing)
    assert "a seed failed" in fails(f"{job} --jobs 2 --overwrite")
    assert len(started) == 1 and snapshot() == before


def test_a_folder_of_seeds_is_not_one_agent(ok, fails):
    ok(f"train CartPole-v1 --algo pg {SMALL} --seeds 2")
    for command in "evaluate", "play", "export":
        assert "name one, such as run/seed-0" in fails(f"{command} run")


@pytest.mark.filterwarnings("always:(seq_len=4|--eval-episodes) has no effect")
def test_a_flag_without_effect_is_named_in_a_resumed_run_too(ok, capsys):
    ok(f"train CartPole-v1 --algo pg {SMALL}")
    assert (
        main("train --out run --resume --total-timesteps 64 --seq-len 4 --eval-episodes 3".split())
        == 0
    )
    said = capsys.readouterr().err
    assert "seq_len=4 has no effect" in said and "--eval-episodes has no effect" in said


def snapshot(run="run"):
    files = (file for file in Path(run).rglob("*") if file.is_file() and file.name != ".lock")
    return {file.relative_to(run).as_posix(): file.read_bytes() for file in files}


@pytest.mark.parametrize("seeds, writes", [("", 3), ("--seeds 2", 5)])
def test_overwrite_on_a_full_disk_keeps_the_old_run(ok, fails, monkeypatch, seeds, writes):
    job = f"train CartPole-v1 --algo pg {SMALL} {seeds} --save-seconds none --save-every 1e9"
    ok(f"{job} --eval-every 32 --eval-episodes 1")
    before = snapshot()
    for room in range(writes):  # each plan and checkpoint, and then the first row of the log
        left = iter(range(room))

        def fsync(_, left=left):
            if next(left, None) is None:
                raise OSError(28, "No space left on device")

        monkeypatch.setattr(os, "fsync", fsync)
        error = fails(f"{job} --overwrite --gamma 0.5")
        assert "No space left" in error and "--resume" not in error
        assert snapshot() == before


def test_overwrite_with_an_env_that_cannot_step_keeps_the_old_run(ok):
    ok(f"train CartPole-v1 {SMALL}")
    before = snapshot()
    assert main(f"train mine:Fragile-v0 {SMALL} --env-kwargs breaks_at=1 --overwrite".split()) == 1
    assert snapshot() == before


def test_resume_with_no_steps_left_takes_the_log_back_to_the_checkpoint(ok):
    ok(f"train CartPole-v1 --algo pg {SMALL}")
    before = snapshot()
    ok("train --out run --resume --total-timesteps 128")
    Path("run/agent.pt").write_bytes(before["agent.pt"])  # as if killed before it saved again
    ok("train --out run --resume --total-timesteps 64")
    assert snapshot()["history.csv"] == before["history.csv"]


def test_each_seed_is_the_run_that_it_would_be_alone(ok, fails):
    job = f"train mine:Fragile-v0 --model mine:Net --gamma 0.9 {SMALL}"
    ok(f"{job} --seed 3 --seeds 2")
    assert "already holds a run" in fails(f"{job} --seeds 2")
    ok("train mine:Fragile-v0 --model mine:Net --out run --resume --seeds 3")
    assert sorted(os.listdir("run")) == [".lock", "run.json", "seed-3", "seed-4", "seed-5"]
    for seed in 4, 5:
        ok(f"{job} --seed {seed} --out alone --overwrite")
        assert snapshot("alone")["history.csv"] == snapshot()[f"seed-{seed}/history.csv"]
    assert sizes("run") == {"run": 3}
    assert "without --seeds" in fails(f"{job} --out alone --resume --seeds 2")
    ok(f"{job} --seeds 1 --overwrite")
    assert sorted(snapshot()) == [
        "run.json",
        "seed-0/agent.pt",
        "seed-0/history.csv",
        "seed-0/run.json",
    ]


def test_ctrl_c_stops_every_seed_and_resume_finishes_them_all(ok, monkeypatch):
    ok(f"train CartPole-v1 {SMALL} --seeds 3 --gamma 0.5")
    update = minirl.PPO.update

    def interrupted(agent, *args):
        update(agent, *args)
        if agent.seed == 1:
            signal.raise_signal(signal.SIGINT)

    with monkeypatch.context() as patch:
        patch.setattr(minirl.PPO, "update", interrupted)
        assert main(f"train CartPole-v1 {SMALL} --seeds 3 --gamma 0.9 --overwrite".split()) == 130
    runs = [f"run/seed-{seed}" for seed in range(3)]
    assert list(map(steps, runs)) == [64, 32, 0]
    ok("train --out run --resume")
    assert [(steps(run), stored(run)["settings"]["gamma"]) for run in runs] == [(64, 0.9)] * 3


def test_compare_prints_what_the_library_call_does(ok):
    for algo in "pg", "a2c":
        ok(f"train CartPole-v1 --algo {algo} {SMALL} --total-timesteps 128 --seeds 2 --out {algo}")
    makers = {
        label: lambda seed, cls=cls: cls("CartPole-v1", seed=seed, n_envs=2, n_steps=16)
        for label, cls in {"pg": minirl.PG, "with critic": minirl.A2C}.items()
    }
    table = minirl.compare(makers, 128, seeds=2)
    assert ok("compare pg 'with critic=a2c' --out both.svg") == f"{table}\nSaved both.svg\n"
    assert "with critic (2 seeds)" in Path("both.svg").read_text()


@pytest.mark.filterwarnings("ignore:1 of 1 episodes were cut short")
def test_play_and_export_write_files(ok, fails, monkeypatch):
    ok(f"train CartPole-v1 {SMALL}")
    monkeypatch.setattr(commands, "_has_screen", lambda: False)
    ok("play run --max-episode-steps 6 --seed 0")
    with Image.open("run/agent.gif") as gif:
        assert gif.n_frames > 1
    monkeypatch.setattr(commands, "_has_screen", lambda: True)
    assert ok("play run --max-episode-steps 3") == "Return 3\n"
    assert "float32[batch, 4]" in ok("export run/agent.pt")
    assert torch.export.load("run/agent.pt2").module()(torch.zeros(7, 4))[0].shape == (7,)
    assert "use .onnx" in fails("export run --out run/agent.pt")


def test_doctor_exits_1_on_a_finding(ok, capsys, monkeypatch):
    monkeypatch.setattr(examination, "WALK", (300, 600))
    ok("doctor CartPole-v1 --model mine:Net --n-envs 2")
    # The simulated GPU needs a process of its own, and has no part in the findings below.
    monkeypatch.setitem(vars(minirl), "doctor", partial(minirl.doctor, simulate_gpu=False))
    dropout = MINE.replace("nn.Linear(4, 3)", "nn.Sequential(nn.Linear(4, 3), nn.Dropout())")
    Path("noisy.py").write_text(dropout.replace("gym.register", "# "))
    assert main("doctor CartPole-v1 --model noisy:Net --n-envs 2".split()) == 1
    assert "dropout" in capsys.readouterr().out
    Path("lazy.py").write_text(
        "import minirl\nclass Lazy(minirl.PPO):\n    value_loss = lambda s, b, v: 0 * v.sum()\n"
    )
    assert main("doctor CartPole-v1 --algo lazy:Lazy --n-steps 32".split()) == 1
    assert "towards the returns" in capsys.readouterr().out


def test_a_new_seed_has_the_plans_settings_and_a_later_change_sets_a_seed_apart(ok):
    ok(f"train CartPole-v1 {SMALL} --seeds 2")
    ok("train --out run/seed-0 --resume --total-timesteps 128 --learning-rate 0.01")
    ok("train --out run --resume --seeds 3")
    assert minirl.load("run/seed-2/agent.pt").learning_rate == 1e-3
    assert sizes("run") == {"run": 2, "run/seed-0": 1}
    ok("train --out run --resume --total-timesteps 64")
    assert sizes("run") == {"run": 2, "run/seed-0": 1}


def test_seeds_that_began_at_other_rates_or_outside_the_plan_are_not_pooled(ok):
    ok(f"train CartPole-v1 --algo pg {SMALL} --seeds 2")
    ok("train --out run --resume --total-timesteps 128 --learning-rate 0.01")
    ok("train --out run --resume --seeds 3")
    assert sizes("run") == {"run": 2, "run/seed-2": 1}
    ok(f"train CartPole-v1 --algo pg {SMALL} --seed 5 --out run/seed-5")
    Path("run/seed-2/agent.pt").write_bytes(b"")
    printed = ok("compare run")
    assert "plan did not start it" in printed and "its checkpoint is damaged" in printed
