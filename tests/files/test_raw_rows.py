"""A model that the command trained takes a dict by column name, and answers as the command does."""

import csv
import json
from math import nan
from pathlib import Path

import pandas as pd
import pytest

from tests.boards.heaps import bundle
from tests.boards.test_board import run_bundle
from tests.data import EXAMPLES
from tests.runtimes import ROOT, run
from tinyml.linear_model import LogisticRegression
from tinyml.modelfile import from_dict, load, to_dict
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.quantization import quantize

RELEASE = ROOT / "tests/samples/53f7963"
RECORDS = json.loads((RELEASE / "models.json").read_text())
ROW = {"length": 1, "width": 2, "colour": "red", "weight": 3}
TABLE = """town,mass,depth,year,y
Zürich,1 kg,"0,5",2007,1
Oslo,2 kg,"1,5",2008,5
Zürich,4 kg,-200,2008,2
Straße,3 kg,"2,5",2007,9
Zürich,-200,"3,5",2009,4
Oslo,7 kg,"1,0",2009,3
"""
ODD_ROWS = [
    {"town": " ZÜRICH ", "mass": "5 kg", "depth": "2,25", "year": "2007"},
    {"town": "STRASSE", "mass": -200, "depth": "NA", "year": 2009},
    {"town": None, "mass": None, "depth": "-200", "year": None},
    {"town": "n/a", "mass": "2 kg", "depth": 3, "year": "2008"},
    {"town": "Lima", "mass": "2 kg", "depth": 3, "year": 1999},
]


def dicts(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", ["columns", "columns-8", "columns-regression", "columns-window"])
def test_a_released_file_answers_as_the_released_command_did(name):
    model, then = load(RELEASE / f"models/{name}.tml"), RECORDS[name]
    wanted = then["predict"].splitlines()[1:]
    for rows in (dicts(RELEASE / then["table"]), pd.read_csv(RELEASE / then["table"])):
        rows = rows if isinstance(rows, list) else rows.to_dict("records")
        for own in (model, from_dict(json.loads(json.dumps(to_dict(model))))):
            if own.stream:
                take = [row for row in rows if row["take"] == rows[0]["take"]]
                pushed = [label for label in map(own.push, take) if label]
                assert own.predict(take) == pushed == wanted[: len(pushed)] != []
                own.reset()
            elif own.head:
                assert own.predict(rows) == wanted == [own.predict_one(row) for row in rows]
            else:
                assert own.predict(rows) == pytest.approx(list(map(float, wanted)), rel=1e-5)


def test_every_method_takes_a_dict():
    model, numbers = load(RELEASE / "models/columns-resumable.tml"), [1, 2, 0, 1, 3]
    for method in (model.predict_proba, model.decision_function, model.transform):
        assert method([ROW]) == method([numbers])
    assert model.transform([ROW | {"weight": nan}]) == model.transform([[1, 2, 0, 1, 0.6725]])
    small = quantize(model, dicts(RELEASE / "table.csv"))
    assert small.quantize_row(ROW) == small.quantize_row(numbers)
    taught = []
    for row in (ROW, numbers):
        learner = make_pipeline(StandardScaler(), LogisticRegression())
        load(RELEASE / "models/columns-resumable.tml", into=learner).learn_one(row, "a")
        taught.append(learner.predict_proba([ROW]))
    assert taught[0] == taught[1] != model.predict_proba([ROW])


@pytest.mark.parametrize("runtime", ["cpython", "single", "monty"])
def test_odd_cells_are_read_as_the_command_reads_them(runtime, tinyml, tmp_path):
    Path("t.csv").write_text(TABLE)
    options = "--target y --model svr --folds 0 --categorical year --missing=-200 -o m.tml"
    tinyml("train", "t.csv", *options.split())
    pd.DataFrame(ODD_ROWS, dtype=object).to_csv("odd.csv", index=False)
    wanted = [float(line) for line in tinyml("predict", "m.tml", "odd.csv").splitlines()[1:]]
    opening = f"from_dict({to_dict(load('m.tml'))!r})" if runtime == "monty" else "load('m.tml')"
    source = f"from tinyml.modelfile import from_dict, load\nprint({opening}.predict({ODD_ROWS!r}))"
    *warned, answers = run(runtime, source, tmp_path).splitlines()
    assert json.loads(answers) == pytest.approx(wanted, rel=1e-4) and len(set(wanted)) == 5
    assert runtime == "cpython" or "never saw 'Lima' in 'town'" in warned[0]


def test_keys_may_differ_in_case_and_a_mistake_is_named():
    model = load(RELEASE / "models/columns.tml")
    assert model.transform([{key.upper(): ROW[key] for key in ROW}]) == model.transform([ROW])
    lacking = {key: ROW[key] for key in ROW if key != "colour"}
    for row, message in [
        (lacking, "row 1 lacks the columns 'colour'; for a gap, give None"),
        (lacking | {"color": "red"}, "lacks the columns 'colour'; it has the unknown 'color'"),
        (lacking | {"Colour": "red", "COLOUR": "red"}, "has the column 'colour' twice"),
        (ROW | {"width": "wide"}, "row 1, column 'width': 'wide' is not a number"),
        (ROW | {"width": [1]}, "row 1, column 'width'"),
        (ROW | {"weight": float("inf")}, "row 1, column 'weight'"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.predict([ROW, row])


def test_a_model_from_python_takes_a_dict_if_it_has_names():
    X, y = [[0, 9], [9, 0]], ["a", "b"]
    named = LogisticRegression().fit(pd.DataFrame(X, columns=["p", "q"]), y)
    assert named.predict_one({"q": 0, "p": 9}) == "b"
    with pytest.raises(ValueError, match="no column names"):
        LogisticRegression().fit(X, y).predict_one({"q": 0, "p": 9})


def test_a_bundle_reads_a_line_of_json(tinyml, tmp_path):
    path = EXAMPLES / "data/penguins.csv"
    tinyml("train", path, "--target", "species", "--folds", 0, "-o", "m.tml")
    rows = dicts(path)[::60]
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    assert run_bundle(bundle(tmp_path, "--source"), lines) == [row["species"] for row in rows]
