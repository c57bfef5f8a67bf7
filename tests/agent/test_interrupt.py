"""Ctrl-C, or Jupyter's stop button, at any line of `learn` leaves the agent usable."""

import contextlib
import gc
import sys
from pathlib import Path

import pytest
import torch

import minirl

TRACED = str(Path(minirl.__file__).parent), contextlib.__file__, torch.autograd.grad_mode.__file__


SWITCHES = "active", "mode", "_read", "_write", "interruptible"


def lines_run_by(function, interrupt_at=None):
    """Each line of minirl that `function` runs. KeyboardInterrupt is raised before one of them."""
    seen = {}

    def trace(frame, event, arg):
        file, name = frame.f_code.co_filename, frame.f_code.co_name
        if not file.startswith(TRACED):
            return None
        caller = ()
        if not file.startswith(TRACED[0]) or name in SWITCHES:
            caller = frame.f_back.f_code.co_name, frame.f_back.f_lineno  # each use of it

        def trace_lines(frame, event, arg):
            if event == "line":
                here = file, name, frame.f_lineno, *caller
                seen[here] = None
                if here == interrupt_at:
                    raise KeyboardInterrupt
            return trace_lines

        return trace_lines

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        function()
    finally:
        sys.settrace(before)
    return list(seen)


def faults_of(agent, random_state):
    history = agent.history
    episodes = history.episode_returns, history.episode_lengths, history.episode_timesteps
    holds = {
        "columns of one length": len({len(column) for column in history.values()}) == 1,
        "episode lists of one length": len(set(map(len, episodes))) == 1,
        "gradients on": torch.is_grad_enabled(),
        "eval mode": not any(module.training for module in agent.policy.modules()),
        "the caller's random state": torch.equal(torch.get_rng_state(), random_state),
        "its own stream is free": not agent.random._inside,
    }
    return [name for name, true in holds.items() if not true]


def interrupt(agent, function, line):
    """A notebook holds on to the traceback, so look both before and after it is let go."""
    random_state, kept = torch.get_rng_state(), None
    try:
        assert line not in lines_run_by(function, interrupt_at=line), "the interrupt was swallowed"
    except KeyboardInterrupt as error:
        kept = error
    assert not faults_of(agent, random_state), line
    torch.rand(1)
    random_state = torch.get_rng_state()
    del kept
    gc.collect(0)
    assert not faults_of(agent, random_state), line


@pytest.mark.parametrize("call", ["predict", "evaluate"])
def test_an_interrupt_while_switching_modes_leaves_nothing_switched(call):
    agent = minirl.PPO("CartPole-v1", env_kwargs={"max_episode_steps": 2}, net_arch=[4])
    function = {
        "predict": lambda: agent.predict([0, 0, 0, 0], deterministic=True),
        "evaluate": lambda: minirl.evaluate(agent, episodes=1),
    }[call]
    lines = [line for line in lines_run_by(function) if len(line) > 3]
    assert len(lines) > 20
    for line in lines:
        interrupt(agent, function, line)


@pytest.mark.parametrize("stride", [20, pytest.param(1, marks=pytest.mark.slow)])
def test_an_interrupt_at_any_line_leaves_the_agent_usable(tmp_path, stride):
    settings = dict(n_envs=2, n_steps=3, n_epochs=1, memory="lstm", memory_size=4, net_arch=[4])
    agent = minirl.PPO("CartPole-v1", env_kwargs={"max_episode_steps": 2}, seed=0, **settings)

    def learn():
        agent.learn(1, progress_bar=False)

    learn()
    lines = lines_run_by(learn)
    assert len(lines) > 200
    delicate = [x for x in lines if Path(x[0]).name == "history.py" or len(x) > 3]
    for line in dict.fromkeys(lines[::stride] + delicate):
        interrupt(agent, learn, line)
        assert not agent.is_learning, line
        steps = agent.num_timesteps
        learn()
        assert agent.num_timesteps == steps + 6 == agent.history["timesteps"][-1]
    agent.save(tmp_path / "agent.pt")
    assert minirl.load(tmp_path / "agent.pt").num_timesteps == agent.num_timesteps
