"""The anomaly detector. tests/benchmark/anomalies.py measures its rates on more sources."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tinyml.solvers.anomalies import learner
from tinyml.solvers.anomalies.alarm_level import students_t
from tests.benchmark.chip_detector import counts_for
from tests.data import lists
from tests.device.updates import interrupted_at
from tests.estimators.normal_rows import D, alarm_share, fan_samples, rates_of, trial
from tests.runtimes import ROOT, run
from tinyml.anomaly import AnomalyDetector, latest_worst_feature, worst_feature
from tinyml.modelfile import from_dict, load, save, to_dict
from tinyml.pipeline import make_pipeline
from tinyml.quantization import quantize
from tinyml.sensors import WindowFeatures
from tinyml.svm import OneClassSVM

SAMPLES = ROOT / "tests/samples/v2"


def saved(model, resumable=True):
    stream = io.BytesIO()
    save(model, stream, resumable)
    return stream.getvalue()


def normal(n, d=4, seed=0):
    return np.random.default_rng(seed).normal(size=(n, d))


@pytest.mark.parametrize("n_modes", [1, 3])
@pytest.mark.parametrize("source", ["normal", "fan"])
def test_false_alarms_and_catches_after_100_rows(source, n_modes):
    rates = np.array([0.05, 0.01, 0.001] if source == "normal" else [0.01])
    found = [rates_of(source, seed, n_modes, False, rates) for seed in range(12)]
    alarms, caught = np.mean(found, axis=0).T
    assert all(alarms < 2 * rates) and all(alarms > rates / 10)
    assert all(caught[rates >= 0.01] > 0.8)


@pytest.fixture(params=[False, True], ids=["at once", "in turns"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(learner, "IN_TURNS", request.param)


@pytest.fixture
def in_turns(monkeypatch):
    """Reviews are spread over rows, as on a board."""
    monkeypatch.setattr(learner, "IN_TURNS", True)


def test_online_too(either_way):
    found = [rates_of("normal", seed, 3, True, [0.01])[0] for seed in range(6)]
    alarms, caught = np.mean(found, axis=0)
    assert alarms < 0.02 and caught > 0.8


@pytest.mark.parametrize("interleaved", [False, True])
@pytest.mark.parametrize("source", ["one column apart", "all a little apart", "correlated"])
def test_it_finds_the_modes_and_the_fault(source, interleaved):
    taught, _, faulty, columns = trial(source, 0, 3, interleaved)
    detector = AnomalyDetector().fit(taught)
    assert len(detector.centers_) == 3
    assert np.mean(detector.worst_feature(faulty[::35]) == columns[::35]) > 0.9


@pytest.mark.parametrize("interleaved", [False, True])
def test_a_stream_of_many_blocks(interleaved):
    taught, fresh, faulty, _ = trial("normal", 1, 3, interleaved, 1500)
    detector = AnomalyDetector(0.05).fit(taught)
    assert len(detector.centers_) == 3
    assert alarm_share(detector, fresh) == pytest.approx(0.05, abs=0.02)
    assert alarm_share(detector, faulty) > 0.98


def test_a_rare_mode_gathers_its_rows_over_several_blocks():
    X = normal(1200)
    X[::100] += 50
    assert AnomalyDetector().fit(X).predict([[50] * 4, [25] * 4, [0] * 4]) == [1, -1, 1]


def test_glitches_are_not_learned():
    X = normal(400)
    X[[5, 50, 70, 130, 200, 260, 300, 390], [0, 1, 2, 3] * 2] = [9999, -127, 500, 1e9] * 2
    asked = np.r_[6 * np.eye(4), X[[5, 390]], 0 * X[:1]]
    assert lists(AnomalyDetector().fit(X).predict(asked)) == [-1] * 6 + [1]


@pytest.mark.parametrize(
    ("online", "n_samples", "span", "strength"),
    [(False, 40000, 39000, 5), (True, 16000, 15000, 2), (False, 16000, 4000, 20)],
)
def test_knocks_hide_no_lesser_fault(online, n_samples, span, strength, in_turns):
    chance = np.random.default_rng(strength)
    samples, healthy = (fan_samples(chance, 0, n)[:, :1] for n in (n_samples, 3200))
    ring = strength * np.exp(-np.arange(12) / 4) * np.cos(2 * np.arange(12))
    starts = chance.integers(64, span, 7)
    for at in starts:
        samples[at : at + 12, 0] += chance.uniform(0.3, 1.5) * ring
    windows, detector = WindowFeatures(1, 64, 32), AnomalyDetector()
    rows = windows.transform(samples)
    if online:
        for row in rows:
            detector.learn_one(row)
    else:
        detector.fit(rows)
    assert alarm_share(detector, windows.transform(healthy)) < 0.04
    assert alarm_share(detector, windows.transform(1.3 * healthy)) > 0.95
    assert detector.predict([rows[at // 32] for at in starts]) == [-1] * 7


def test_a_seldom_running_machine_is_normal():
    X = 0.01 * normal(500, 2)
    X[300:320] = 100 * X[300:320] + 900
    assert AnomalyDetector().fit(X).predict([[900, 900], [0, 0], [450, 450]]) == [1, 1, -1]


def test_a_column_that_comes_to_life_is_learned():
    X = normal(400)
    X[:200, 0] = 0
    assert alarm_share(AnomalyDetector().fit(X), normal(1000, seed=1)) < 0.03


@pytest.mark.parametrize("steps", [[100] * 4, [100] * 8, [60, 60, 60, 60, 130, 60, 60, 60]])
def test_many_modes_in_a_line(steps):
    speeds, n_modes = np.cumsum(steps)[:, None], len(steps)
    detector = AnomalyDetector().fit(normal(15 * n_modes, 1) + np.tile(speeds, (15, 1)))
    assert lists(detector.predict(speeds)) == [1] * n_modes
    assert lists(detector.predict(speeds + 30)) == [-1] * n_modes


def test_more_modes_than_it_has_room_for_are_still_normal():
    X = normal(120) + 30 * (np.arange(120) % 3)[:, None]
    for max_modes in (1, 2):
        detector = AnomalyDetector(max_modes=max_modes).fit(X)
        assert len(detector.centers_) == max_modes and alarm_share(detector, X) < 0.05


def test_constant_and_counting_columns():
    X = np.c_[normal(100, 1), np.zeros(100), np.full(100, 9.81), 8 + (np.arange(100) % 50 == 7)]
    detector = AnomalyDetector().fit(X)
    asked = [
        [0, 0, 9.81, 8],
        [0, 0, 9.81, 7],
        [0, 0.01, 9.81, 8],
        [0, 0, 9.82, 8],
        [0, 0, 9.81, 12],
    ]
    assert detector.predict(asked) == [1, 1, -1, -1, -1]
    assert detector.worst_feature(asked[2:]) == [1, 2, 3]
    assert detector.predict([[0, 3e38, 0, -3e38]]) == [-1]


def test_it_answers_from_its_first_row():
    detector = AnomalyDetector()
    for row in normal(12):
        detector.learn_one(row)
        assert load(io.BytesIO(saved(detector))).predict([row, [1e12] * 4]) == [1, -1]


def test_scores():
    X, detector = 2 * normal(50, seed=1), AnomalyDetector().fit(normal(100))
    distances = (abs(X - detector.centers_[0]) / detector.radii_[0]).max(axis=1)
    assert detector.score_samples(X) == pytest.approx(-distances, abs=1e-5)
    assert detector.decision_function(X) == pytest.approx(-distances - detector.offset_, abs=1e-5)
    assert lists(detector.predict(X)) == np.where(distances < 1, 1, -1).tolist()


@pytest.mark.parametrize("freedom", [10, 32, 98])
def test_wallaces_formula(freedom):
    exact = stats.t.isf(stats.norm.sf(3.5), freedom)
    assert students_t(3.5, freedom) == pytest.approx(exact, rel=0.01)


@pytest.mark.parametrize("online", [False, True])
def test_a_fan_that_changes_speed_behind_a_window(online):
    chance = np.random.default_rng(0)
    model = make_pipeline(WindowFeatures(3, 64, 64), AnomalyDetector())
    samples = np.concatenate([fan_samples(chance, mode, 2150) for mode in range(3)])
    if online:
        for sample in samples.tolist():
            model.learn_one(sample, None)
    else:
        model.fit(samples)
    healthy = fan_samples(chance, 1, 1280)
    knocked = healthy.copy()
    knocked[20::64, 1] += 1.5
    for each in (model, load(io.BytesIO(saved(model)))):
        assert sum(each.predict(healthy) == -1) <= 2 and lists(each.predict(knocked)) == [-1] * 20
        assert worst_feature(each, knocked) == [6 + 3] * 20  # the second channel's maximum
        each.reset()
        assert latest_worst_feature(each) is None
        assert each.push_block(knocked[:64]) == (-1,) and latest_worst_feature(each) == 6 + 3


def test_resuming_is_exact_and_parts_make_the_whole():
    X = normal(150) + 20 * (np.arange(150) % 2)[:, None]
    model = AnomalyDetector(0.02, block_size=32).fit(X[:50])
    model.learn_one(X[50])
    resumed = load(io.BytesIO(saved(model)), into=AnomalyDetector())
    for each in (model, resumed):
        for row in X[51:100]:
            each.learn_one(row)
    assert saved(resumed) == saved(model)
    whole = AnomalyDetector(0.02, block_size=32).fit(X)
    assert saved(resumed.partial_fit(X[100:])) == saved(whole)


def three_speeds(n):
    return trial("fan", 0, 3, True, n)[0].tolist()


def test_a_review_in_turns_resumes_at_any_row_and_comes_to_the_same(in_turns):
    X, model = three_speeds(125), AnomalyDetector(block_size=80)
    for i, row in enumerate(X[:-1]):
        resumed = None if i % 5 != 1 else load(io.BytesIO(saved(model)), into=AnomalyDetector())
        model.learn_one(row)
        if resumed:
            resumed.learn_one(row)
            assert saved(resumed) == saved(model)
        if i == 20:
            early = load(io.BytesIO(saved(model)), into=AnomalyDetector())
        elif i > 20:
            early.learn_one(row)
        if i == 90:
            queued = load(io.BytesIO(saved(model)), into=AnomalyDetector())
    assert queued._state.learner.n_rows == 91 and saved(early) == saved(model)
    whole = saved(AnomalyDetector(block_size=80).fit(X))
    assert saved(queued.partial_fit(X[91:])) == saved(model.partial_fit(X[-1:])) == whole


def test_a_turn_that_is_cut_short_changes_nothing(in_turns):
    model, calm = AnomalyDetector(block_size=32), AnomalyDetector(block_size=32)
    for i, row in enumerate(three_speeds(60)):
        if i % 4 == 3:
            assert interrupted_at(150, lambda row=row: model.learn_one(row))
            assert lists(model.radii_) == lists(calm.radii_)
        model.learn_one(row)
        calm.learn_one(row)
        assert saved(model) == saved(calm)


def test_a_full_queue_ends_its_review(in_turns, monkeypatch):
    monkeypatch.setattr(learner, "TURN_EFFORT", 1)
    X, model = normal(100), AnomalyDetector(block_size=32)
    for row in X[:-1]:
        model.learn_one(row)
    assert saved(model.partial_fit(X[-1:])) == saved(AnomalyDetector(block_size=32).fit(X))


def test_no_row_takes_a_chip_over_ten_million_instructions():
    assert max(counts_for(three_speeds(50))) < 10_000_000


def test_what_is_refused_changes_nothing():
    frame = pd.DataFrame(normal(40, 2), columns=["u", "v"])
    model = AnomalyDetector().partial_fit(frame)
    before = saved(model)
    for action, words in [
        (lambda: model.learn_one([1, 1e16]), "column 1: 1e.16 is too large"),
        (lambda: model.partial_fit([[1, 1], [1e16, 1]]), "row 1, column 0"),
        (lambda: model.learn_one([1, np.nan]), "column 1"),
        (lambda: model.partial_fit([[1, 2, 3]]), "3 columns, expected 2"),
        (lambda: model.partial_fit(frame[["v", "u"]]), "another order"),
        (lambda: model.learn_one(frame[["v", "u"]].iloc[0]), "another order"),
        (lambda: quantize(model, frame), "no 8-bit copy: use it as it is, in 16 bytes"),
        (lambda: worst_feature(OneClassSVM().fit(frame), frame), "only an AnomalyDetector"),
        (lambda: model.set_params(block_size=64).learn_one([0, 0]), "block_size"),
    ]:
        with pytest.raises(ValueError, match=words):
            action()
    assert saved(model.set_params(block_size=128)) == before


def test_the_sample_of_version_2_opens():
    assert (SAMPLES / "modes.tml").read_bytes()[4] == 2
    model, wanted = load(SAMPLES / "modes.tml"), json.loads((SAMPLES / "modes.json").read_text())
    assert model.decision_function(wanted["rows"]) == wanted["outputs"]
    assert model.predict(wanted["rows"]) == wanted["labels"]
    assert worst_feature(model, wanted["rows"]) == wanted["worst_features"]


@pytest.mark.parametrize(
    "change",
    [
        {"arrays": [[0, 0, 0, 0], [1, 1, 1, 0]]},
        {"sizes": [2, 1, 0], "arrays": [[], []]},
        {"sizes": [2, 2, 2]},
        {"sizes": [2, 1]},
    ],
)
def test_a_bad_model_is_refused(change):
    plain = to_dict(load(SAMPLES / "modes.tml"))
    plain["stages"][0].update(change)
    with pytest.raises(ValueError, match="invalid model"):
        from_dict(plain)


@pytest.mark.parametrize("runtime", ["micropython", "single", "monty"])
def test_other_interpreters_learn_the_same(runtime, tmp_path):
    X = np.float32(trial("fan", 0, 3, True, 60)[0][:, : D // 3]).tolist()
    script = f"""
