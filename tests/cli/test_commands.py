"""The commands, as a user types them."""

import csv
import io
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tinyml.base.estimator import CLASSIFIER, DETECTOR, REGRESSOR
from tests.data import EXAMPLES, split
from tests.runtimes import ROOT
from tinyml.host.cli import main
from tinyml.host.training.catalog import MODELS
from tinyml.modelfile import load, save
from tinyml.svm import SVC

PENGUINS, WATCH = EXAMPLES / "data/penguins.csv", EXAMPLES / "data/watch.csv"
TRAIN = "train", PENGUINS, "--target", "species", "-o", "m.tml"
SENSOR = "--target exercise --series recording --group subject --window 100 --step 25".split()
WITHOUT_INT8 = "anomaly", "bayes"
ENV = {**os.environ, "PYTHONPATH": str(ROOT)}


def write_csv(name, rows):
    with open(name, "w", newline="") as file:
        csv.writer(file).writerows(rows)


def write_cancer():
    X, test, y, truth = split("breast_cancer")
    for name, rows, labels in (("train.csv", X, y), ("test.csv", test, truth)):
        header = [f"feature {j}" for j in range(30)] + ["y"]
        write_csv(name, [header] + [[*row, label] for row, label in zip(rows, labels)])


def test_train_predict_evaluate_and_info(tinyml):
    report = tinyml(*TRAIN, "--json")
    assert report["score"] >= 0.97 and report["file_bytes"] == os.path.getsize("m.tml")
    assert [sum(row) for row in report["confusion_matrix"]] == [152, 68, 124]
    assert "one-hot" in report["notes"][0] and "11 in 'sex'" in report["notes"][1]
    rows = list(csv.reader(PENGUINS.open()))
    write_csv("shuffled.csv", [row[:0:-1] for row in rows])
    lines = tinyml("predict", "m.tml", "shuffled.csv").splitlines()
    right = sum(line == row[0] for line, row in zip(lines[1:], rows[1:], strict=True))
    assert lines[0] == "prediction"
    assert tinyml("evaluate", "m.tml", PENGUINS, "--json")["score"] == right / 344 > 0.98
    features = tinyml("info", "m.tml", "--json")["features"]
    gentoo = {"island=Biscoe": 1, "sex=male": 1, "year": 2008, "body_mass_g": 5500}
    gentoo |= {"bill_length_mm": 49, "bill_depth_mm": 15, "flipper_length_mm": 220}
    assert load("m.tml").predict_one([gentoo.get(name, 0) for name in features]) == "Gentoo"
    assert "island=Dream" in tinyml("info", "m.tml")


@pytest.mark.parametrize("name", [name for name in MODELS if name not in WITHOUT_INT8])
def test_every_model(tinyml, name):
    role = MODELS[name]._ROLE
    target = {CLASSIFIER: ["--target", "species"], REGRESSOR: ["--target", "body_mass_g"]}
    quick = {"forest": ["n_estimators=10"], "kernel-pegasos": ["budget=20"]}.get(name, [])
    quick += ["n_estimators=20"] * (name.startswith("boosting") or name == "forest-regressor")
    quick += ["hidden_layer_sizes=8,4", "learning_rate_init=0.03", "tol=0.003"] * ("mlp" in name)
    words = [*target.get(role, []), "--model", name, *["--set", *quick] * bool(quick)]
    report = tinyml("train", PENGUINS, *words, "--int8", "--folds", 2, "-o", "m.tml", "--json")
    predicted = tinyml("predict", "m.tml", PENGUINS).splitlines()
    assert len(predicted) == 345
    assert tinyml("info", "m.tml", "--json")["kind"].startswith("8-bit")
    if role == DETECTOR:  # the count is that of the model that is saved
        assert report["outliers"] == predicted.count("-1")
        floating = tinyml("train", PENGUINS, *words, "--folds", 0, "-o", "m.tml", "--json")
        assert 150 < floating["outliers"] < 200
    else:
        assert tinyml("evaluate", "m.tml", PENGUINS, "--json")["score"] > 0.8
        assert name == "teachable" or report["int8_loss"] < 0.02  # which has no float form


