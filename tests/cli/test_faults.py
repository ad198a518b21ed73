"""A detector learns only what is labelled normal, and is scored on the rest."""

import random

import pytest

from tests.recordings import as_csv, put
from tinyml.modelfile import load

REFUSED = "--model", "anomaly", "-o", "m.tml"


def train(tinyml, *words, model="anomaly"):
    return tinyml("train", *words, "--model", model, "--folds", 2, "-o", "m.tml", "--json")


def readings(n, heat, seed=0):
    chance = random.Random(seed)
    return [(round(chance.gauss(heat, 1), 2), round(chance.gauss(900, 50))) for _ in range(n)]


def labelled(normal, fault, n_faults=12):
    rows = [(*row, normal) for row in readings(120 - n_faults, 20)]
    rows += [(*row, fault) for row in readings(n_faults, 40)]
    random.Random(0).shuffle(rows)
    put("d.csv", as_csv(rows, "heat,speed,status"))
    return "d.csv", "--target", "status"


@pytest.mark.parametrize(
    ("normal", "fault", "n_faults"),
    [
        ("ok", "fault", 12),
        ("running", "Bearing fault", 80),
        ("no fault", "hot", 80),
        ("running", "hot", 12),
        ("", "x", 12),
        (0, 1, 12),
        (1, -1, 80),
    ],
)
def test_a_column_tells_the_faults(tinyml, normal, fault, n_faults):
    report = train(tinyml, *labelled(normal, fault, n_faults))
    assert report["rows"] == 120 - n_faults
    assert report["faults"] == report["faults_caught"] == n_faults
    assert load("m.tml").predict([[20, 900], [40, 900]]) == [1, -1]
    assert tinyml("evaluate", "m.tml", "d.csv", "--json")["confusion_matrix"][0] == [n_faults, 0]


def test_evaluate_still_takes_the_detectors_own_answers(tinyml):
    train(tinyml, *labelled("ok", "fault"))
    put("new.csv", as_csv([(20, 900, 1)], "heat,speed,status"))
    assert tinyml("evaluate", "m.tml", "new.csv", "--json")["score"] == 1


def test_a_one_class_svm_too(tinyml):
    report = train(tinyml, *labelled("ok", "fault"), model="one-class")
    assert (report["rows"], report["faults_caught"]) == (108, 12)


def test_labels_that_do_not_tell_are_asked_about(tinyml):
    words = labelled("a", "b", 60)
    assert "--normal which of 'a', 'b'" in tinyml("train", *words, *REFUSED, status=2)
    assert "none of the labels" in tinyml("train", *words, *REFUSED, "--normal", "c", status=2)
    assert train(tinyml, *words, "--normal", "B")["faults_caught"] == 60
    assert load("m.tml").predict([[20, 900], [40, 900]]) == [-1, 1]
    assert train(tinyml, *words, "--normal", "a", "b")["rows"] == 120


@pytest.mark.parametrize(
    ("normal", "fault", "more"),
    [
        ("normal/1", "rattle/1", []),
        ("fan/normal/1", "fan/rattle/1", []),
        ("normal", "rattle", []),
        ("slow/1", "rattle/1", ["--normal", "slow"]),
    ],
)
def test_folders_and_names_tell_the_faults(tinyml, normal, fault, more):
    put(f"data/{normal}.csv", as_csv(readings(400, 20), "heat,speed"))
    put(f"data/{fault}.csv", as_csv(readings(160, 40), "heat,speed"))
    report = train(tinyml, "data", "--window", 8, "--step", 8, *more)
    assert (report["rows"], report["faults"], report["faults_caught"]) == (50, 20, 20)
    assert tinyml("evaluate", "m.tml", "data", "--json")["confusion_matrix"][0] == [20, 0]


def test_no_window_holds_a_sample_that_is_a_fault(tinyml):
    rows = [(*row, "ok") for row in readings(404, 20)]
    rows[200:204] = [(*row, "fault") for row in readings(4, 40)]
    put("d.csv", as_csv(rows, "heat,speed,status"))
    assert train(tinyml, "d.csv", "--target", "status", "--window", 8, "--step", 8)["rows"] == 50


def test_folders_that_name_no_fault_are_all_normal(tinyml):
    put("data/slow/1.csv", as_csv(readings(40, 20), "heat,speed"))
    put("data/fast/1.csv", as_csv(readings(40, 40), "heat,speed"))
    assert train(tinyml, "data")["rows"] == 80
