"""Envs in processes: faults, signals, and that no process is ever left behind."""

import ctypes
import gc
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial

import numpy as np
import pytest
import torch
from gymnasium.envs.classic_control import CartPoleEnv

from minirl import PPO
from minirl.errors import EnvError
from tests.helpers import is_running, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, and forks")
SMALL = {"n_envs": 3, "n_steps": 4, "n_epochs": 1, "seed": 0, "vector": "async"}


class Board:
    """A folder in which processes leave notes for each other."""

    def __init__(self, folder):
        self.folder = folder

    def note(self, name, text=None):
        with open(self.folder / name, "a") as file:
            file.write(f"{text or os.getpid()}\n")

    def read(self, name):
        path = self.folder / name
        return path.read_text().split() if path.exists() else []

    def assert_all_ended(self):
        pids = {*self.read("made"), *self.read("helpers")} - {str(os.getpid())}
        assert pids
        wait_until(lambda: not any(map(is_running, pids)), "every process had ended")


@pytest.fixture
def board(tmp_path):
    return Board(tmp_path)


class Unpicklable(Exception):
    def __init__(self, first, second):
        super().__init__("on purpose")
        self.held = lambda: None


def explode():
    raise Unpicklable(1, 2)


def hang():
    while True:  # Python would miss a signal that came just before one long sleep
        time.sleep(0.05)


def hang_in_c():
    ctypes.PyDLL(None).system(b"exec sleep 3600")  # holds the interpreter's lock


FATES = {
    "raises": (explode, "raised Unpicklable in {}:.*in explode.*on purpose"),
    "exits": (lambda: os._exit(3), r"died in {} \(exit code 3\)"),
    "is killed": (lambda: os.kill(os.getpid(), signal.SIGKILL), r"died in {} \(signal 9"),
    "hangs": (hang, "timed out: {} had not returned after 0.5 s"),
    "hangs in C": (hang_in_c, "timed out: {} had not returned"),
}
DEATHS = "exits", "is killed"


class Doomed(CartPoleEnv):
    """As env 1, meets its `fate` in the method named `when`, until the board says "spared"."""

    def __init__(self, board, when=None, fate=None, helper=False):
        self.board, self.when, self.fate = board, when, fate
        name = multiprocessing.current_process().name  # Gymnasium's ends with the env's index
        self.chosen = name.endswith(">-1")
        board.note("made")
        if helper and ">-" in name:
            board.note("helpers", subprocess.Popen(["sleep", "3600"]).pid)
        self.visit("its constructor")
        super().__init__()

    def visit(self, name):
        if self.chosen and name == self.when and not self.board.read("spared"):
            self.board.note("met")
            self.fate()

    def reset(self, **kwargs):
        self.visit("reset")
        return super().reset(**kwargs)

    def step(self, action):
        self.visit("step")
        return super().step(action)

    def action_masks(self):
        self.visit("action_masks")
        return [True, True]

    def close(self):
        self.board.note("closed")
        self.visit("close")


@pytest.fixture
def impatient(monkeypatch):
    """Only the doomed call gets a short limit, so that a busy machine cannot fail another."""
    from minirl.envs._processes import _Line

    def shorten(when, board):
        def recv(line, plain=_Line.recv):
            if (line.index, line.doing) == (1, when) and not board.read("spared"):
                wait_until(lambda: board.read("met"), "the env met its fate")
                return plain(line)  # with the agent's own env_timeout
            short, line.timeout = line.timeout, None
            try:
                return plain(line)
            finally:
                line.timeout = short

        monkeypatch.setattr(_Line, "recv", recv)
        return SMALL | {"env_timeout": 0.5}

    return shorten


@pytest.mark.parametrize("when", ["its constructor", "reset", "step", "action_masks"])
@pytest.mark.parametrize("name", [name for name in FATES if name != "hangs in C"])
def test_a_fault_is_named_and_the_agent_goes_on(name, when, board, impatient):
    fate, message = FATES[name]
    options = impatient(when, board) if name == "hangs" else SMALL
    agent = PPO(partial(Doomed, board, when, fate), action_masks=True, **options)
    with pytest.raises(EnvError, match=f"(?s)^env 1 {message.format(when)}"):
        agent.learn(1, progress_bar=False)
    board.assert_all_ended()
    agent.save(board.folder / "agent.pt")
    agent.close()
    board.note("spared")
    with agent:
        assert agent.learn(1, progress_bar=False).num_timesteps == 12
    board.assert_all_ended()
    unclosed = board.read("met") if when == "its constructor" or name in DEATHS else []
    assert sorted(board.read("closed") + unclosed) == sorted(board.read("made"))


