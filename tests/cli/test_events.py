"""The command on events, on other features than the statistics, and with a detector."""

import csv
import math
import os
import random
import subprocess
from pathlib import Path

import pytest

from tests.recordings import PERIODS, as_csv, as_wav, put, swing, swings, tone
from tests.runtimes import command
from tinyml.host.data import ColumnChoices, DataFile, FeatureSet, rows_for_training
from tinyml.host.training.folds import folds_for
from tinyml.host.training.metric import Metric
from tinyml.host.training.trials import Budget, Result, TrialRunner
from tinyml.host.tuning.families import Family
from tinyml.host.tuning.schedule import Schedule
from tinyml.modelfile import load, to_dict

FEW = "--set", "n_kernels=84"
TAKES = [(label, take) for label in sorted(PERIODS) for take in range(3)]
REST = [(0, 1000)] * 80


def train(tinyml, *words):
    return tinyml("train", *words, "-o", "m.tml", "--json")


def predictions(tinyml, *words):
    return list(csv.DictReader(tinyml("predict", "m.tml", *words).splitlines()))


def event(label, take):
    return swing(label, take, n=40 + 4 * take)


def events():
    for label, take in TAKES:
        put(f"data/{label}/{take}.csv", as_csv(event(label, take)))


def answers(tinyml, lines, *options):
    """What the bundle's program prints on a 32-bit MicroPython, which has only the bundle."""
    tinyml("bundle", "m.tml", "--source", "--force", "-o", "board", *options)
    words, env = command("single")
    how = {"cwd": "board", "env": {**env, "MICROPYPATH": ":"}, "input": lines, "text": True}
    return subprocess.check_output([*words, "main.py"], **how).splitlines()


def test_files_series_and_blocks_give_the_same_model(tinyml):
    events()
    report = train(tinyml, "data", "--events", *FEW)
    assert (report["model"], report["feature_set"]) == ("ridge-classifier", ["stats", "kernels"])
    [note] = report["notes"]
    assert (report["rows"], report["score"]) == (6, 1) and "only for the people" in note
    expected = to_dict(load("m.tml"))["stages"]

    rows = [(*sample, label, take) for label, take in TAKES for sample in event(label, take)]
    put("series.csv", as_csv(rows, "x,y,label,take"))
    blocks = [as_csv([(*row, label) for row in event(label, take)], "") for label, take in TAKES]
    put("blocks.csv", "x,y,label\n" + "\n".join(blocks))
    for file, *words in (["series.csv", "--series", "take"], ["blocks.csv"]):
        train(tinyml, file, *words, "--target", "label", "--events", *FEW)
        assert to_dict(load("m.tml"))["stages"] == expected
        assert [line["prediction"] for line in predictions(tinyml, file)] == [
            take[0] for take in TAKES
        ]


def test_the_printed_options_make_the_same_file(tinyml):
    events()
    printed = tinyml("train", "data", "--events", *FEW, "-o", "a.tml")
    (options,) = [line.split()[1:] for line in printed.splitlines() if line.startswith("Options:")]
    tinyml("train", "data", "--events", *options, "-o", "b.tml")
    assert Path("a.tml").read_bytes() == Path("b.tml").read_bytes()


def test_a_stream_gives_the_same_events_on_the_desktop_and_in_a_bundle(tinyml):
    events()
    train(tinyml, "data", "--events", *FEW, "--int8")
    samples = REST + event("slow", 4) + REST + event("fast", 3) + REST
    put("stream.csv", as_csv(samples))
    found = predictions(tinyml, "stream.csv", "--stream")
    assert [line["prediction"] for line in found] == ["slow", "fast"]
    for line, (start, end) in zip(found, [(80, 136), (216, 268)]):
        assert abs(int(line["start"]) - start) <= 8 and abs(int(line["end"]) - end) <= 8
    assert answers(tinyml, as_csv(samples, "")) == ["slow", "fast"]
    assert predictions(tinyml, "stream.csv") == found  # it is too long to be one event

    put("cut.csv", as_csv(samples[:268]))  # the recording ends with the event
    assert predictions(tinyml, "cut.csv", "--stream")[-1]["end"] == "268"


