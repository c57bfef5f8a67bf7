"""`minirl.compare`, its table, and users' text in tables and plots."""

import math
import tempfile
from xml.etree import ElementTree

import gymnasium as gym
import matplotlib
import pytest
import torch

import minirl
from minirl import PPO
from minirl.testing import trials
from minirl.tools._comparing import Comparison
from minirl.tools.style import figure
from tests.helpers import learn

ODD = ["price_$_per_$", "_x", r"$\nosuch$", "<b>&", "a|b", r"5\$"]


@pytest.fixture(autouse=True)
def rescued_here(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def small(seed, env="CartPole-v1", **settings):
    return PPO(env, seed=seed, n_envs=2, n_steps=32, n_epochs=1, **settings)


def runs_of(*scores, key="episode_return"):
    return [{"timesteps": [10, 20], key: [0, score]} for score in scores]


def drawn_text(draw, path):
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        draw(path)
    return set(ElementTree.parse(path).getroot().itertext())


def test_it_trains_each_label_on_each_seed_as_the_field_guide_does(capsys, tmp_path):
    makers = {"a": small, 0.5: lambda seed: small(seed, gamma=0.5)}
    result = minirl.compare(makers, 128, seeds=2)
    assert "compare" in capsys.readouterr().err
    for label, agents in trials.compare(makers, 128, 2).items():
        assert [(a.seed, a.num_timesteps) for a in result.runs[label]] == [(0, 128), (1, 128)]
        assert [a.history["entropy"] for a in result.runs[label]] == [
            a.history["entropy"] for a in agents
        ]
    assert "compare" in capsys.readouterr().err
    assert minirl.evaluate(result.runs["a"][0], episodes=1).mean > 0
    kept = {label: [a.history for a in agents] for label, agents in result.runs.items()}
    assert str(Comparison(kept)) == str(result)
    assert "0.5 (2 seeds)" in drawn_text(lambda path: result.plot(path=path), tmp_path / "a.svg")


def test_the_table_has_the_values_worked_by_hand():
    table = Comparison({"a": runs_of(1, 2, 3), "b": runs_of(-1, -1, -1), "c": runs_of(0, 0)})
    for text in str(table), table._repr_html_():
        assert "2.00 (-0.48 to 4.48)" in text and "-3.00 (-5.48 to -0.52)" in text
        assert "0.00 (0.00 to 0.00)" in text and "after 20 steps" in text


def test_one_seed_has_no_interval():
    rows = str(Comparison({"a": runs_of(100), "b": runs_of(300, 500)})).splitlines()
    assert rows[1].endswith("100 (no interval)") and rows[2].endswith("+300 (no interval)")


def test_a_run_without_an_episode_is_not_dropped_from_a_mean(tmp_path):
    table = Comparison({"a": runs_of(5, math.nan), "b": runs_of(1, 1), "c": [minirl.History()]})
    rows = str(table).splitlines()
    assert rows[1].endswith("no episode ended in 1 of 2") and rows[2].endswith("(1.00 to 1.00)")
    assert rows[3].endswith("no episode ended in 1 of 1")
    result = minirl.compare({"short": lambda seed: small(seed, "Pendulum-v1")}, 64, 2)
    assert "no episode ended in 2 of 2" in str(result)
    assert "no episode has ended" in drawn_text(lambda p: result.plot(path=p), tmp_path / "a.svg")


def test_a_seed_that_is_not_passed_on_is_noticed():
    with pytest.raises(ValueError, match="runs of 'same' share a seed"):
        minirl.compare({"same": lambda seed: small(0)}, 64, 2)


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (({}, 64), "function of the seed"),
        (([small], 64), "function of the seed"),
        (({"a": "PPO"}, 64), "function of the seed"),
        (({"a": lambda seed: None}, 64), "expected 'a' to make an agent"),
        (({"a": small}, 0), "total_timesteps"),
        (({"a": small}, 64, 0), "seeds"),
        (({"a": small}, 64, [1, 1]), "different seeds"),
        (({"a": small}, 64, "12"), "seeds"),
        (({"a": small}, 64, 1, 5), "score must be a function"),
        (({"a": small}, 64, 1, lambda agent: math.nan), "one finite number"),
        (({"a": small}, 64, 1, None, 0), "jobs"),
    ],
)
def test_bad_input_is_named(args, words):
    with pytest.raises((TypeError, ValueError), match=words):
        minirl.compare(*args)


def test_labels_stay_text_in_the_table():
    table = Comparison({label: runs_of(1, 2) for label in [*ODD, "two\nlines", 1, "1"]})
    expected = [*ODD, r"'two\nlines'", "1", "1"]
    assert [line.split()[0] for line in str(table).splitlines()[1:-2]] == expected
    page = ElementTree.fromstring(f"<div>{table._repr_html_()}</div>")
    assert [row[0].text for row in page.find("table/tbody")] == expected


