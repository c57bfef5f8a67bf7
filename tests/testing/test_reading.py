"""The reading of a run names each symptom, and finds no fault in a healthy run."""

import numpy as np
import pytest

from minirl import A2C, PG, PPO
from minirl.testing import read_run

N = 40
RISING, FLAT = np.linspace(20, 500, N), 20 + np.sin(np.arange(N))


def history(**columns):
    healthy = {
        "episode_return": FLAT,
        "entropy": np.linspace(0.69, 0.4, N),
        "explained_variance": np.linspace(0, 0.9, N),
        "value_loss": 0.1,
        "approx_kl": 0.01,
        "clip_fraction": 0.1,
        "learning_rate": np.linspace(1e-3, 1e-5, N),
    }
    return {key: np.broadcast_to(x, N).tolist() for key, x in (healthy | columns).items()}


SYMPTOMS = {
    "entropy: entropy": {"entropy": 0.69 * 0.7 ** np.arange(N)},
    "log-std: entropy": {"entropy": np.linspace(1.4, -4, N)},
    "value-clipping: critic": {"explained_variance": 0.01},
    "wrong-diagnostics: KL": {"approx_kl": np.geomspace(0.01, 1, N)},
    "wrong-diagnostics: clipping": {"clip_fraction": 0.7},
}
ALWAYS = {
    "non-finite: finite losses": {"value_loss": [0.1] * (N - 1) + [np.nan]},
    "schedule-resume: learning rate": {"learning_rate": [*np.linspace(1e-3, 1e-4, N // 2)] * 2},
}


def found(findings):
    return [f"{finding.pitfall}: {finding.check}" for finding in findings]


@pytest.mark.parametrize("name", SYMPTOMS)
def test_a_symptom_is_a_fault_unless_returns_have_risen_and_stayed(name):
    assert found(read_run(history(**SYMPTOMS[name])).faults) == [name]
    report = read_run(history(episode_return=RISING, **SYMPTOMS[name]))
    assert report.ok and found(report.advice) == [name]
    fallen = np.where(np.arange(N) < N // 2, RISING, 30)
    assert found(read_run(history(episode_return=fallen, **SYMPTOMS[name])).faults) == [name]


@pytest.mark.parametrize("name", ALWAYS)
def test_some_findings_do_not_depend_on_the_returns(name):
    assert found(read_run(history(episode_return=RISING, **ALWAYS[name])).findings) == [name]


def test_noise_that_grows_is_named_and_a_gaussian_may_pass_through_zero():
    assert found(read_run(history(entropy=np.linspace(1.4, 5, N))).faults) == ["log-std: entropy"]
    assert not read_run(history(entropy=np.linspace(0.9, -0.2, N))).findings


def test_what_cannot_be_judged_is_listed():
    assert "no critic" in read_run(history(value_loss=0, explained_variance=0)).skipped["critic"]
    assert "do not vary" in read_run(history(explained_variance=-1)).skipped["critic"]
    report = read_run(PPO("CartPole-v1"))
    assert report.ok and not report.passed and "8 updates" in report.skipped["entropy"]
    with pytest.raises(TypeError, match="expected an agent"):
        read_run([1, 2])


def test_a_real_critic_that_is_never_trained_is_named():
    agent = A2C("Pendulum-v1", vf_coef=0, normalize_reward=False, seed=0)
    assert "value-clipping: critic" in found(read_run(agent.learn(5000, None, False)).findings)


def test_a_real_healthy_run_has_no_finding():
    report = read_run(PPO("CartPole-v1", seed=0).learn(6000, progress_bar=False).history)
    assert not report.findings and not report.skipped, report


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", [PPO, A2C, PG])
@pytest.mark.parametrize("env", ["CartPole-v1", "Pendulum-v1"])
def test_the_default_settings_give_no_fault(algorithm, env):
    report = read_run(algorithm(env, seed=0).learn(40_000, progress_bar=False))
    assert report.ok, report
