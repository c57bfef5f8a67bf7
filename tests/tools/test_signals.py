"""Real processes and real signals: whatever ends `minirl train`, `--resume` goes on."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

import minirl
from minirl.tools._cli import main

JOB = "train CartPole-v1 --algo a2c --seed 0 --n-envs 2 --n-steps 16 --out run".split()
slow = pytest.mark.slow
PATIENCE = 600  # seconds; only a hang takes so long

# However busy the machine, the update in hand may finish. And nohup around the tests has no say.
PATIENT = f"""
import runpy, signal
from minirl.tools._cli.training import StopRequest

StopRequest.__init__.__defaults__ = ({PATIENCE},)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
runpy.run_module("minirl", run_name="__main__")
"""

# Kills the process at the n-th time that a file of this name is about to be, or was just, replaced.
KILLER = """
import os, signal, sys
from minirl.tools._cli import main

name, left, when, replace = sys.argv[1], int(sys.argv[2]), sys.argv[3], os.replace

def replace_and_die(draft, target):
    global left
    left -= target.name == name
    if left or when == "after":
        replace(draft, target)
    else:
        os.truncate(draft, os.path.getsize(draft) // 2)
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)

os.replace = replace_and_die
main(sys.argv[4:])
"""


# A stand-in for Windows, with an env that hangs: os.kill ends the process, and no handler runs.
WINDOWS = """
import os, signal, sys, time
import minirl
from minirl.tools._cli import main, training

del signal.pthread_kill, signal.SIGHUP
os.kill = lambda pid, number: os._exit(number)
training.StopRequest.__init__.__defaults__ = (0.01,)
collect = minirl.A2C.collect

def hang_after_two(agent):
    if agent.num_timesteps == 64:
        signal.raise_signal(signal.SIGINT)
        while True:
            time.sleep(0.01)
    return collect(agent)

minirl.A2C.collect = hang_after_two
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@contextmanager
def training(*flags):
    """An endless run in a process group of its own, once it has made some updates."""
    endless = ["--total-timesteps", "1e9", "--env-timeout", "none"]
    command = [sys.executable, "-c", PATIENT, *JOB, *endless, *flags]
    pipes = dict(stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while logged_steps() < 96:
                assert process.poll() is None, process.stdout.read()
                assert time.monotonic() < deadline
                time.sleep(0.02)
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def logged_steps():
    log = Path("run/history.csv")
    return 32 * (log.read_text().count("\n") - 1) if log.exists() else 0


def assert_resumes(at_least=0):
    saved = minirl.load("run/agent.pt").num_timesteps if Path("run/agent.pt").exists() else 0
    assert saved >= at_least
    assert main([*JOB, "--resume", "--vector", "sync", "--total-timesteps", str(saved + 64)]) == 0
    history = minirl.load("run/agent.pt").history
    assert history["timesteps"] == list(range(32, saved + 65, 32))
    assert Path("run/history.csv").read_bytes() == history.csv_rows()
    assert sorted(os.listdir("run")) == [".lock", "agent.pt", "history.csv", "run.json"]


@pytest.mark.parametrize(
    "name, vector",
    [
        ("SIGINT", "sync"),
        ("SIGTERM", "async"),
        pytest.param("SIGINT", "async", marks=slow),
        pytest.param("SIGTERM", "sync", marks=slow),
        pytest.param("SIGHUP", "sync", marks=slow),
    ],
)
def test_a_signal_to_the_group_saves_every_finished_update(name, vector, capsys):
    with training("--vector", vector, "--save-seconds", "none", "--save-every", "1e9") as process:
        for flag in "--resume", "--overwrite":
            assert main([*JOB, flag]) == 1
            assert "another run is using" in capsys.readouterr().err
        os.killpg(process.pid, getattr(signal, name))
        printed = process.communicate(timeout=PATIENCE)[0]
    assert process.returncode == 128 + getattr(signal, name), printed
    assert f"Stopped by {name}" in printed and "Traceback" not in printed
    assert_resumes(at_least=logged_steps())


@pytest.mark.parametrize(
    "moment",
    [
        "agent.pt 4 during",
        pytest.param("run.json 1 during", marks=slow),
        pytest.param("agent.pt 1 during", marks=slow),
        pytest.param("agent.pt 1 after", marks=slow),
        pytest.param("history.csv 1 during", marks=slow),
    ],
)
def test_resume_works_after_a_kill_in_the_middle_of_a_save(moment):
    command = [sys.executable, "-c", KILLER, *moment.split(), *JOB, "--save-every", "1"]
    assert subprocess.run(command, timeout=PATIENCE).returncode == -signal.SIGKILL
    assert_resumes(at_least=64 if moment == "agent.pt 4 during" else 0)


def test_ctrl_c_in_a_hung_env_saves_where_os_kill_would_end_the_process():
    command = [sys.executable, "-c", WINDOWS, *JOB, "--save-seconds", "none", "--save-every", "1e9"]
    assert subprocess.run(command, timeout=PATIENCE).returncode == 130
    assert_resumes(at_least=64)


@slow
@pytest.mark.parametrize("delay, vector", [(0.0, "async"), (0.137, "sync"), (0.5, "sync")])
def test_resume_works_after_a_kill_from_outside(delay, vector):
    with training("--save-every", "1", "--vector", vector) as process:
        time.sleep(delay)
        process.kill()  # its envs' processes are left, and must not keep the folder locked
        process.wait()
        assert_resumes(at_least=64)


def test_a_signal_during_set_up_leaves_every_seed_to_resume(monkeypatch):
    job, save = [*JOB, "--total-timesteps", "64", "--seeds", "3"], minirl.A2C.save

    def interrupted(agent, path):
        signal.raise_signal(signal.SIGTERM)
        save(agent, path)

    with monkeypatch.context() as patch:
        patch.setattr(minirl.A2C, "save", interrupted)
        assert main(job) == 143
    assert main("train --out run --resume".split()) == 0
    assert [minirl.load(f"run/seed-{k}/agent.pt").num_timesteps for k in range(3)] == [64] * 3


def test_a_kill_during_set_up_leaves_every_seed_to_resume():
    job = [*JOB, "--total-timesteps", "64", "--seeds", "3"]
    command = [sys.executable, "-c", KILLER, "agent.pt", "1", "after", *job]
    assert subprocess.run(command, timeout=PATIENCE).returncode == -signal.SIGKILL
    assert main("train --out run --resume".split()) == 0
    assert [minirl.load(f"run/seed-{k}/agent.pt").num_timesteps for k in range(3)] == [64] * 3


def test_a_signal_saves_the_seeds_that_run_side_by_side():
    flags = "--total-timesteps 1e9 --seeds 3 --jobs 2 --save-seconds none".split()
    logs = [Path(f"run/seed-{k}/history.csv") for k in range(2)]
    with subprocess.Popen([sys.executable, "-m", "minirl", *JOB, *flags]) as process:
        try:
            while not all(log.exists() and log.read_text().count("\n") > 2 for log in logs):
                assert process.poll() is None
                time.sleep(0.05)
        finally:
            process.terminate()
    assert process.returncode == 143
    steps = [minirl.load(f"run/seed-{k}/agent.pt").num_timesteps for k in range(3)]
    assert min(steps[:2]) >= 64 and steps[2] == 0