def test_labels_stay_text_in_a_plot_that_is_drawn_in_two_goes(tmp_path):
    _, ax = figure()
    ax.axhline(0, label="the user's own")
    minirl.plot({label: runs_of(1) for label in ODD[:3]}, ax=ax)
    rest = {label: runs_of(1) for label in [*ODD[3:], 1, "1"]}
    assert set(ODD) < drawn_text(lambda p: minirl.plot(rest, ax=ax, path=p), tmp_path / "a.svg")
    assert [t.get_text() for t in ax.get_legend().get_texts()] == ["the user's own", *ODD, "1", "1"]


@pytest.mark.parametrize("key", ODD[:3])
def test_keys_stay_text(key, tmp_path):
    history = minirl.History()
    history.append(10, {key: 1.0})
    assert key in drawn_text(lambda path: history.plot(key, path=path), tmp_path / "one.svg")
    assert key in drawn_text(lambda p: minirl.plot([history], key, path=p), tmp_path / "all.svg")


def test_a_wide_band_does_not_flatten_the_curves(tmp_path):
    low, high = minirl.plot(runs_of(100, 200), path=tmp_path / "a.svg").axes[0].get_ylim()
    assert -20 < low < 0 and 200 < high < 220


def test_a_score_and_a_list_of_seeds():
    result = minirl.compare({"a": small}, 64, [7, 3], score=lambda agent: 10 * agent.seed)
    assert [agent.seed for agent in result.runs["a"]] == [7, 3] and result.scores == {"a": [70, 30]}
    assert "50 (-204 to 304)" in str(result) and "final return" not in str(result).lower()


@pytest.mark.parametrize("error, jobs", [(KeyboardInterrupt, 1), (OSError, 1), (OSError, 2)])
def test_the_finished_runs_outlive_a_crash_or_a_stop(error, jobs, tmp_path):
    def make(seed):
        if seed == 3:
            raise error
        return small(seed)

    with pytest.raises(error) as caught:
        minirl.compare({"a/b": make}, 64, 4, jobs=jobs)
    (folder,) = tmp_path.glob("minirl-compare-*")
    assert str(folder) in caught.value.__notes__[-1]
    kept = [agent.history["loss"] for agent in caught.value.runs["a/b"]]
    assert len(kept) >= 4 - jobs
    assert [minirl.load(x).history["loss"] for x in sorted(folder.glob("*/*/agent.pt"))] == kept


@pytest.fixture
def gae():
    def gae(*args, **kwargs):  # as in a notebook: no other process can import it
        return -minirl.advantages.gae(*args, **kwargs)

    return gae


def test_jobs_change_no_number_and_take_lambdas_classes_ids_and_definitions(gae):
    class Own(PPO):
        def __post_init__(self):
            super().__post_init__()
            self.head, self.calls = torch.nn.Linear(4, 1), 0

        def loss(self, batch, dist, values):
            terms, self.calls = super().loss(batch, dist, values), self.calls + 1
            return terms | {"loss": terms["loss"] + self.head(batch.obs).square().mean()}

    def flipped(seed):
        with minirl.using(gae):
            return small(seed)

    def score(agent):
        return minirl.evaluate(agent, episodes=2, seed=0).mean

    gym.register("Local-v0", lambda: gym.make("CartPole-v1").unwrapped, max_episode_steps=20)
    makers = {"plain": small, "flipped": flipped, "id": lambda seed: small(seed, "Local-v0")}
    makers["own"] = lambda seed: Own(lambda: gym.make("CartPole-v1"), n_steps=8, seed=seed)
    try:
        one, two = (minirl.compare(makers, 128, 2, score, jobs) for jobs in (1, 2))
    finally:
        del gym.registry["Local-v0"]
    assert str(one) == str(two) and one.scores == two.scores
    for a, b in zip(*(sum(each.runs.values(), []) for each in (one, two)), strict=True):
        assert a.history.csv_rows() == b.history.csv_rows()
        torch.testing.assert_close(a.parameters, b.parameters, rtol=0, atol=0)
    assert one.runs["own"][0].calls == two.runs["own"][0].calls > 0
    assert one.runs["plain"][0].history["loss"] != one.runs["flipped"][0].history["loss"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_score_that_fails_loses_no_run_and_definitions_around_the_call_apply(jobs, gae):
    with minirl.using(gae):
        expected = learn(small(0)).history["loss"]
        with pytest.raises(ZeroDivisionError) as caught:
            minirl.compare({"a": small}, 64, 1, lambda agent: 1 / 0, jobs)
    (kept,) = caught.value.runs["a"]
    assert kept.num_timesteps == 64
    assert kept.history["loss"] == expected != learn(small(0)).history["loss"]
