"""The suite is complete, every interpreter passes it, and it can fail."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.estimators.catalog import EVERY
from tests.runtimes import ROOT, WITH_STDIN, command
from tests.sweep import FULL
from tinyml.host.conformance import read_suite

SUITE, PORT = ROOT / "tests/conformance", ROOT / "tests/conformance/port.py"
CASES = {case["id"]: case for case in read_suite(SUITE)}
# The bug; the case that names it; and the file and edit that plant it.
FAULTS = [
    (
        "a bias over bounded vectors",
        "dual/witness-bias",
        "solvers/svm/smo",
        "if scans.can_rise[k] and scans.can_fall[k]:",
        "if self.beta[k]:",
    ),
    (
        "y left out of w",
        "dual/witness-sign",
        "solvers/svm/collapse",
        "coef * x_j",
        "abs(coef) * x_j",
    ),
    (
        "a primal without its half",
        "dual/witness-half",
        "svm/_svc",
        "self.C * w for",
        "self.C * w / 2 for",
    ),
    ("stopping early", "dual/SVC-rbf-4", "solvers/svm/smo", "self.tol = tol", "self.tol = 0.5"),
    (
        "epsilon ignored",
        "dual/SVR-rbf-4",
        "svm/_svr",
        "self.C, self.epsilon",
        "self.C, 0.0",
    ),
    (
        "deltas from updated weights",
        "gradient/witness",
        "solvers/network/backprop",
        "            if depth:\n",
        "            if depth:\n"
        "                layer.accumulate(weights, inputs[depth], [-0.5 * d for d in deltas])\n",
    ),
    (
        "a tie that goes to the later row",
        "label/witness-tie-0",
        "ops/cpython/search",
        "best.sort()",
        "best.sort(key=lambda pair: (pair[0], -pair[1]))",
    ),
    (
        "a tie that goes to the higher class",
        "label/score-tie",
        "models/head",
        "score > top",
        "score >= top",
    ),
    (
        "a vote tie not broken by totals",
        "label/pairs-cycle",
        "models/pairs",
        "total += score",
        "pass",
    ),
    (
        "pruning at a tie",
        "neighbors/kd_tree-chebyshev",
        "indexes/kd_tree",
        "if gap <= nearest.bound",
        "if gap < nearest.bound",
    ),
    (
        "accepting a flipped bit in a weight",
        "open/flipped-bit-in-a-weight",
        "modelfile/_reader",
        '"little"):',
        '"little") and False:',
    ),
    (
        "accepting a linear model with weights[8] nan",
        "open/linear-model-with-weights-8-nan",
        "modelfile/_records",
        "isfinite(value)",
        "True",
    ),
    (
        "accepting trees with links[0] 0",
        "open/trees-with-links-0-0",
        "models/trees",
        "node < link",
        "node <= link",
    ),
    (
        "exp of a large number",
        "activation/softmax-extreme",
        "core/activations",
        "score - top",
        "score if score < 709 else float('inf')",  # as in C, where Python's exp would raise
    ),
    (
        "a plain modulo, which is biased",
        "below/bound-20000",
        "core/generator",
        "span - span % n",
        "span",
    ),
    (
        "the sample deviation",
        "scale/StandardScaler-0",
        "preprocessing/_standard_scaler",
        "growth = variance + ",
        "growth = variance * n / (n - 1) + ",
    ),
    (
        "< for <= at a threshold",
        "outputs/tree-on-threshold",
        "models/trees",
        "] > thresholds",
        "] >= thresholds",
    ),
    (
        "a ring read from its start, not its oldest sample",
        "stream/window-5",
        "ops/samples",
        "copy(channel, 0, channel, start, count)",
        "copy(channel, 0, channel, 0, count)",
    ),
    (
        "halves rounded to even or towards zero",
        "levels/halves",
        "ops/rounding",
        "level = floor(place)",
        "level = round(place - 0.5)",
    ),
    (
        "a shift that rounds towards zero",
        "sums/network-3",
        "ops/integer",
        "((table[knot + 1] - table[knot]) * (position & 15) >> 4)",
        "int((table[knot + 1] - table[knot]) * (position & 15) / 16)",
    ),
    (
        "no update at a margin of 0",
        "learn/perceptron-2",
        "solvers/linear/perceptron",
        "margin <= 0.0",
        "margin < 0.0",
    ),
    ("no projection", "learn/pegasos-2", "solvers/linear/pegasos", "excess > 1.0", "False"),
    (
        "a stream that starves a class",
        "learn/store",
        "solvers/neighbors/row_store",
        "c if sizes[c] == max(sizes) else sizes.index(max(sizes))",
        "0",
    ),
]


def test_every_rule_and_estimator_has_a_case():
    spec = "".join(page.read_text() for page in ROOT.glob("docs/spec/*.md"))
    rules = set(re.findall(r"^(?:#+ |- \*\*)([A-Z]\d+)\b", spec, re.MULTILINE))
    assert rules == {case["rule"] for case in CASES.values()}
    assert len(CASES) == len(read_suite(SUITE)) >= 300
    named = {case["args"][0] for case in CASES.values() if isinstance(case["args"][0], str)}
    assert {type(make()).__name__ for make in EVERY.values()} - {"Pipeline"} <= named
    assert sum("witness" in name for name in CASES) >= 11


def test_the_generator_runs_without_the_package(tmp_path):
    script = "import runpy, sys; sys.modules['tinyml'] = None; "
    script += "runpy.run_module('tests.conformance.generate', run_name='__main__')"
    subprocess.run([sys.executable, "-c", script, tmp_path], cwd=ROOT, check=True)
    assert [case["id"] for case in read_suite(tmp_path)] == list(CASES)


def every_fourth_case(folder):
    """A thinner suite, which still has each operation of each profile."""
    for path in SUITE.glob("v*/*.json"):
        content = json.loads(path.read_text())
        (folder / path.name).write_text(json.dumps({**content, "cases": content["cases"][::4]}))
    return folder


@pytest.mark.parametrize("runtime", WITH_STDIN)
def test_the_package_passes_every_profile(tinyml, monkeypatch, tmp_path_factory, runtime):
    is_too_slow = runtime not in ("cpython", "single") and not FULL  # .ci/run tries them all
    suite = every_fourth_case(tmp_path_factory.mktemp("suite")) if is_too_slow else SUITE
    words, env = command(runtime, heap_kb=16384)  # some requests have many thousands of numbers
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    table = tinyml("conform", suite, "--", *words, PORT)
    precision = "single" if runtime == "single" else "double"
    assert (
        table.count(" ok\n")
        == table.count(precision)
        == len({c["profile"] for c in CASES.values()})
    )


def report_on_fault(tinyml, folder, monkeypatch, case, module, right, wrong):
    """What `tinyml conform` says of one case, when the port's package has this edit."""
    shutil.copytree(ROOT / "tinyml", folder / "tinyml", ignore=shutil.ignore_patterns("host"))
    shutil.copy(SUITE / "v1" / f"{CASES[case]['op']}.json", folder)  # quicker to read than all
    path = folder / "tinyml" / f"{module}.py"
    assert path.read_text().count(right) == 1
    path.write_text(path.read_text().replace(right, wrong))
    monkeypatch.setenv("PYTHONPATH", str(folder))
    return tinyml("conform", folder, "--only", case, "--", sys.executable, PORT, status=1)


def shows_a_wrong_answer(report, case):
    """A port that crashes, hangs or refuses also fails, but has not shown the planted fault."""
    heading = f"FAIL {case} (rule {CASES[case]['rule']})\n"
    problem = report.partition(heading)[2].partition("\n")[0]
    return bool(re.match(r" +reply\S*: expected .*, got (?!\{'error')", problem))


@pytest.mark.parametrize("bug, case, module, right, wrong", FAULTS, ids=[f[0] for f in FAULTS])
def test_a_planted_fault_is_caught(tinyml, tmp_path, monkeypatch, bug, case, module, right, wrong):
    report = report_on_fault(tinyml, tmp_path, monkeypatch, case, module, right, wrong)
    assert shows_a_wrong_answer(report, case), report
    assert f"catching: {bug}" in report


@pytest.mark.parametrize("wrong", ["no_such_name", "int('a ValueError')"])
def test_a_fault_that_only_raises_is_no_catch(tinyml, tmp_path, monkeypatch, wrong):
    case, edit = "activation/softmax-extreme", ("core/activations", "score - top", wrong)
    report = report_on_fault(tinyml, tmp_path, monkeypatch, case, *edit)
    assert f"FAIL {case}" in report and not shows_a_wrong_answer(report, case)
