"""The benchmarks compare like with like, and the command line repeats their runs."""

import importlib
import math

import pytest

import minirl
from minirl.tools._cli import main
from nbs._site.notebooks import NBS


@pytest.fixture
def runner(monkeypatch):
    monkeypatch.syspath_prepend(NBS / "benchmarks")
    return importlib.import_module


@pytest.mark.parametrize("row", ["CartPole", "StatelessCartPole, LSTM", "HalfCheetah"])
def test_both_libraries_do_the_same_work(runner, monkeypatch, row):
    contenders, work = runner("contenders"), runner("speed").ROWS[row][0]
    agents, counting = [], contenders._counting
    monkeypatch.setattr(contenders, "_counting", lambda a, f: agents.append(a) or counting(a, f))
    steps = [
        train() for train in (contenders.ours(contenders.minirl_agent(work)), contenders.sb3(work))
    ]
    assert steps == [work.n_envs * work.n_steps] * 2

    ours, theirs = agents
    sizes = [sorted(p.numel() for p in agent.policy.parameters()) for agent in agents]
    assert sizes[0] == sizes[1]
    for optimizer in ours.optim, theirs.policy.optimizer:
        taken = {int(state["step"]) for state in optimizer.state.values()}
        assert taken == {work.n_epochs * math.ceil(steps[0] / work.batch_size)}


@pytest.mark.parametrize("task", ["Hopper", "RepeatFirstEasy"])
def test_the_command_line_repeats_a_row(runner, tmp_path, task):
    returns = runner("returns")
    env, memory, _ = returns.TASKS[task]
    flags = f"--seed 1 --total-timesteps 2048 --n-envs 2 --out {tmp_path}".split()
    flags += ["--memory", memory] if memory else ["--config", str(returns.PRESETS[task])]
    assert main(["train", env, *flags]) == 0
    agent = minirl.load(tmp_path / "agent.pt", env=env)
    result = returns.ours(task, 1, total_timesteps=2048, n_envs=2)
    recent = agent.history.episode_returns[-100:]
    assert result["curve"][-1][2] == pytest.approx(sum(recent) / len(recent), abs=1e-3)
