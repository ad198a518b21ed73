"""Files as loggers, R, Weka and spreadsheets write them give the clean file's model."""

import random
import re
from pathlib import Path

import pytest

from tinyml.host.data import ColumnChoices, DataFile, rows_for_training
from tinyml.host.data.formats.reading import read_file
from tinyml.modelfile import load, to_dict

RANDOM = random.Random(1)
ROWS = [
    (f"{RANDOM.gauss(i % 2 * 3, 1):.3f}", str(RANDOM.randint(100, 900)), ["idle", "tap"][i % 2])
    for i in range(30)
]
X_SUM, N_SUM = (sum(float(row[j]) for row in ROWS) for j in (0, 1))


def written(line="{x},{n},{label}", head="x,n,label\n", foot=""):
    lines = [line.format(x=x, n=n, label=label, i=i + 1) for i, (x, n, label) in enumerate(ROWS)]
    return head + "\n".join(lines) + "\n" + foot


ARFF_HEAD = """% from the lab
@RELATION taps
@attribute 'x' numeric
@ATTRIBUTE n\tREAL
@attribute label {idle, tap}

@data
"""
FORMS = {
    "arduino": written("12:00:{i:02}.250 -> {x},{n},{label}", "11:59:59.000 -> x,n,label\n"),
    "arduino, header typed in": written("12:00:{i:02}.250 -> {x},{n},{label}"),
    "platformio": written("12:00:{i:02}.250 > {x},{n},{label}"),
    "stamp and a space": written("12:00:{i:02}.250 {x},{n},{label}"),
    "minicom": written("[2024-03-01 12:00:{i:02}] {x},{n},{label}"),
    "units": written("{x} mm,{n}\u00b0C,{label}"),
    "units with powers": written("{x} m/s^2,{n} m2,{label}"),
    "names in cells": written("ax:{x},n={n},{label}"),
    "tuples": written("({x},{n}),{label}"),
    "currency": written("${x},USD {n},{label}"),
    "colours": written("\x1b[0;32m{x},{n},{label}\x1b[0m"),
    "R": written('"{i}01",{x},{n},"{label}"', '"x","n","label"\n'),
    "R with spaces": written('"r{i}" {x} {n} "{label}"', '"x" "n" "label"\n'),
    "R below a title": written("{i},{x},{n},{label}", "Taps\nx,n,label\n"),
    "arff": written("{x}, {n},'{label}'", ARFF_HEAD),
    "total": written(foot=f"{X_SUM:.3f},{N_SUM},Total\n"),
    "total in any language": written(foot=f"{X_SUM:.3f},{N_SUM},Yhteens\u00e4\n"),
    "total and mean": written(foot=f",{N_SUM},Sum\n,{N_SUM / 30:.1f},Average\n"),
    "days as numbers": written("{x},{n},{label},45{n}", "x,n,label,day\n"),
}


def train(tinyml, text, *words, status=0):
    Path("data.csv").write_text(text, "utf-8")
    return tinyml("train", "data.csv", "-o", "m.tml", "--json", *words, status=status)


def model_of(tinyml, text, *words):
    train(tinyml, text, "--target", "label", "--model", "tree", "--folds", 0, *words)
    return to_dict(load("m.tml")) | {"columns": None}  # which tells how the file was written


def dataset(text, target="label", **choices):
    Path("data.csv").write_text(text, "utf-8")
    return rows_for_training(DataFile("data.csv"), ColumnChoices(target, **choices), None)


@pytest.mark.parametrize("name", FORMS)
def test_a_form_gives_the_clean_rows_in_training_and_afterwards(tinyml, name):
    data = dataset(FORMS[name])
    assert [list(row) for row in data.X] == [pytest.approx([float(x), int(n)]) for x, n, _ in ROWS]
    assert data.y == [label for *_, label in ROWS]
    Path("clean.csv").write_text(written())
    Path("form.csv").write_text(FORMS[name], "utf-8")
    for text in written(), FORMS[name]:
        model_of(tinyml, text)
        for file in "clean.csv", "form.csv":
            assert tinyml("predict", "m.tml", file).split()[1:] == data.y


def test_decorated_rows_without_a_header_lose_none(tinyml):
    data = dataset(written("x={x},n={n}", head=""), "last")
    assert data.regression and data.y == [float(n) for _, n, _ in ROWS]


def test_labels_and_names_with_digits_stay_words(tinyml):
    data = dataset("room,x,label\n" + "".join(f"R{i % 3},{i % 7},{i % 2}kg\n" for i in range(30)))
    assert data.recipe.features() == ["room=R0", "room=R1", "room=R2", "x"]
    assert set(data.y) == {"0kg", "1kg"}


def test_whole_numbers_of_both_signs_after_a_letter_are_readings(tinyml):
    assert list(dataset("x,label\nX-12,a\nX7,b\n").X.data) == [-12, 7]


def test_a_model_refuses_another_unit(tinyml):
    model_of(tinyml, FORMS["units"])
    Path("new.csv").write_text("x,n\n0.3 cm,200\n")
    message = tinyml("predict", "m.tml", "new.csv", status=2)
    assert "line 2" in message and "'cm'" in message and "'mm'" in message


def test_a_model_remembers_the_decimal_mark_and_percent_signs(tinyml):
    model_of(tinyml, "x;p;label\n1.250;0,5%;big\n1,5;0,5%;small\n")
    Path("new.csv").write_text("x;p;label\n1.300;1;big\n")
    report = tinyml("evaluate", "m.tml", "new.csv", "--json")
    assert report["score"] == 1