def test_an_env_that_misses_the_first_request_to_stop_is_still_closed(board):
    class Deaf(Doomed):
        def visit(self, name):
            if name == "reset" and multiprocessing.current_process().name[-3:] == ">-2":
                with suppress(SystemExit):
                    board.note("listening")
                    hang()
            elif name == "reset":
                wait_until(lambda: board.read("listening"), "env 2 was in its reset")
            super().visit(name)

    with pytest.raises(EnvError, match="env 1 died"):
        PPO(partial(Deaf, board, "reset", FATES["exits"][0]), **SMALL).collect()
    assert sorted(board.read("closed") + board.read("met")) == sorted(board.read("made"))


def test_a_slow_constructor_finishes_and_is_closed_after_another_has_failed(board):
    class Late(Doomed):
        def visit(self, name):
            if name == "its constructor" and multiprocessing.current_process().name[-3:] == ">-2":
                wait_until(lambda: board.read("met"), "env 1 failed")
                wait_until(lambda: not is_running(board.read("met")[0]), "env 1 was gone")
                time.sleep(0.2)  # time for a parent that does not wait to break this off
            super().visit(name)

    with pytest.raises(EnvError, match="env 1 raised"):
        PPO(partial(Late, board, "its constructor", explode), **SMALL).collect()
    assert sorted(board.read("closed") + board.read("met")) == sorted(board.read("made"))


@pytest.mark.parametrize("name", FATES)
def test_a_fault_in_close_is_a_warning(name, board, impatient):
    fate, message = FATES[name]
    options = impatient("close", board) if "hangs" in name else SMALL
    agent = PPO(partial(Doomed, board, "close", fate), **options).learn(1, progress_bar=False)
    with pytest.warns(RuntimeWarning, match=f"(?s)^env 1 {message.format('close')}"):
        agent.close()
    board.assert_all_ended()
    assert sorted(board.read("closed")) == sorted(board.read("made"))


def test_env_timeout_ends_an_env_that_no_signal_handler_can_reach(board, impatient, monkeypatch):
    monkeypatch.setattr("minirl.envs._processes._GRACE", 0.1)  # it would never close
    agent = PPO(partial(Doomed, board, "step", hang_in_c), **impatient("step", board))
    with pytest.raises(EnvError, match="env 1 timed out: step had not returned after 0.5 s"):
        agent.learn(1, progress_bar=False)
    board.assert_all_ended()


def test_an_env_that_dies_between_calls_is_named(board):
    agent = PPO(partial(Doomed, board), env_timeout=None, **SMALL).learn(1, progress_bar=False)
    os.kill(pid := int(board.read("made")[-1]), signal.SIGKILL)
    wait_until(lambda: not is_running(pid), "it died")
    with pytest.raises(EnvError, match=r"env \d died in step \(signal 9"):
        agent.learn(1, progress_bar=False)
    board.assert_all_ended()


def test_an_info_that_cannot_be_sent_is_named():
    class Leaky(CartPoleEnv):
        def step(self, action):
            return *super().step(action)[:4], {"callback": lambda: None}

    with pytest.raises(EnvError, match=r"(?s)env \d failed in step.*pickle"):
        PPO(Leaky, **SMALL).learn(1, progress_bar=False)


@pytest.mark.parametrize("how", ["close", "garbage"])
def test_envs_are_closed_once_and_their_own_processes_end(how, board):
    descriptors = len(os.listdir("/proc/self/fd"))
    agent = PPO(partial(Doomed, board, helper=True), **SMALL).learn(1, progress_bar=False)
    if how == "close":
        agent.close()
    else:
        del agent
    gc.collect()
    board.assert_all_ended()
    assert sorted(board.read("closed")) == sorted(board.read("made"))
    assert len(board.read("helpers")) == 3 and len(os.listdir("/proc/self/fd")) <= descriptors


def test_async_training_equals_sync_training():
    options = SMALL | {"n_steps": 32, "memory": "gru"}
    with (
        PPO("CartPole-v1", **options) as far,
        PPO("CartPole-v1", **options | {"vector": "sync"}) as near,
    ):
        weights = [agent.learn(150, progress_bar=False).parameters for agent in (far, near)]
    torch.testing.assert_close(*weights, rtol=0, atol=0)


def test_envs_that_use_global_generators_differ_and_repeat():
    class Global(CartPoleEnv):
        def reset(self, **kwargs):
            return [np.random.rand(), torch.rand(()).item(), 0, 0], super().reset(**kwargs)[1]

    firsts = []
    for _ in range(2):
        np.random.rand()
        with PPO(Global, **SMALL) as agent:
            firsts.append(agent.collect()[0].obs[0, :, :2])
    np.testing.assert_equal(*firsts)
    assert len(np.unique(firsts[0])) == 6