def test_bayes_copes_with_categories_and_learns_on(tinyml):
    """scikit-learn's GaussianNB scores about 0.7 on these columns, and 0.97 without the text."""
    assert tinyml(*TRAIN, "--model", "bayes", "--resumable", "--json")["score"] > 0.9
    tinyml("bundle", "m.tml", "--learn", "--source", "-o", "board")
    assert "into=make_pipeline(StandardScaler(), GaussianNB())" in Path("board/main.py").read_text()
    assert "no 8-bit copy" in tinyml(*TRAIN, "--model", "bayes", "--int8", status=2)


def test_rules(tinyml):
    tinyml(*TRAIN, "--model", "tree", "--set", "max_depth=1")
    assert tinyml("info", "m.tml", "--rules").startswith("|--- flipper_length_mm <= 206.50\n")


def test_raw_recordings(tinyml):
    report = tinyml("train", WATCH, *SENSOR, "-o", "m.tml", "--json")
    assert 0.88 <= report["score"] < 0.95 and len(report["fold_scores"]) == 5
    assert tinyml("evaluate", "m.tml", WATCH, "--json")["rows"] == 35 * 13
    lines = tinyml("predict", "m.tml", WATCH).splitlines()
    assert len(lines) == 14001 and set(lines[1:401]) == {"PEN"}
    by_recording = tinyml(
        "train", WATCH, *SENSOR[:4], *SENSOR[6:], "--ignore", "subject", "-o", "m.tml"
    )
    assert "whole recordings" in by_recording
    Path("one.csv").write_text("".join(WATCH.open().readlines()[:2801]))
    assert "share no sample" in tinyml("train", "one.csv", *SENSOR[:4], *SENSOR[6:], "-o", "m.tml")


@pytest.mark.parametrize(
    "words, hint",
    [
        (["--target", "specis"], "did you mean 'species'"),
        (["--model", "svm"], "choose from svc"),
        (["--set", "c=2"], "no parameter 'c'"),
        (["--set", "C=-1"], "C must be"),
        (["--set", "C"], "NAME=VALUE"),
        (["--model", "svr"], "needs numbers"),
        (["--target", "bill_depth_mm", "--model", "svc"], "regression model"),
        (["--step", "3"], "--window"),
        (["--window", "900"], "900 samples"),
        (["--resumable"], "online"),
        (["--encoding", "klingon"], "klingon"),
        (["-o", "nowhere/m.tml"], "folder"),
        (["-o", PENGUINS], "overwrite"),
        (["--bogus"], "--bogus"),
    ],
)
def test_a_mistake_gets_one_line_and_spares_the_output(tinyml, words, hint):
    Path("m.tml").write_text("precious")
    assert hint in tinyml(*TRAIN, *words, status=2)
    assert os.listdir() == ["m.tml"] and Path("m.tml").read_text() == "precious"


def test_mistakes_with_a_model(tinyml):
    tinyml(*TRAIN)
    assert "No such file" in tinyml("predict", "absent.tml", PENGUINS, status=2)
    assert "not a tinyml model" in tinyml("predict", PENGUINS, "m.tml", status=2)
    assert "lacks the model's columns 'island'" in tinyml("predict", "m.tml", WATCH, status=2)


def test_a_model_from_python_takes_columns_by_position(tinyml):
    save(SVC().fit([[0, 0], [4, 4]], [3, 8]), "m.tml")
    write_csv("a.csv", [["u", "v"], [4, 3], [0, 1]])
    write_csv("b.csv", [[8, 4, 3], [8, 0, 1]])
    assert tinyml("predict", "m.tml", "a.csv") == "prediction\n8\n3\n"
    assert tinyml("evaluate", "m.tml", "b.csv", "--target", 1, "--json")["score"] == 0.5
    assert "--target" in tinyml("predict", "m.tml", "b.csv", status=2)


def test_labels_stay_text(tinyml):
    labels = ["=1+1", '<b>&"x", y', "a\x1b[2J\nb"]
    write_csv("d.csv", [["<x>", "z", "y"]] + [[i % 3, i % 2, labels[i % 3]] for i in range(30)])
    assert "\x1b" not in tinyml("train", "d.csv", "--target", "y", "-o", "m.tml")
    written = list(csv.reader(io.StringIO(tinyml("predict", "m.tml", "d.csv"))))
    assert written[1:4] == [["'=1+1"], labels[1:2], labels[2:]]
    for kind in ("regions", "confusion"):
        tinyml("plot", "m.tml", "d.csv", "--kind", kind, "-o", "p.svg")
        assert labels[1] in ElementTree.parse("p.svg").getroot().itertext()


