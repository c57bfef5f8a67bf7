"""Real processes and real signals: whatever ends `minirl train`, `--resume` goes on."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

import minirl
from minirl.tools._cli import main

JOB = "train CartPole-v1 --algo a2c --seed 0 --n-envs 2 --n-steps 16 --out run".split()
ENDLESS = [*JOB, "--total-timesteps", "1e9"]
# No env may time out on a busy machine. With `--vector sync` that setting has no effect.
unused_timeout = pytest.mark.filterwarnings("ignore:env_timeout=None has no effect")
slow = pytest.mark.slow
PATIENCE = 600  # seconds; only a hang takes so long

# Imports PyTorch once, and forks for each program. It prints the program's id, and then its status.
SERVER = """
import gc, json, os, sys
import torch._dynamo, minirl.tools._cli.commands

gc.freeze()  # or each process searches all of PyTorch for garbage as it exits
for request in sys.stdin:
    if not (child := os.fork()):
        folder, program, *sys.argv[1:] = json.loads(request)
        os.setsid()
        os.chdir(folder)
        print(os.getpid(), flush=True)
        with open("printed", "w") as file:
            os.dup2(file.fileno(), 1)
            os.dup2(file.fileno(), 2)
        exec(program)
        break
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""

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


@pytest.fixture(scope="module")
def started():
    """`started(program, *words)` runs it in a process group, and gives its id and future status."""

    @contextmanager
    def start(program, *words):
        print(json.dumps([os.getcwd(), program, *words]), file=server.stdin, flush=True)
        pid = int(server.stdout.readline())
        with ThreadPoolExecutor(1) as pool:
            try:
                yield pid, pool.submit(lambda: int(server.stdout.readline()))
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(pid, signal.SIGKILL)

    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    with subprocess.Popen([sys.executable, "-c", SERVER], **pipes) as server:
        yield start


def printed():
    return Path("printed").read_text()


def wait_for_updates(status, run="run"):
    deadline = time.monotonic() + PATIENCE
    while logged_steps(run) < 96:
        assert not status.done(), printed()
        assert time.monotonic() < deadline
        time.sleep(0.02)


def logged_steps(run="run"):
    log = Path(run, "history.csv")
    return 32 * (log.read_text().count("\n") - 1) if log.exists() else 0


def assert_resumes(at_least=0):
    saved = minirl.load("run/agent.pt").num_timesteps if Path("run/agent.pt").exists() else 0
    assert saved >= at_least
    assert main([*JOB, "--resume", "--vector", "sync", "--total-timesteps", str(saved + 64)]) == 0
    history = minirl.load("run/agent.pt").history
    assert history["timesteps"] == list(range(32, saved + 65, 32))
    assert Path("run/history.csv").read_bytes() == history.csv_rows()
    assert sorted(os.listdir("run")) == [".lock", "agent.pt", "history.csv", "run.json"]


@unused_timeout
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
def test_a_signal_to_the_group_saves_every_finished_update(started, name, vector, capsys):
    flags = f"--vector {vector} --env-timeout none --save-seconds none --save-every 1e9".split()
    with started(PATIENT, *ENDLESS, *flags) as (pid, status):
        wait_for_updates(status)
        for flag in "--resume", "--overwrite":
            assert main([*JOB, flag]) == 1
            assert "another run is using" in capsys.readouterr().err
        os.killpg(pid, getattr(signal, name))
        assert status.result(PATIENCE) == 128 + getattr(signal, name), printed()
    assert f"Stopped by {name}" in printed() and "Traceback" not in printed()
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
def test_resume_works_after_a_kill_in_the_middle_of_a_save(started, moment):
    with started(KILLER, *moment.split(), *JOB, "--save-every", "1") as (_, status):
        assert status.result(PATIENCE) == -signal.SIGKILL, printed()
    assert_resumes(at_least=64 if moment == "agent.pt 4 during" else 0)


def test_ctrl_c_in_a_hung_env_saves_where_os_kill_would_end_the_process(started):
    with started(WINDOWS, *JOB, "--save-seconds", "none", "--save-every", "1e9") as (_, status):
        assert status.result(PATIENCE) == 130, printed()
    assert_resumes(at_least=64)


@slow
@unused_timeout
@pytest.mark.parametrize("delay, vector", [(0.0, "async"), (0.137, "sync"), (0.5, "sync")])
def test_resume_works_after_a_kill_from_outside(started, delay, vector):
    flags = f"--vector {vector} --env-timeout none --save-every 1".split()
    with started(PATIENT, *ENDLESS, *flags) as (pid, status):
        wait_for_updates(status)
        time.sleep(delay)
        os.kill(pid, signal.SIGKILL)  # its envs' processes are left, and must not lock the folder
        status.result(PATIENCE)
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


def test_a_kill_during_set_up_leaves_every_seed_to_resume(started):
    job = [*JOB, "--total-timesteps", "64", "--seeds", "3"]
    with started(KILLER, "agent.pt", "1", "after", *job) as (_, status):
        assert status.result(PATIENCE) == -signal.SIGKILL, printed()
    assert main("train --out run --resume".split()) == 0
    assert [minirl.load(f"run/seed-{k}/agent.pt").num_timesteps for k in range(3)] == [64] * 3


def test_a_signal_saves_the_seeds_that_run_side_by_side(started):
    flags = "--seeds 3 --jobs 2 --save-seconds none".split()
    with started(PATIENT, *ENDLESS, *flags) as (pid, status):
        try:
            wait_for_updates(status, "run/seed-0")
            wait_for_updates(status, "run/seed-1")
        finally:  # only it can stop its jobs, which have groups of their own
            os.kill(pid, signal.SIGTERM)
            assert status.result(PATIENCE) == 143, printed()
    steps = [minirl.load(f"run/seed-{k}/agent.pt").num_timesteps for k in range(3)]
    assert min(steps[:2]) >= 64 and steps[2] == 0