@pytest.mark.parametrize("then, now", [(["20%", "80%"], "0.8"), (["0.2", "0.8"], "80%")])
def test_shares_are_not_taken_for_percentages(tinyml, then, now):
    model_of(tinyml, "p,label\n{},small\n{},big\n".format(*then))
    Path("new.csv").write_text(f"p,label\n{now},big\n")
    assert "look like shares" in tinyml("evaluate", "m.tml", "new.csv", status=2)


@pytest.mark.parametrize(
    "text, hint",
    [
        (FORMS["units"].replace(" mm", " cm", 2), r"line 2, column 'x': '.* cm' is unlike .* 'mm'"),
        (written("{x},{n},7,{label}"), "the header has 3 names, but the rows have 4"),
        (ARFF_HEAD + "{0 1, 2 tap}\n", "line 8: sparse ARFF"),
        (ARFF_HEAD + "1,2\n", "line 8: 2 values for 3 ARFF attributes"),
        ('{"x": 1, "label": "tap"}\n', "is JSON"),
        ("x,label\n5%,a\n0.07,b\n", "line 3, column 'x': '0.07' may be a share"),
    ],
    ids=range(6),
)
def test_a_doubt_is_named(tinyml, text, hint):
    assert re.search(hint, train(tinyml, text, "--target", "label", status=2))


def test_brackets_are_not_stripped_from_an_accountants_negatives(tinyml):
    data = dataset(written("({n}.5),{x},{label}", "loss,x,label\n"))
    assert data.recipe.features() == ["x"] and "not read as numbers" in data.notes[1]


def test_arff_values(tinyml):
    head = (
        "@relation r\n@attribute 'a b' {1,2}\n@attribute c string\n@attribute label{u,v}\n@data\n"
    )
    data = dataset(head + "1,'it\\'s, 5%',u % a remark\n2,?,v\n")
    assert read_file(DataFile("data.csv")).rows == [["1", "it's, 5%", "u"], ["2", "?", "v"]]
    assert data.recipe.features() == ["a b=1", "a b=2"]


CLOCKS = {
    "seconds_elapsed": lambda i: i / 50,
    "Zeit": lambda i: 1000 + 20 * i + i * i % 7,
    "\u65f6\u95f4": lambda i: 1_700_000_000 + i // 25,  # coarser than the samples
    "wraps": lambda i: i % 16,
    "restarts": lambda i: i % 100 * 0.02,
    "newest first": lambda i: 5000 - i,
    "with units": lambda i: f"{20 * i} ms",
}


def log_of(name, clock):
    noise = random.Random(2)
    rows = [f"{noise.random():.4f},{clock(i)},{'ab'[i // 100]}\n" for i in range(200)]
    return f"x,{name},label\n" + "".join(rows)


@pytest.mark.parametrize("name", CLOCKS)
def test_a_clock_is_no_channel(tinyml, name):
    data = dataset(log_of(name, CLOCKS[name]), window=20)
    assert data.recipe.features() == ["x"]
    assert f"{name!r} (a clock or counter)" in " ".join(data.notes)
    assert dataset(log_of(name, CLOCKS[name]), window=20, keep=[name]).X.n_features == 12


def test_a_clock_is_left_out_of_a_table_but_a_sorted_feature_is_not(tinyml):
    assert dataset(log_of("Zeit", CLOCKS["Zeit"])).recipe.features() == ["x"]
    sizes = sorted(RANDOM.random() for _ in range(200))
    data = dataset(log_of("size", sizes.__getitem__))
    assert data.recipe.features() == ["x", "size"] and "in the order of 'size'" in data.notes[0]
    assert dataset(log_of("hour", lambda i: i % 24)).recipe.features() == ["x", "hour"]
    curve = "time,y\n" + "".join(f"{i / 10},{i * i / 100}\n" for i in range(40))
    assert dataset(curve, "y").recipe.features() == ["time"]


def test_a_placeholder_is_found_or_suspected_and_can_be_declared(tinyml):
    noise = random.Random(3)
    rows = [f"{noise.gauss(10, 2):.2f},{noise.gauss(10, 2):.2f}\n" for _ in range(95)]
    text = "x,y\n" + "".join(rows) + "-200,-200.0\n" * 8
    words = "--target y --model knn-regressor".split()
    high = text.replace("-200", "255")
    assert "--missing=255" in " ".join(train(tinyml, high, *words)["notes"])
    assert "--missing=255" in " ".join(tinyml("evaluate", "m.tml", "data.csv", "--json")["notes"])
    assert train(tinyml, high, *words, "--missing", 255)["rows"] == 95
    assert train(tinyml, text, *words, "--keep", "x", "y")["rows"] == 103
    report = train(tinyml, text, *words)
    assert report["rows"] == 95 and report["score"] < 0.1
    assert tinyml("evaluate", "m.tml", "data.csv", "--json")["rows"] == 95
    Path("new.csv").write_text("x\n-200\nNA\n")
    _, declared, blank = tinyml("predict", "m.tml", "new.csv").split()
    assert declared == blank


def test_a_placeholder_of_one_column(tinyml):
    model_of(tinyml, "x,label\n0 mm,0\n2 mm,0\n4 mm,1\nERR,1\n", "--missing", "x=0", "ERR")
    assert tinyml("info", "m.tml", "--json")["fills"] == {"x": 3}
    assert load("m.tml").classes_ == [0, 1]