def test_an_env_may_use_torch_after_the_parents_thread_pool_has_run():
    def work():
        return (torch.ones(10**6) * 2).sum()

    class Torchy(CartPoleEnv):
        def step(self, action):
            work()
            return super().step(action)

    before = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        work()
        with PPO(Torchy, **SMALL) as agent:
            assert agent.collect()[0].real.all() and torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(before)


SPAWN = """
import multiprocessing, gymnasium, minirl
from gymnasium.envs.classic_control import CartPoleEnv

class FromANotebook(CartPoleEnv):
    def step(self, action):
        return super().step(action)[0], 7, True, False, {}

gymnasium.register("Notebook-v0", FromANotebook)
left_open = []
for method in "spawn", "forkserver":
    multiprocessing.set_start_method(method, force=True)
    before = set(multiprocessing.active_children())
    left_open.append(agent := minirl.PPO("Notebook-v0", vector="async", n_envs=1, n_steps=2))
    agent.learn(1, progress_bar=False)
    (child,) = set(multiprocessing.active_children()) - before
    print(type(child).__name__, agent.history.episode_returns, child.pid)
"""


def test_a_fresh_child_gets_an_env_that_no_file_defines_and_ends_with_the_program():
    done = subprocess.run([sys.executable, "-c", SPAWN], capture_output=True, text=True)
    assert (done.stderr, done.returncode) == ("", 0)
    for line, kind in zip(done.stdout.splitlines(), ["Spawn", "ForkServer"], strict=True):
        shown, _, pid = line.rpartition(" ")
        assert shown == f"{kind}Process [7.0, 7.0]" and not is_running(int(pid))


@contextmanager
def in_a_group_of_its_own(job):
    """Run `job` as a shell runs a program: in a new process group, with Python's SIGINT handler."""

    def main():
        os.setpgid(0, 0)
        torch.set_num_threads(1)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        job()

    process = multiprocessing.get_context("fork").Process(target=main)
    process.start()
    try:
        yield process
    finally:
        process.kill()
        process.join()


@pytest.mark.parametrize("vector", ["sync", "async"])
@pytest.mark.parametrize("moment", ["its constructor", "step", "update"])
def test_ctrl_c_to_the_process_group_leaves_the_agent_usable(vector, moment, board):
    def pause():
        if board.read("armed") and not board.read("interrupted"):
            board.note("waiting")
            hang()

    class Slow(Doomed):
        def visit(self, name):
            if name == moment:
                pause()

    class Agent(PPO):
        def loss(self, *args):
            if moment == "update":
                pause()
            return super().loss(*args)

    def job():
        with Agent(partial(Slow, board), **SMALL | {"vector": vector}) as agent:
            agent.learn(1, progress_bar=False)
            if moment == "its constructor":
                agent.close()
            board.note("armed")
            with pytest.raises(KeyboardInterrupt):
                agent.learn(1, progress_bar=False)
            board.note("interrupted")
            assert agent.num_timesteps == 12 and not agent.policy.training
            agent.save(board.folder / "agent.pt")
            assert agent.learn(24, progress_bar=False).history["timesteps"] == [12, 24, 36]

    with in_a_group_of_its_own(job) as process:
        sleepers = 3 if vector == "async" and moment != "update" else 1
        wait_until(lambda: len(board.read("waiting")) == sleepers, "the moment came")
        os.killpg(process.pid, signal.SIGINT)
        process.join(100)
        assert process.exitcode == 0
    assert Agent.load(board.folder / "agent.pt").num_timesteps == 12
    board.assert_all_ended()
    unfinished = sleepers * (moment == "its constructor")
    assert len(board.read("closed")) == len(board.read("made")) - unfinished


@pytest.mark.parametrize("when", ["its constructor", "step"])
@pytest.mark.parametrize("name", ["hangs", "hangs in C"])
def test_no_process_outlives_a_parent_that_is_killed(name, when, board):
    env = partial(Doomed, board, when, FATES[name][0], helper=True)
    with in_a_group_of_its_own(lambda: PPO(env, **SMALL).learn(1, progress_bar=False)) as process:
        wait_until(lambda: board.read("met") and len(board.read("helpers")) == 3, "an env hung")
        assert all(map(is_running, board.read("made") + board.read("helpers")))
        os.kill(process.pid, signal.SIGKILL)
        board.assert_all_ended()
