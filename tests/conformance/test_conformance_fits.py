"""The batch profiles: their pages list the true defaults, and no lazy port passes their cases."""

import inspect
import re
import sys
from ast import literal_eval

import numpy as np
import pytest

from tests.conformance.generate.files import head, identity, rounding, stage, tml
from tests.public import DEVICE_MODULES, offered
from tests.runtimes import ROOT
from tinyml.host.conformance import read_suite
from tinyml.host.conformance.judge import fault
from tinyml.host.conformance.port import Port

EPSILON = 2.0**-18
CASES = [c for c in read_suite(ROOT / "tests/conformance") if c["profile"].startswith("batch")]
NAMED = [c for c in CASES if c["op"] in ("fit", "dual", "scale", "saved", "quantized", "learn")]
# These only give a solver the time to come near its optimum.
BUDGETS = {("LinearSVC", "tol"), ("Pegasos", "max_iter")}


@pytest.fixture(scope="module")
def port():
    started = Port([sys.executable, str(ROOT / "tests/conformance/port.py")], 60)
    yield started
    started.close()


def listed():
    """The pages' tables of parameters: for each estimator and parameter, its default's text."""
    found = {}
    for page in ("batch", "batch-2", "batch-3"):
        text = (ROOT / f"docs/spec/{page}.md").read_text()
        table = text.split("\n## Parameters")[1].split("\n## ")[0]
        for names, entries in re.findall(r"^\| (`.*?) \| (.*) \|$", table, re.MULTILINE):
            for name in re.findall(r"`(\w+)`", names):
                for key, default in re.findall(r"`(\w+)=?([^`]*)`", entries):
                    found[name, key] = default
    return found


def used():
    return {(case["args"][0], key) for case in NAMED for key, _ in case["args"][1]}


def test_the_pages_give_each_parameter_that_the_cases_use_and_its_default():
    assert used() <= set(listed())
    estimators = offered(DEVICE_MODULES)
    for (name, key), text in listed().items():
        default = inspect.signature(estimators[name]).parameters[key].default
        default = list(default) if isinstance(default, tuple) else default
        assert not text or literal_eval(text) == default, (name, key)


def test_a_port_that_ignores_any_parameter_fails(port):
    unnoticed = used() - BUDGETS - {("CNNClassifier", "augment")}  # the cases only turn it off
    for case in NAMED:
        name, params, *rest = case["args"]
        for key, _ in params:
            if (name, key) in unnoticed and "error" not in case["expect"]:
                reply = port.ask(case["op"], [name, [p for p in params if p[0] != key], *rest])
                if fault(reply, case["expect"], EPSILON):
                    unnoticed.remove((name, key))
    assert not unnoticed


def test_a_float_model_is_no_8_bit_copy(port):
    copies = [case for case in CASES if case["op"] == "quantized" and "model" in case["expect"]]
    kinds = [case["expect"]["model"]["kind"] for case in copies]
    allowed = [kind["one_of"] if isinstance(kind, dict) else [kind] for kind in kinds]
    assert set().union(*allowed) == {24, 25, 26, 27, 28}
    assert all([kind] in allowed for kind in (24, 25, 26, 27, 28))
    for case in copies:
        assert "file's kind" in fault(port.ask("saved", case["args"]), case["expect"], EPSILON)


def test_the_nearest_centroid_stands_in_for_no_learner():
    unnoticed = {case["args"][0] for case in CASES if case["op"] == "fit"}
    for case in CASES:
        if case["op"] == "fit" and "error" not in case["expect"]:
            name, _, X, y, rows = case["args"]
            if isinstance(X[0], list):
                classes, ids = np.unique(y or [1] * len(X), axis=0, return_inverse=True)
                centres = [np.mean(np.array(X)[ids == c], axis=0) for c in range(len(classes))]
                scores = -np.linalg.norm(np.array(rows)[:, None] - centres, axis=2)
                outputs = np.diff(scores) if len(classes) == 2 else scores
                reply = [classes[scores.argmax(axis=1)].tolist(), outputs.tolist()]
                if fault(reply, case["expect"], EPSILON):
                    unnoticed.discard(name)
    assert not unnoticed


LINEAR = tml(identity(3), *head(3, [4, 5, 6]))
BYTES = tml(rounding(1), stage(24, [1, 1], "bif", [3], [1], [0.5]))


@pytest.mark.parametrize(
    "content, facts, problem",
    [
        (LINEAR, {"kind": 16, "sizes": [3, 3], "rows": [[0, 1, 0]], "labels": [5]}, None),
        (LINEAR, {"rows": [[0, 1, 0]], "labels": [4]}, "labels[0]: expected 4, got 5"),
        (LINEAR, {"rows": [[0]], "labels": [4]}, "row 0 has 1 columns"),
        (LINEAR, {"link": 0, "temperature": {"near": 1, "within": 0}}, None),
        (BYTES, {"link": 0}, "link: expected 0, got None"),
        (LINEAR + b"\0", {"kind": 16}, "more follows"),
        (LINEAR[:-1], {"kind": 16}, "cut short"),
        (BYTES, {"kind": 24, "rows": [[2]], "outputs": {"near": [[3.5]], "within": 0}}, None),
        (BYTES, {"rows": [[2]], "proba": [[1]]}, "only a classifier"),
    ],
)
def test_the_judge_opens_a_written_model(content, facts, problem):
    found = fault({"bytes": content.hex()}, {"model": facts}, EPSILON)
    assert problem in found if problem else found is None


@pytest.mark.parametrize(
    "wanted, right, wrong",
    [
        ({"groups": [0, 0, 1]}, [1, 1, 0], [[0, 1, 1], [0, 0, 2], [0, 0], [0.0, 0.0, 1.0], 7]),
        ({"count": -1, "of": 3, "from": 1, "to": 2}, [1, -1, 1], [[1] * 3, [-1] * 3, [-1], None]),
        ({"one_of": [{"bytes": "00"}]}, {"bytes": "00"}, [{"bytes": "01"}, {"error": "file"}]),
        ({"model": {"kind": 16}}, {"bytes": LINEAR.hex()}, [[5], {"error": "input"}]),
    ],
)
def test_the_judge_allows_only_the_open_choices(wanted, right, wrong):
    assert fault(right, wanted, EPSILON) is None
    assert all(fault(reply, wanted, EPSILON) for reply in wrong)
