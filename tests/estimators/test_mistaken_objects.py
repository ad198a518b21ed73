"""Objects that could be taken for something else."""

import csv
import io
import json
from array import array

import pytest

from tinyml.core.numerals import read_number
from tinyml.matrix import Matrix
from tests.runtimes import run
from tinyml.host.cli import main
from tinyml.linear_model import Ridge
from tinyml.modelfile import from_dict, load, to_dict
from tinyml.neighbors import KNeighborsClassifier, LookupTable, NearestNeighbors
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import OneHotEncoder, StandardScaler
from tinyml.sensors import WindowFeatures
from tinyml.svm import SVC


def filled(X, rows):
    X.clear()
    for row in rows:
        X.append(row)
    return X


@pytest.mark.parametrize("model", [KNeighborsClassifier(1), LookupTable(), NearestNeighbors(1)])
@pytest.mark.parametrize(
    "change", [lambda X: filled(X, [[9], [1]]), StandardScaler(copy=False).fit_transform]
)
def test_a_model_keeps_the_rows_of_a_matrix_that_changes(model, change):
    X = filled(Matrix(3, 1), [[1], [9]])
    before = to_dict(model.fit(X, [0, 1]))
    X.append([5])
    assert model._predictor().model.search.data is X.data  # the rows are held only once
    change(X)
    assert X[0] != [1] and to_dict(model) == before
    assert model.predict([[1], [9]]) == [0, 1]


def test_support_vectors_are_not_the_model():
    model = SVC().fit([[0.5], [9.5]], [0, 1])
    before = to_dict(model)
    model.support_vectors_[0] = [7]
    assert to_dict(model) == before


@pytest.mark.parametrize("runtime", ["cpython", "single"])
def test_a_view_of_raw_bytes_is_refused(runtime, tmp_path):
    script = """
from array import array
from tinyml.sensors import WindowFeatures
window, sound = WindowFeatures(1, 4, 4), array("h", [300] * 4)
print(window.push_block(memoryview(sound))[0][0])
for method in (window.push_block, window.transform):
    try:
        method(memoryview(bytearray(bytes(sound))))
    except ValueError as error:
        print(error)
"""
    mean, *refusals = run(runtime, script, tmp_path).splitlines()
    assert float(mean) == 300
    assert ["how wide a sample is" in line for line in refusals] == [True, True]


def test_a_view_that_says_its_width_is_read():
    for view in (memoryview(bytes(array("h", [7] * 4))).cast("h"), memoryview(array("B", [7] * 4))):
        assert WindowFeatures(1, 4, 4).push_block(view)[0][0] == 7


@pytest.mark.filterwarnings("error")
def test_a_new_category_beside_a_dropped_one():
    X, encoder = [["a"], ["b"]], OneHotEncoder(drop="first", handle_unknown="ignore")
    model = make_pipeline(encoder, Ridge()).fit(X, [0, 1])
    for method in (encoder.transform, model.predict, from_dict(to_dict(model)).predict):
        with pytest.warns(RuntimeWarning, match=r"unknown categories in columns \[0\]"):
            assert method([["c"]]) == method([["a"]])
    assert OneHotEncoder(handle_unknown="ignore").fit(X).transform([["c"]]) == [[0, 0]]


NUMERALS = {
    **dict.fromkeys(["1,000.00", "1.000,00", "1 000", "1'000", "$1,000.0", "1e3", "1000 %"], 1000),
    **dict.fromkeys(["-$2.5", "$ -2.5", "\u22122,5\u00a0\u20ac", "-.25E+1"], -2.5),
    **dict.fromkeys(["", "$", ".", "1e", "1,00.0", "1.2.3", "--1", "1_0", "inf", "1e2e3"]),
}


def test_a_board_reads_numbers_as_the_host_does(tmp_path):
    assert {text: read_number(text, "") for text in NUMERALS} == NUMERALS
    assert (read_number("1,000", "."), read_number("1,000", ",")) == (1000, 1)
    with pytest.raises(ValueError, match="could be 1000 or 1"):
        read_number("1,000", "")
    script = f"""
import json
from tinyml.core.numerals import read_number
print(json.dumps([read_number(text, "") for text in {list(NUMERALS)!a}]))
"""
    assert json.loads(run("single", script, tmp_path)) == list(NUMERALS.values())


def test_a_dict_readers_row_gets_the_commands_answer(tmp_path, capsys):
    table, path = tmp_path / "rent.csv", str(tmp_path / "rent.tml")
    lines = [f'"{700 + 97 * (i * 7 % 20):,}.00",{i * 7 % 20 + 0.5}' for i in range(20)]
    table.write_text("\n".join(["rent,rooms", *lines]))
    main(["train", str(table), "--target", "rooms", "--model", "linear", "-o", path])
    main(["predict", path, str(table)])
    said = [float(line.split(",")[-1]) for line in capsys.readouterr().out.splitlines()[-20:]]
    rows = list(csv.DictReader(io.StringIO(table.read_text())))
    assert load(path).predict(rows) == pytest.approx(said, abs=1e-4)
