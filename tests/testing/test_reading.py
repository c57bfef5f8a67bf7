"""The reading of a run names one cause, from any library's log, and none in a healthy run."""

import subprocess
import sys

import numpy as np
import pytest

from minirl import A2C, PG, PPO
from minirl.testing import read_run
from minirl.testing._logs import open_log
from minirl.tools import TensorBoardLogger
from minirl.tools._cli import main
from tests.helpers import ROOT, learn

N = 40
T = np.arange(N)
GOOD, FLAT = np.minimum(20 + 30 * T, 500), 20 + np.sin(T)


def history(**columns):
    healthy = {
        "episode_return": GOOD,
        "episode_length": 50 + np.cos(T),
        "entropy": np.linspace(0.69, 0.4, N),
        "explained_variance": np.linspace(0.8, 0.9, N),
        "value_loss": 0.1,
        "approx_kl": 0.01,
        "clip_fraction": 0.1,
        "learning_rate": np.linspace(1e-3, 1e-5, N),
    }
    return {key: np.broadcast_to(x, N).tolist() for key, x in (healthy | columns).items()}


def flat(**columns):
    return {"episode_return": FLAT} | columns


STALLED = np.minimum(20 + 8 * T, 50) + np.sin(T)
CASES = {  # the words of the one finding: its check, whether it is a fault, its page, the columns
    "from 1e-06 to 0.0003": ("KL", True, "", flat(
        approx_kl=1e-8, learning_rate=1e-6, entropy=0.69, explained_variance=-1.5)),
    "from 0.3 to 0.001": ("KL", True, "", flat(approx_kl=27 * (T == 0), learning_rate=0.3)),
    "0.001, is typical": ("KL", True, "", flat(clip_fraction=0.7)),
    "updates are too large": ("KL", False, "", {"approx_kl": 0.17}),
    "never found": ("reward signal", True, "", {"episode_return": -200, "explained_variance": -2}),
    "do nothing": ("finishing", True, "", {
        "episode_return": -30 * 0.9**T, "episode_length": 999, "explained_variance": 0.1}),
    "collapsed": ("peak", True, "", {"episode_return": np.where(T < 25, GOOD, 30)}),
    "stopped exploring too": ("entropy", True, "entropy", flat(entropy=0.69 * 0.7**T)),
    "from 1.4 to -": ("entropy", True, "log-std", flat(entropy=np.linspace(1.4, -4, N))),
    "too random": ("entropy", True, "log-std", flat(entropy=np.linspace(1.4, 5, N))),
    "normalize_reward=True": ("critic", True, "value-clipping", flat(
        explained_variance=0.01, value_loss=5000)),
    "lstm": ("memory", True, "", {
        "episode_return": STALLED, "episode_length": STALLED, "explained_variance": 0.4}),
    "still rising": ("progress", False, "", {"episode_return": 20 + 5 * T}),
    "has not risen": ("progress", True, "", flat()),
    "at update 40": ("finite losses", True, "non-finite", {"value_loss": [0.1] * 39 + [np.nan]}),
    "jumps": ("schedule", False, "schedule-resume", {"learning_rate": [*1e-3 / (1 + T[:20])] * 2}),
}  # fmt: skip


@pytest.mark.parametrize("words", CASES)
def test_each_cause_gives_one_finding_whose_check_has_not_passed(words):
    *expected, columns = CASES[words]
    report = read_run(history(**columns))
    assert [[f.check, f.fault, f.pitfall] for f in report.findings] == [expected], report
    assert words in report.findings[0].message and expected[0] not in report.passed


def test_a_solved_task_may_have_a_confident_policy_and_an_idle_critic():
    columns = {"entropy": 0.69 * 0.7**T, "explained_variance": -2, "episode_length": GOOD}
    report = read_run(history(**columns))
    assert not report.findings and not report.skipped and "no faults" in repr(report)


def test_what_cannot_be_judged_is_listed_and_is_not_called_faultless():
    assert "no critic" in read_run(history(value_loss=0, explained_variance=0)).skipped["critic"]
    assert "do not vary" in read_run(history(explained_variance=-1)).skipped["critic"]
    no_returns = {k: v for k, v in history().items() if "episode" not in k}
    for run in PPO("CartPole-v1"), {"episode_return": GOOD}, no_returns:
        report = read_run(run)
        assert report.ok and "too little" in repr(report) and "no faults" not in repr(report)
    with pytest.raises(TypeError, match="expected an agent"):
        read_run([1, 2])
    with pytest.raises(ValueError, match="expected the metrics of.*'score'"):
        read_run({"score": [1, 2]})


