"""`minirl probe` runs a script as it stands, harms none of its files and leaves nothing running."""

import os
import signal
import sys
from pathlib import Path

import pytest

from minirl.tools._cli import main
from tests.helpers import ROOT, is_running, linux_only, wait_until

pytestmark = linux_only
# A learner with no PyTorch: it mostly takes the action that was best for the observation.
TABLE = """
import sys, gymnasium, numpy as np
env, rng = gymnasium.make(sys.argv[1]), np.random.default_rng(0)
assert "minirl" not in sys.modules
q = np.zeros((env.observation_space.shape[0], env.action_space.n))
for step in range(STEPS):
    state = env.reset(seed=None if step else 0)[0].argmax()
    action = rng.integers(q.shape[1]) if step < 200 else q[state].argmax()
    q[state, action] = SIGN * env.step(action)[1]
"""
CHILD = """
import os, signal, subprocess, sys
signal.signal(signal.SIGTERM, signal.SIG_IGN)
child = subprocess.Popen(["sleep", "600"])
open(sys.argv[2], "a").write(f"{os.getpid()} {child.pid} ")
"""


def table(steps=10**9, sign=1):
    return TABLE.replace("STEPS", str(steps)).replace("SIGN", str(sign))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("minirl.testing._scripts.GRACE", 0.1)

    def run(script, flags="--only observation", *words):
        Path("train.py").write_text(script)
        command = [sys.executable, "train.py", "{env}", *words]
        status = main(["probe", "--steps", "2000", *flags.split(), "--", *command])
        out, err = capsys.readouterr()
        return status, " ".join(out.split()), err

    return run


def test_a_sound_script_passes_and_the_other_kind_of_action_is_skipped(run):
    status, out, err = run(table(), "--only reward observation continuous-actions --memory")
    assert status == 0 and "no faults" in out and "only discrete actions" in out, out
    assert "observation:" in err and "100% right" in err


def test_a_faulty_script_is_a_fault(run):
    status, out, _ = run(table(sign=-1), "")
    assert status == 1 and "FAULT: reward" in out and "sign of the loss" in out


@pytest.mark.parametrize(
    "case, probe, page",
    [
        ("known done-one-step-late", "true-end", "two-masks"),
        ("blind shuffled-steps", "long-memory", "shuffled-time"),
    ],
)
def test_a_planted_fault_of_the_benchmark_is_named(run, monkeypatch, case, probe, page):
    monkeypatch.syspath_prepend(ROOT / "nbs/benchmarks")
    import probing

    sources = {k: probing.source(x, edits) for k, (x, _, edits) in probing.cases().items() if edits}
    assert len(set(sources.values())) == 30  # each patch applies, and changes its script
    script = "import sys; sys.argv.insert(1, '--env-id')\n" + sources[case]
    status, out, _ = run(script, f"--only {probe} --steps 8000")
    assert status == 1 and f"pitfalls/{page}" in out, out


def test_the_script_reads_its_folder_and_cannot_change_it(run):
    Path("conf").mkdir()
    Path("conf/a.txt").write_text("a")
    Path("model.pt").write_text("mine")
    start = "assert open('conf/a.txt').read() == 'a'\nopen('model.pt', 'w').write('probe')\n"
    start += "import sys; assert sys.argv[2:] == ['--traceback', '--steps', '--']\n"
    assert run(start + table(), "--only observation", "--traceback", "--steps", "--")[0] == 0
    assert Path("model.pt").read_text() == "mine"
    assert sorted(path.name for path in Path().iterdir()) == ["conf", "model.pt", "train.py"]


def test_a_large_file_on_the_command_line_is_not_written_to(run):
    Path("big.pt").write_bytes(content := bytes(2**22))
    start = "import sys; open(sys.argv[2], 'w').write('probe')\n"
    assert run(start + table(), "--only observation", "big.pt")[0] == 0
    assert Path("big.pt").read_bytes() == content


def test_a_crash_shows_the_output_and_names_no_page(run):
    status, out, _ = run("print('loading \\x1b[2J')\n1 / 0")
    assert status == 1 and "| loading \\x1b[2J" in out and "ZeroDivisionError" in out
    assert "field guide" not in out


def test_a_script_that_ends_early_or_never_steps_is_not_called_faultless(run):
    status, out, _ = run(table(steps=300))
    assert status == 1 and "too little" in out and "let it train for 2,000" in out
    status, out, _ = run("import time; time.sleep(600)", "--patience 0.5")
    assert status == 1 and "took no step" in out


def test_the_script_and_its_children_are_ended_though_they_refuse(run, tmp_path):
    assert run(CHILD + table(), "--only observation", str(pids := tmp_path / "pids"))[0] == 0
    wait_until(lambda: not any(map(is_running, pids.read_text().split())), "they have ended")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_the_command_ends_the_script(run, tmp_path, number):
    script = CHILD + table(steps=10) + f"os.kill({os.getpid()}, {number:d})\nchild.wait()"
    assert run(script, "--only observation", str(pids := tmp_path / "pids"))[0] == 130
    wait_until(lambda: not any(map(is_running, pids.read_text().split())), "they have ended")


@pytest.mark.parametrize(
    "line, message",
    [
        ("probe", "with {env} where"),
        ("probe -- python ppo.py", "with {env} where"),
        ("probe python ppo.py {env}", "put -- before"),
        ("probe -- no-such-program {env}", "no program 'no-such-program'"),
        ("probe --only rewards -- sh {env}", "only must name"),
    ],
)
def test_a_mistake_in_the_command_is_an_error(capsys, line, message):
    assert main(line.split()) == 1 and message in capsys.readouterr().err
