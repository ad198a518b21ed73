"""The two promises to users, held against what each release did.

1. A program written against a release's functions, classes, arguments and flags keeps working.
2. A model that a release stored, as a file or a `to_dict` value, opens whole.

Additions pass. If a test here fails, mend the code: the records in `samples/` never change.
`samples/record.py` made them, and says how to add a release. A default or a result of training
that is changed on purpose goes in `CORRECTED`, with its reason. A stored model's answers cannot.
"""

import io
import json
import re
from importlib import import_module
from pathlib import Path
from unittest.mock import ANY

import pytest

from tests.samples import observe
from tinyml.modelfile import from_dict, load, to_dict

SAMPLES = Path(observe.__file__).parent
STORED = 1e-5  # the tolerance for answers from stored numbers
LEARNED = 1e-3  # and for those that follow training, in which rounding adds up

# What a release got wrong: for (release, record, entry), the dotted paths of the values that may
# now be anything, such as "defaults.tol", "--folds.default", or "further.answers.predict".
CORRECTED = {
    # One level served all channels, and a jolt got a gesture's name. The file holds more for that.
    ("bd33761", "objects", "EventFeatures"): (
        "attributes.level_",
        "attributes.max_length_",
        "answers.nbytes",
        "answers.stream.push_block",
        "answers.stream.latest_features",
        "answers.stream of integers",
    ),
    ("bd33761", "training", "gestures --events --label-pattern ^([a-z]+)_ --features shape"): (
        "file_bytes",
        "predict_ram_bytes",
        "trigger",
    ),
    # It filled missing cells from all folds, the tested one too.
    ("53f7963", "training", "table.csv --target weight"): ("score", "fold_scores", "rmse"),
    # It forgot in every direction, even those in which the input stood still.
    ("bd33761", "objects", "RecursiveLeastSquares"): ("attributes", "answers"),
    ("bd33761", "resumable", "recursive"): ("further.attributes", "further.answers"),
}


class Release:
    def __init__(self, folder):
        self.folder = folder
        self.modules = self.read("modules")
        self.datasets = self.read("datasets")

    def read(self, name):
        return json.loads((self.folder / f"{name}.json").read_text())

    def corrected(self, record):
        """The record, with ANY in place of each value that CORRECTED names."""
        entries = self.read(record)
        for (release, in_record, name), paths in CORRECTED.items():
            if (release, in_record) == (self.folder.name, record):
                for path in paths:
                    free(entries[name], path)
        return entries

    def make(self, expression, data=None):
        variables = {name: self.datasets[data][name] for name in ("X", "y")} if data else {}
        return observe.evaluate(expression, self.modules, **variables)


def free(entry, path):
    *parents, last = path.split(".")
    for key in parents:
        entry = entry[key]
    assert last in entry, f"there is no {path} to correct"
    entry[last] = ANY


RELEASES = [Release(path.parent) for path in sorted(SAMPLES.glob("*/modules.json"))]


def each(record, having=None):
    """Run a test on each entry of this record, or on those with a certain key, in each release."""
    entries = [
        pytest.param(release, name, then, id=f"{release.folder.name}-{name}")
        for release in RELEASES
        for name, then in release.corrected(record).items()
        if having is None or having in then
    ]
    assert entries, f"no release has a record of {record}"
    return pytest.mark.parametrize(("release", "name", "then"), entries)


def assert_still(now, then, tolerance, where):
    """The value is what it was, except that a dict may have gained keys."""
    if then is ANY:
        return
    if where.endswith(".support_vectors_") and isinstance(then, dict):
        then = then["Matrix"]  # the changelog has this: the same rows now come as any result does
    if isinstance(then, dict):
        assert isinstance(now, dict), where
        for key, value in then.items():
            assert key in now, f"{where} has lost {key}"
            assert_still(now[key], value, tolerance, f"{where}.{key}")
    elif isinstance(then, list):
        assert isinstance(now, list) and len(now) == len(then), where
        for i, value in enumerate(then):
            assert_still(now[i], value, tolerance, f"{where}[{i}]")
    elif isinstance(then, float):
        assert now == pytest.approx(then, rel=tolerance, abs=tolerance, nan_ok=True), where
    elif ".n_iter_" in where and ".n_iter_no_change" not in where:
        # Rounding alone moves a solver's count of steps: the twins and the portable loops differ.
        assert isinstance(now, int) and then / 2 <= now <= then * 2, where
    else:
        assert (now, type(now)) == (then, type(then)), where


def assert_looks_the_same(model, then, data, tolerance):
    recorded = {part: {} if then[part] is ANY else then[part] for part in ("attributes", "answers")}
    now = observe.look(model, recorded, data)
    for part, values in recorded.items():
        assert_still(now[part], values, tolerance, part)


def assert_takes_the_same_calls(function, then, where):
    now = observe.parameters(function)
    old_names = then["positional"] + then["keyword"]
    names = now["positional"] + now["keyword"]

    leading = now["positional"][: len(then["positional"])]
    assert leading == then["positional"], f"{where} has changed its positional parameters"
    if "*" in then["stars"]:
        assert now["positional"] == leading, f"{where} has a new parameter before its *"
    for star in then["stars"]:
        assert star in now["stars"], f"{where} has lost its {star}"
    for name in old_names:
        assert name in names, f"{where} has lost {name}"
    for name, default in then["defaults"].items():
        assert now["defaults"].get(name) == default, f"{where} has changed the default of {name}"
    for name in names:
        assert name in old_names or name in now["defaults"], f"{where} now requires {name}"


