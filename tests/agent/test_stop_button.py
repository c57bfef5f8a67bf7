"""A stopped run says so in two lines in IPython, and is still a `KeyboardInterrupt`."""

import pickle
import signal
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import minirl


def press_stop(agent):
    if agent.num_timesteps == 1024:
        signal.raise_signal(signal.SIGINT)


@pytest.fixture(autouse=True)
def ctrl_c_raises():
    """A process that was started in the background ignores SIGINT."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a shell takes it over
    config = Config(HistoryManager={"enabled": False})
    shell = InteractiveShell(config=config, ipython_dir=str(tmp_path))
    shell.push({"agent": minirl.A2C("CartPole-v1", seed=0), "press_stop": press_stop})
    return shell


def test_ipython_shows_two_lines_and_fails_the_cell(shell, capsys):
    result = shell.run_cell("agent.learn(1e6, press_stop)\nwent_on = True")
    first, second = capsys.readouterr().out.strip().splitlines()
    assert first == "KeyboardInterrupt: A2C stopped at step 1,024." and "intact" in second
    assert type(result.error_in_exec) is KeyboardInterrupt  # a failed cell ends a "Run All"
    assert "went_on" not in shell.user_ns
    assert shell.run_cell("agent.learn(1).num_timesteps").result == 1152


def test_an_error_keeps_its_traceback(shell, capsys):
    shell.run_cell("agent.learn(1, lambda agent: 1 / 0)")
    shown = capsys.readouterr().out
    assert "Traceback" in shown and "ZeroDivisionError" in shown and "intact" not in shown


def test_a_script_gets_a_plain_keyboard_interrupt():
    with pytest.raises(KeyboardInterrupt) as caught:
        minirl.A2C("CartPole-v1", seed=0).learn(1e6, press_stop, progress_bar=False)
    assert type(pickle.loads(pickle.dumps(caught.value))) is KeyboardInterrupt