@pytest.mark.parametrize(
    "target, kind, expected",
    [
        ("species", [], {"Gentoo", "support vector", "margin"}),
        ("species", ["--features", "year", "body_mass_g"], {"year", "body_mass_g"}),
        ("species", ["--kind", "confusion"], {"true label", "predicted label"}),
        ("body_mass_g", [], {"true body_mass_g", "predicted body_mass_g"}),
    ],
)
def test_pictures_are_labelled(tinyml, target, kind, expected):
    tinyml(*TRAIN, "--target", target, "--folds", 0)
    tinyml("plot", "m.tml", PENGUINS, *kind, "-o", "p.svg")
    assert expected <= set(ElementTree.parse("p.svg").getroot().itertext())


def test_a_picture_by_another_name_is_said_to_be_svg(tinyml, capsys):
    tinyml(*TRAIN, "--target", "species", "--model", "tree", "--folds", 0)
    assert main(["plot", "m.tml", str(PENGUINS), "--kind", "confusion", "-o", "p.png"]) == 0
    assert "the picture is SVG" in capsys.readouterr().err


def test_a_classifier_of_prices_is_pointed_to_regression(tinyml):
    write_csv("d.csv", [["size", "price"]] + [[i, 1000 + 7 * i] for i in range(30)])
    words = "train", "d.csv", "--target", "price", "--model", "tree", "--folds", 0, "-o", "m.tml"
    assert "choose a regression model" in tinyml(*words)


def test_tune_saves_the_best_that_fits(tinyml):
    write_cancer()
    words = "tune train.csv --target y -o m.tml --seconds 3 --jobs 2".split()
    report = tinyml(*words, "--max-bytes", 4000, "--test", "test.csv", "--plot", "f.svg", "--json")
    assert os.path.getsize("m.tml") == report["file_bytes"] <= 4000
    assert report["score"] == max(r["score"] for r in report["front"] if r["file_bytes"] <= 4000)
    assert report["test_score"] == tinyml("evaluate", "m.tml", "test.csv", "--json")["score"] > 0.88
    assert "size limit" in ElementTree.parse("f.svg").getroot().itertext()
    assert "the smallest found" in tinyml(*words, "--seconds", 0, "--max-bytes", 10, status=2)
    assert "optimistic" in tinyml("tune", PENGUINS, "--target", "body_mass_g", *words[4:7], 0)


def test_tune_shows_progress_and_ctrl_c_keeps_the_best_so_far(tmp_path):
    ours, theirs = pty.openpty()
    words = [
        sys.executable,
        "-m",
        "tinyml",
        "tune",
        WATCH,
        *SENSOR,
        "--seconds",
        "200",
        "-o",
        "m.tml",
    ]
    process = subprocess.Popen(
        words,
        cwd=tmp_path,
        env=ENV,
        stdout=subprocess.PIPE,
        stderr=theirs,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # off in the background
    )
    os.close(theirs)
    shown = b""
    while b"best" not in shown:
        shown += os.read(ours, 1000)
    time.sleep(0.1)
    os.killpg(process.pid, signal.SIGINT)
    assert b"best so far" in process.communicate(timeout=60)[0] and process.returncode == 0
    os.close(ours)
    assert len(load(tmp_path / "m.tml").classes_) == 7


def test_standard_input_from_a_bare_clone(tmp_path):
    words = [sys.executable, "-S", "-m", "tinyml", "train", "-", "--target", "species", "-o", "m"]
    done = subprocess.run(words, cwd=tmp_path, env=ENV, stdin=PENGUINS.open(), capture_output=True)
    assert b"on 344 rows" in done.stdout and not done.stderr


def test_a_regression_trees_rules_keep_their_thresholds_digits(tinyml, tmp_path):
    rows = "".join(f"{i / 1024},{i // 10}\n" for i in [*range(20)] * 2)
    (tmp_path / "small.csv").write_text("x,y\n" + rows)
    options = "--target y --model tree-regressor --folds 0 -o m.tml"
    tinyml("train", "small.csv", *options.split())
    assert "x <= 0.009277" in tinyml("info", "m.tml", "--rules")  # midway from 9 to 10 in 1,024
