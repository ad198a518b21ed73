"""--metric, baselines and probabilities, and what the commands make of a rare class."""

import csv
import io
import random
import shlex
from pathlib import Path

import pytest
from sklearn import metrics

from tests.data import EXAMPLES
from tinyml.host.tuning.families import Family, GridAxis

PENGUINS = EXAMPLES / "data/penguins.csv"


def write_faults(n=400, every=20, shift=1.5):
    """One row in `every` is a fault, whose x is larger by `shift` deviations."""
    noise = random.Random(0).gauss
    labels = ["ok" if i % every else "fault" for i in range(n)]
    rows = [f"{noise(shift * (y == 'fault'), 1):.3f},{noise(0, 1):.3f},{y}" for y in labels]
    Path("d.csv").write_text("\n".join(["x,z,y", *rows]))
    return labels


def predicted(tinyml, *words):
    return list(csv.DictReader(io.StringIO(tinyml("predict", "m.tml", *words))))


def test_each_metric_of_two_classes_is_scikit_learns(tinyml):
    y = write_faults()
    tinyml(*"train d.csv --target y --model logistic --set class_weight=balanced -o m.tml".split())
    rows = predicted(tinyml, "d.csv", "--probabilities")
    truth, said = [c == "fault" for c in y], [row["prediction"] == "fault" for row in rows]
    chances = [float(row["probability_fault"]) for row in rows]
    for name, score, baseline in [
        ("accuracy", metrics.accuracy_score(truth, said), 0.95),
        ("balanced_accuracy", metrics.balanced_accuracy_score(truth, said), 0.5),
        ("f1", metrics.f1_score(truth, said), 0),
        ("f1_macro", metrics.f1_score(truth, said, average="macro"), 0.95 / 1.95),
        ("precision", metrics.precision_score(truth, said), 0),
        ("recall", metrics.recall_score(truth, said), 0),
        ("roc_auc", metrics.roc_auc_score(truth, chances), 0.5),
        ("average_precision", metrics.average_precision_score(truth, chances), 0.05),
        ("neg_log_loss", metrics.log_loss(truth, chances), metrics.log_loss(truth, [0.05] * 400)),
    ]:
        report = tinyml("evaluate", "m.tml", "d.csv", "--metric", name, "--json")
        assert (report["score"], report["baseline"]) == pytest.approx((score, baseline), abs=1e-5)
    of_ok = tinyml("evaluate", "m.tml", "d.csv", "--metric", "recall", "--positive", "OK")
    assert f"Recall for 'ok': {metrics.recall_score(truth, said, pos_label=False):.4f}" in of_ok


@pytest.mark.parametrize("options", ["bayes", "tree --set max_depth=1 --int8"])
def test_probabilities_and_metrics_of_three_classes(tinyml, options):
    tinyml("train", PENGUINS, "--target", "species", "--model", *options.split(), "-o", "m.tml")
    y = [row["species"] for row in csv.DictReader(PENGUINS.open())]
    rows, classes = predicted(tinyml, PENGUINS, "--probabilities"), sorted(set(y))
    chances = [[float(row[f"probability_{c}"]) for c in classes] for row in rows]
    assert [row["prediction"] for row in rows] == [classes[p.index(max(p))] for p in chances]
    assert [sum(p) for p in chances] == pytest.approx([1] * 344, abs=1e-5)
    area = tinyml("evaluate", "m.tml", PENGUINS, "--metric", "roc_auc", "--json")["score"]
    assert area == pytest.approx(metrics.roc_auc_score(y, chances, multi_class="ovr"), abs=1e-6)


def test_errors_are_in_the_targets_units_and_tune_takes_the_least(tinyml, monkeypatch):
    Path("d.csv").write_text("x,y\n" + "".join(f"{x % 7},{1000.5 * (x % 7)}\n" for x in range(70)))
    words = "d.csv --target y --metric mae -o m.tml --json".split()
    report = tinyml("train", *words, "--model", "linear")
    assert report["baseline"] == pytest.approx(1000.5 * 12 / 7) and report["score"] < 0.01
    ridge = Family("ridge", {"alpha": GridAxis([0.01, 1.0, 100.0], 100.0)})
    monkeypatch.setattr("tinyml.host.tuning.schedule.families_for", lambda *_: [ridge])
    report = tinyml("tune", *words, "--seconds", 600, "--plot", "f.svg")
    assert report["params"] == {"alpha": 0.01} and 0 < report["score"] < 20


@pytest.mark.parametrize(
    "words, hint",
    [
        ("train d.csv --metric best", "choose from accuracy"),
        ("train d.csv --metric r2", "does not suit a target of classes"),
        ("train d.csv --metric f1 --positive faulty", "the classes are 'fault', 'ok'"),
        ("train d.csv --positive ok", "needs a --metric"),
        ("train d.csv --metric log_loss", "probability=true"),
        ("train d.csv --metric f1 --model anomaly", "learns from none"),
        ("predict m.tml d.csv --probabilities", "probability=true"),
    ],
)
def test_mistakes(tinyml, words, hint):
    write_faults(60)
    tinyml(*"train d.csv --target y --folds 0 -o m.tml".split())
    assert hint in tinyml(*words.split(), "--target", "y", "-o", "out", status=2)
    assert not Path("out").exists()


def test_a_class_that_is_never_found_is_named(tinyml):
    write_faults(shift=0)
    text = tinyml(*"train d.csv --target y --model logistic -o m.tml".split())
    assert "Always guessing 'ok' scores 0.9500" in text
    assert "finds none of the 20 cases of 'fault'; try --set class_weight=balanced" in text
    assert "finds none of the 20" in tinyml("evaluate", "m.tml", "d.csv")


@pytest.fixture
def logistic_alone(monkeypatch):
    """With one model to try, the search ends by itself, however slow the machine."""
    family = Family("logistic", {})
    monkeypatch.setattr("tinyml.host.tuning.families._classifier_families", lambda *_: [family])


def test_tune_looks_for_a_rare_class_unless_told_otherwise(tinyml, logistic_alone):
    write_faults(shift=1)
    words = "tune d.csv --target y --seconds 600 -o m.tml".split()
    report = tinyml(*words, "--json")
    assert (report["metric"], report["baseline"]) == ("balanced_accuracy", 0.5)
    assert report["params"] == {"class_weight": "balanced"} and report["score"] > 0.6
    assert "finds none of the 20 cases of 'fault'" in tinyml(*words, "--metric", "accuracy")


def test_tune_keeps_a_model_that_has_no_8_bit_copy(tinyml, monkeypatch):
    bayes = Family("bayes", {})
    monkeypatch.setattr("tinyml.host.tuning.schedule.families_for", lambda *_: [bayes])
    write_faults(60, every=2)
    report = tinyml(*"tune d.csv --target y -o m.tml --json".split())
    assert (report["model"], report["int8"], report["tried"]) == ("bayes", False, 1)


def test_the_options_that_tune_prints_make_its_model_again(tinyml, logistic_alone):
    write_faults(shift=2)
    text = tinyml(*"tune d.csv --target y --seconds 600 --metric f1 -o m.tml".split())
    [winner] = [line for line in text.splitlines() if line.startswith("  *")]
    _, score, _, _, *options = shlex.split(winner)
    assert 'class_weight={"fault":4.4}' in options  # the root of 380 / 20
    again = tinyml(*"train d.csv --target y --metric f1 -o t.tml --model".split(), *options)
    assert f"F1 for 'fault': {score}" in again
    assert Path("t.tml").stat().st_size == pytest.approx(Path("m.tml").stat().st_size, abs=4)