from tinyml.anomaly import AnomalyDetector
X = {X}
detector = AnomalyDetector(block_size=48).fit(X[:40])
for row in X[40:-1]:
    detector.learn_one(row)
print([detector.partial_fit(X[-1:]).centers_, detector.radii_])
"""
    here = AnomalyDetector(block_size=48).fit(X)
    found = np.array(json.loads(run(runtime, script, tmp_path)))
    assert found == pytest.approx(np.array([here.centers_, here.radii_]), rel=0.01, abs=1e-5)


@pytest.mark.parametrize("name", ["AnomalyDetector", "RecursiveLeastSquares"])
def test_learning_holds_the_memory_that_it_promises(name, tmp_path):
    script = f"""
import gc
from tinyml.anomaly import AnomalyDetector
from tinyml.linear_model import RecursiveLeastSquares

def held():
    gc.collect()
    return gc.mem_alloc()

def teach(model, start, stop):
    for i in range(start, stop):
        model.learn_one([(i * i * (j + 3) + i) % 101 / 7 for j in range(18)], 1.5)
    return held()

def end_review(model):
    model.partial_fit([[1] * 18], [1.5])

def warm_up(model):
    teach(model, 0, 3)
    end_review(model)

warm_up({name}())
model = {name}()
marks = [teach(model, 0, 0), 0, 0, 0]
teach(model, 0, 40), end_review(model)
marks[1:3] = held(), teach(model, 40, 140)
end_review(model)
marks[3] = held()
print(marks[1] - marks[0], marks[3] - marks[1], marks[2] - marks[3])
print(model.memory_needed(0, 18, 1, True))
"""
    held, growth, in_review, promised = map(int, run("single", script, tmp_path, 160).split())
    assert promised <= held < promised + 2000 and growth < 200 and in_review < 8000
