"""Large tables: the race that `tune` runs, and the warning that `train` gives. No clock is read."""

import random
from collections import Counter
from pathlib import Path

import pytest

from tinyml.matrix import Matrix
from tinyml.host.cli import main, tune_report
from tinyml.host.data import Dataset, Recipe
from tinyml.host.training.catalog import estimator_for
from tinyml.host.training.effort import size_of, validation_seconds
from tinyml.host.training.fitting import PipelinePlan
from tinyml.host.training.folds import folds_for
from tinyml.host.training.metric import Metric
from tinyml.host.training.trials import Budget, Result, TrialRunner
from tinyml.host.tuning.families import Family
from tinyml.host.tuning.race import Race, fold_count, growing_samples, thinned


def table(y, n_features=10, groups=()):
    X = Matrix(len(y), n_features)
    X.n_rows = len(y)
    for i in range(len(y)):
        X.data[i * n_features] = i
    return Dataset(X, y, Recipe([]), [], isinstance(y[0], float), list(groups))


@pytest.fixture(scope="module")
def prices():
    data = table([float(i) for i in range(16000)])
    return TrialRunner(data, thinned(data, folds_for(data, 4, 0), 0), None, 0, Metric("r2"))


def simulate(trials, seconds, scores, slowness=1):
    """Each trial takes `slowness` times its estimate, and gets its model's score, or else 0.5."""
    race, now, tried = Race(trials, Budget(seconds, 1, None)), 0.0, []
    while task := race.next(now):
        _, model, params, sample, int8 = task.trial
        estimator, n_rows = estimator_for(model, params, 0), len(sample.splits[0].train)
        needed = slowness * validation_seconds(estimator, size_of(trials.data), sample, int8)
        allowed = race.seconds_for(task, now)
        now += min(needed, allowed)
        result = Result(model, params, False, scores.get(model, 0.5), 1, 1, None, 10, [], b"")
        result.rows = n_rows
        race.report(task, [result] if needed <= allowed else [], now)
        tried.append((model, n_rows))
    return race, now, tried


@pytest.mark.parametrize("slowness", [0.5, 1, 2.5])
def test_the_race_starts_cheap_gives_the_leader_the_rows_and_keeps_time(prices, slowness):
    _, now, tried = simulate(prices, 120, {"boosting-regressor": 0.8, "svr": 0.7}, slowness)
    assert tried[:2] == [("ridge", 1000), ("tree-regressor", 1000)]
    assert [n for _, n in tried] == sorted(n for _, n in tried)
    assert ("boosting-regressor", 12000) in tried and ("svr", 12000) not in tried
    assert 60 < now <= 120


def test_what_there_was_no_time_for_is_named(prices):
    race, now, tried = simulate(prices, 3, {})
    assert now <= 3 and "svr" not in dict(tried)
    assert "--model svr" in tune_report.untried(race)
    assert "--model ridge" not in tune_report.untried(race)


def test_a_leader_too_slow_for_all_the_rows_is_searched_on_a_sample(prices):
    race, now, _ = simulate(prices, 60, {"svr": 0.9})
    best = min(race.eligible(), key=Result.rank)
    race.refit_winner(60 - now)
    assert best.model == "svr" and max(result.rows for result in race.eligible()) < 12000
    assert "run train with --model svr" in tune_report.notes_on(race, [best], best)[0]


def test_samples_grow_keep_each_class_and_share_no_row_with_the_test():
    data = table(["ok" if i % 50 else "fault" for i in range(15000)])
    samples = growing_samples(data, thinned(data, folds_for(data, fold_count(data), 0), 0), 0)
    earlier = set()
    for [(train, test)] in (sample.splits for sample in samples):
        assert earlier < set(train) and set(train).isdisjoint(test)
        assert Counter(data.y[i] for i in train)["fault"] == pytest.approx(len(train) / 50, abs=1)
        assert Counter(data.y[i] for i in test)["fault"] >= 100
        earlier = set(train)
    assert len(samples) == 3 and len(earlier) == 10000


def test_every_group_is_still_tested():
    data = table([i % 2 for i in range(12000)], groups=[(str(i // 3000),) for i in range(12000)])
    splits = thinned(data, folds_for(data, None, 0), 0).splits
    assert [{i // 3000 for i in test} for _, test in splits] == [{0}, {1}, {2}, {3}]


def write_line(n, n_features=2):
    noise = random.Random(0).random
    rows = [[round(noise(), 4) for _ in range(n_features)] for _ in range(n)]
    Path("d.csv").write_text("".join(",".join(map(str, [*r, r[0] - r[1]])) + "\n" for r in rows))


def test_the_winner_learns_from_all_the_rows_and_a_large_one_gets_a_note(tinyml, monkeypatch):
    families = [Family("knn-regressor", {}), Family("tree-regressor", {}, {"max_depth": 2})]
    monkeypatch.setattr("tinyml.host.tuning.schedule.families_for", lambda *_: families)
    monkeypatch.setattr(tune_report, "LARGE_FILE", 10000)
    write_line(2100)
    words = "tune d.csv --target last --seconds 600 -o m.tml --json".split()
    report = tinyml(*words)
    assert (report["model"], report["rows"], report["untried"]) == ("knn-regressor", 2100, [])
    assert "nearest of 2,100 rows" in tinyml("info", "m.tml")
    assert "too many for most boards, while" in report["notes"][-1]
    small = tinyml(*words, "--max-bytes", 10000)
    assert Path("m.tml").stat().st_size == small["file_bytes"] <= 10000


@pytest.mark.parametrize(
    "options, expected",
    [
        ("", ["svr may take about", "minutes on 9,000 rows", "--folds 0", "--model ridge"]),
        ("--model forest-regressor --set n_estimators=900 --folds 0", ["--model boosting-regr"]),
        ("--model one-class", ["--model anomaly"]),
        ("--model ridge", []),
    ],
)
def test_a_long_fit_is_announced_before_it_starts(tinyml, capsys, monkeypatch, options, expected):
    heard = []

    def fit(*_):
        heard.append(capsys.readouterr().err)
        raise KeyboardInterrupt

    monkeypatch.setattr(PipelinePlan, "fit", fit)
    write_line(9000)
    assert main(f"train d.csv --target last -o m.tml --json {options}".split()) == 130
    assert all(words in heard[0] for words in expected) and bool(heard[0]) == bool(expected)