def test_advice_leaves_out_what_the_run_has():
    agent = learn(A2C("Pendulum-v1", vf_coef=0, n_steps=64, seed=0), 20_000)
    fix = next(f.mend for f in read_run(agent).faults if f.check == "critic")
    assert "vf_coef=0.5" in fix and "normalize_reward" not in fix and "clip" not in fix


@pytest.mark.parametrize(
    "env, steps, settings, words",
    [
        ("CartPole-v1", 5000, {"learning_rate": 1e-6}, "rate is too low"),
        ("MountainCar-v0", 12_000, {"normalize_obs": False}, "never found"),
        ("MountainCarContinuous-v0", 48_000, {"n_epochs": 3}, "do nothing"),
        ("minirl/StatelessCartPole-v0", 25_000, {}, "partially observable"),
    ],
)
def test_a_real_failure_is_named(env, steps, settings, words):
    report = read_run(learn(PPO(env, seed=0, **settings), steps))
    assert [words in f.evidence for f in report.faults] == [True], report


def test_every_form_of_a_run_gives_the_same_columns(tmp_path):
    agent = learn(
        PPO("CartPole-v1", n_envs=2, n_steps=64, seed=0), 1024, TensorBoardLogger(tmp_path / "tb")
    )
    agent.save(tmp_path / "agent.pt")
    agent.history.to_csv(tmp_path / "log.csv")
    wanted = open_log(agent)
    for name in "", "agent.pt", "log.csv", "tb":
        columns = open_log(tmp_path / name).columns
        assert columns.keys() == wanted.columns.keys()
        for key, column in wanted.columns.items():
            np.testing.assert_allclose(columns[key], column, rtol=1e-6)
    assert open_log(tmp_path).settings["env"] == wanted.settings["env"] == "CartPole-v1"


def test_sb3s_csv_and_tensorboard_are_read_however_they_were_saved(tmp_path, capsys):
    import stable_baselines3 as sb3
    from stable_baselines3.common.logger import configure

    model = sb3.PPO("MlpPolicy", "CartPole-v1", learning_rate=0.3, n_steps=128, seed=0)
    model.set_logger(configure(str(tmp_path), ["csv", "tensorboard"]))
    model.learn(1024).logger.close()
    text, clean = (tmp_path / "progress.csv").read_text(), open_log(tmp_path / "progress.csv")
    assert min(clean.columns["entropy"]) >= 0
    european = text.replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    for content, encoding in (european, "utf-8-sig"), (text.replace(",", "\t") + "\n\n", "utf-16"):
        (tmp_path / "saved.txt").write_text(content, encoding)
        assert open_log(tmp_path / "saved.txt") == clean
    for name in "progress.csv", "":
        assert main(["doctor", str(tmp_path / name)]) == 1
        assert "Lower it from 0.3 to" in capsys.readouterr().out


def test_cleanrls_episodes_are_averaged_by_update_and_its_arguments_are_read():
    log = open_log(ROOT / "nbs/benchmarks/bugs/logs/01")
    assert log.settings["env"] == "LunarLander-v2" and log.settings["learning_rate"] == 1e-5
    assert len(log.columns["episode_return"]) == len(log.columns["approx_kl"]) == 100_000 // 1024


def test_the_command_reads_every_seed_and_says_what_it_cannot_read(tmp_path, capsys):
    main(["doctor", str(ROOT / "tests/release/e9df2b3/seeds")])
    assert capsys.readouterr().out.count("updates: ") == 2
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    (tmp_path / "bad.csv").write_text("entropy\n0.5\nhigh\n")
    for words, message in [
        (["other.csv"], "got ['a', 'b']"),
        (["bad.csv"], "entropy in row 3 is 'high'"),
        (["missing"], "there is no run at"),
        (["bad.csv", "--gamma", "0.9"], "leave out --gamma"),
    ]:
        assert main(["doctor", str(tmp_path / words[0]), *words[1:]]) == 1
        assert message in capsys.readouterr().err


def test_a_plain_import_reaches_it():
    subprocess.run([sys.executable, "-c", "import minirl; minirl.testing.read_run"], check=True)


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", [PPO, A2C, PG])
def test_the_default_settings_give_no_fault(algorithm):
    report = read_run(learn(algorithm("CartPole-v1", seed=0), 40_000))
    assert report.ok, report