def assert_takes_the_same_words(now, then, where):
    assert then["required"] or not now["required"], f"{where} is now required"
    for key in ("nargs", "default", "repeats", "metavar"):
        made_optional = key == "nargs" and (then[key], now[key], then["required"]) == (
            None,
            "?",
            True,
        )
        assert made_optional or now.get(key) == then.get(key), f"{where} has changed its {key}"
    if now.get("choices"):
        assert then["choices"], f"{where} took any word, and now has choices"
        assert set(then["choices"]) <= set(now["choices"]), f"{where} has lost a choice"
    assert set(then.get("takes", ())) <= set(now.get("takes", ())), f"{where} takes fewer values"


def cells(text):
    """What `tinyml predict` prints, cell by cell, as numbers where they are numbers."""
    found = []
    for cell in re.split("([,\n])", text):
        try:
            found.append(float(cell))
        except ValueError:
            found.append(cell)
    return found


def test_no_correction_excuses_a_stored_model():
    """Of a stored model, only `info` and what it learns after it resumes may be corrected."""
    may_change = {"models": "info.", "resumable": "further."}
    for (_, record, name), paths in CORRECTED.items():
        for path in paths:
            assert path.startswith(may_change.get(record, "")), f"{name} must keep its {path}"


# The first promise: programs


@each("signatures")
def test_a_function_or_class_takes_the_same_calls(release, name, then):
    module, _, attribute = name.rpartition(".")
    assert attribute in import_module(module).__all__
    assert_takes_the_same_calls(getattr(import_module(module), attribute), then, name)


@each("objects")
def test_an_object_keeps_its_methods_attributes_and_answers(release, name, then):
    if "sklearn" in then["expression"]:
        pytest.importorskip("sklearn")
    thing = release.make(then["expression"], then["data"])
    for method, parameters in then["methods"].items():
        assert_takes_the_same_calls(getattr(thing, method), parameters, f"{name}.{method}")
    if "get_params" in then:
        assert set(then["get_params"]) <= set(thing.get_params())
    assert_looks_the_same(thing, then, release.datasets[then["data"]], LEARNED)


@each("commands")
def test_a_command_takes_the_same_arguments(release, name, then):
    now = observe.commands()[name]
    for flag, argument in then.items():
        assert flag in now, f"{name} has lost {flag}"
        assert_takes_the_same_words(now[flag], argument, f"{name} {flag}")
    for flag, argument in now.items():
        assert flag in then or not argument["required"], f"{name} now requires {flag}"


@each("training")
def test_train_knows_the_same_models_and_reports_the_same(release, name, then, tmp_path):
    table, *flags = name.split()
    output = str(tmp_path / "model.tml")
    report = observe.run(["train", str(release.folder / table), *flags, "-o", output, "--json"])
    # A file's recipe may gain a few keys, which released readers ignore.
    assert then["file_bytes"] is ANY or 0 <= report["file_bytes"] - then["file_bytes"] < 100
    assert_still(report, then | {"file_bytes": ANY}, LEARNED, "report")


# The second promise: stored models. Each is also stored again, and must still be the same model.


def assert_opens_whole(model, then, data):
    saved_again = load(io.BytesIO(observe.saved(model)))
    dict_again = from_dict(json.loads(json.dumps(to_dict(model))))
    for copy in (model, saved_again, dict_again):
        assert_looks_the_same(copy, then, data, STORED)


@each("models", having="dict")
def test_a_file_opens_whole(release, name, then):
    model = load(str(release.folder / "models" / f"{name}.tml"))
    assert_opens_whole(model, then, release.datasets[then["data"]])


@each("models", having="dict")
def test_a_dict_opens_whole(release, name, then):
    assert_opens_whole(from_dict(then["dict"]), then, release.datasets[then["data"]])


@each("models", having="table")
def test_a_command_line_model_keeps_its_columns(release, name, then, tmp_path):
    released, again = release.folder / "models" / f"{name}.tml", tmp_path / "again.tml"
    resumable = "into" in then
    model = load(str(released), into=release.make(then["into"]) if resumable else None)
    again.write_bytes(observe.saved(model, resumable))
    if resumable:
        resumed = load(str(again), into=release.make(then["into"]))
        assert observe.settings(resumed) == observe.settings(model)

    for path, info in ((released, then["info"]), (again, then["info"] | {"file_bytes": ANY})):
        predictions = observe.predict(path, release.folder / then["table"], then.get("flags", ()))
        assert_still(cells(predictions), cells(then["predict"]), STORED, "predict")
        assert_still(observe.run(["info", str(path), "--json"]), info, STORED, "info")


@each("resumable")
def test_a_resumable_file_resumes(release, name, then):
    released = (release.folder / "resumable" / f"{name}.tml").read_bytes()
    again = observe.saved(load(io.BytesIO(released), into=release.make(then["into"])), True)
    data = release.datasets[then["data"]]

    for content in (released, again):
        assert_looks_the_same(load(io.BytesIO(content)), then["loaded"], data, STORED)
        learner = release.make(then["into"])
        assert load(io.BytesIO(content), into=learner) is learner
        assert_still(observe.settings(learner), then["settings"], 0, "settings")
        assert_looks_the_same(learner, then["resumed"], data, STORED)
        if "further" in then:
            observe.learn_further(learner, data)
            assert_looks_the_same(learner, then["further"], data, LEARNED)