def test_a_bundle_learns_a_new_gesture(tinyml):
    events()
    assert train(tinyml, "data", "--events", "--resumable")["model"] == "teachable"
    ramps = [as_csv([(0, 1000 + 30 * t) for t in range(n)] + REST, "") for n in (40, 44, 48, 42)]
    lesson = as_csv(REST, "") + "=ramp\n".join(ramps[:3]) + "=ramp\nsave\n"
    assert len(answers(tinyml, lesson, "--learn")) == 3
    os.replace("board/model.tml", "m.tml")
    test = as_csv(REST + event("fast", 3) + REST, "") + ramps[3]
    assert answers(tinyml, test, "--learn") == ["fast", "ramp"]


def test_sound_gets_mel_frames_and_goes_to_a_bundle_in_blocks(tinyml):
    for label, hertz in (("low", 300), ("high", 1500)):
        for take in range(3):
            put(f"data/{label}/{take}.wav", as_wav(tone(hertz, take)))
    report = train(tinyml, "data", "--events", "--int8")
    assert (report["model"], report["feature_set"]) == ("logistic", ["spectrum"])
    assert (report["score"], report["rate"]) == (1, 8000)
    blocks = [[0] * 800, tone(1500, 7), [0] * 1600, [8 * x for x in tone(300, 8)], [0] * 1600]
    assert answers(tinyml, as_csv(blocks, "")) == ["high", "low"]  # the second exceeds 16 bits


def hums(n, paces, folder="data"):
    """Two pitches in much noise, at any phase and loudness. A pace is in radians a sample."""
    chance = random.Random(0 if folder == "data" else folder)
    for label, pace in zip("ab", paces):
        for take in range(6):
            phase, size = chance.uniform(0, 7), chance.uniform(1, 2)
            values = [size * math.sin(pace * t + phase) + chance.gauss(0, 2) for t in range(n)]
            put(f"{folder}/{label}/{take}.csv", as_csv([[round(x, 2)] for x in values], "x"))


def test_long_vibrations_get_the_spectrum(tinyml):
    hums(600, (2.0, 2.6))  # too quick for the 100 points that the kernels see
    report = train(tinyml, "data", "--events")
    assert report["feature_set"] == ["stats", "spectrum"] and report["score"] > 0.9


def test_tune_takes_other_features_when_they_are_clearly_better(tinyml, monkeypatch):
    """With a single model to try, the search ends by itself, however slow the machine."""
    monkeypatch.setattr("tinyml.host.tuning.schedule.families_for", lambda *_: [Family("svc", {})])
    hums(256, (0.3, 0.6))
    hums(256, (0.3, 0.6), "later")
    words = "data", "--window", 256, "--folds", 3, "--seconds", 600, "--test", "later"
    report = tinyml("tune", *words, "-o", "m.tml", "--json")
    assert report["features"] != ["stats"] and report["test_score"] > 0.9
    assert tinyml("info", "m.tml", "--json")["feature_set"] == report["features"]


@pytest.mark.parametrize(
    "fold_scores, wins",
    [
        ([0.8, 0.8, 0.8], False),  # a tie, although its file is smaller
        ([0.81, 0.81, 0.81], False),
        ([1.0, 0.9, 0.6], False),  # 0.033 better, with a standard error of 0.12
        ([0.85, 0.84, 0.86], True),
    ],
)
def test_rival_features_do_not_win_by_chance(tinyml, fold_scores, wins):
    swings()
    data = rows_for_training(DataFile("data"), ColumnChoices(window=24), None)
    trials = TrialRunner(data, folds_for(data, 3, 0), None, 0, Metric("accuracy"))
    schedule = Schedule(trials, Budget(1, 1, None), [])

    def result(features, scores, size):
        return Result("svc", {}, False, sum(scores) / 3, size, 1, features, 12, scores, b"")

    rival = result(FeatureSet(("shape",)), fold_scores, 100)
    schedule.found += [result(data.feature_set, [0.8] * 3, 200), rival]
    assert (min(schedule.eligible(), key=Result.rank) is rival) == wins


def test_with_the_magnitude_alone_turning_the_sensor_changes_nothing(tinyml):
    swings()
    train(tinyml, "data", "--window", 24, "--features", "shape,stats", "--magnitude", "only")
    names = tinyml("info", "m.tml", "--json")["stream_features"]
    assert (len(names), names[0], names[-1]) == (14, "magnitude mean", "magnitude point 8")
    samples = swing("slow", 5) + swing("fast", 5)
    put("a.csv", as_csv(samples))
    put("b.csv", as_csv([(-y, x) for x, y in samples]))
    upright = predictions(tinyml, "a.csv")
    assert predictions(tinyml, "b.csv") == upright and upright[0] != upright[-1]


def normal_rows(n):
    chance = random.Random(1)
    return [(round(chance.gauss(20, 1), 3), round(chance.gauss(900, 50), 1)) for _ in range(n)]


def test_a_detector_names_the_column_at_fault(tinyml):
    put("normal.csv", as_csv(normal_rows(300), "heat,speed"))
    words = "normal.csv", "--model", "anomaly", "--resumable", "--set", "false_alarm_rate=0.05"
    assert 0.01 < train(tinyml, *words)["false_alarm_rate"] < 0.1
    rows = [(20, 900), (29, 900), (20, 400)]
    put("new.csv", as_csv(rows, "heat,speed"))
    lines = predictions(tinyml, "new.csv")
    assert [line["most_at_fault"] for line in lines] == ["", "heat", "speed"]
    assert [float(line["score"]) > 0 for line in lines] == [True, False, False]
    *said, refusal = answers(tinyml, as_csv(rows, "") + "20,900=normal\n29,900=hot\n", "--learn")
    assert said == ["1", "-1 heat", "-1 speed"] and "only what is normal" in refusal


def test_many_false_alarms_get_a_note(tinyml):
    """With so narrow a kernel, no row is like any other."""
    put("normal.csv", as_csv(normal_rows(40), "heat,speed"))
    report = train(tinyml, "normal.csv", "--model", "one-class", "--set", "gamma=1e4", "nu=0.01")
    assert report["false_alarm_rate"] == 1 and "--model anomaly" in report["notes"][-1]


@pytest.mark.parametrize("cutting", [["--events"], ["--window", 48]])
def test_a_detector_behind_a_stream(tinyml, cutting):
    for take in range(20):
        put(f"data/{take}.csv", as_csv(swing("slow", take)))
    train(tinyml, "data", *cutting, "--features", "stats", "--model", "anomaly")
    tilted = [(x, y + 900) for x, y in swing("slow", 30)]
    put("checks/ok/1.csv", as_csv(swing("slow", 3)))
    put("checks/tilted/1.csv", as_csv(tilted))
    assert tinyml("evaluate", "m.tml", "checks", "--json")["confusion_matrix"] == [[1, 0], [0, 1]]
    assert answers(tinyml, as_csv(tilted + tilted[-1:] * 80, ""))[0].startswith("-1 y m")


def test_info_gives_a_calibration_in_the_columns_units(tinyml):
    put("c.csv", as_csv([(raw, 0.25 * raw - 40) for raw in range(101, 900, 70)], "raw,celsius"))
    train(tinyml, "c.csv", "--target", "celsius", "--model", "linear")
    target, _, bias, sign, weight, _, name = tinyml("info", "m.tml", "--json")["equation"].split()
    assert (target, sign, name) == ("celsius", "+", "raw")
    assert (float(bias), float(weight)) == pytest.approx((-40, 0.25), rel=1e-5)


@pytest.mark.parametrize(
    "words, cause",
    [
        ("--events --window 9", "no --window"),
        ("--features stats", "needs --window or --events"),
        ("--events --features mfcc", "choose from stats"),
        ("--events --set n_bands=4", "needs --features spectrum"),
        ("--window 9 --set level=4", "needs --events"),
        ("--events --features stats --set max_length=2", "max_length is 2"),
        ("--window 9 --model anomaly --int8", "no 8-bit copy"),
    ],
)
def test_options_that_do_not_go_together(tinyml, words, cause):
    events()
    assert cause in tinyml("train", "data", *words.split(), "-o", "m.tml", status=2)
    assert not os.path.exists("m.tml")
