"""The mutants of the Python rules that learn a row at a time."""

import ast
import os
import shutil
import sys
import tempfile
from pathlib import Path

from tests.mutation.mutants import python_mutants
from tests.mutation.trial import Outcome, Trial
from tests.runtimes import ROOT

# The functions, classes and constants that carry out docs/spec/online.md and N2 to N8. The rest of
# these files is for batch fits, counts of bytes, checks of parameters, and saved state.
RULES = {
    "core/activations": "multiply_by_slope",
    "core/labels": "class_sizes outputs_for sign_for",
    "core/progress": "MAX_STEPS",
    "ops/layers": "Layer momentum_step adam_step",
    "ops/byte_layers": "MAX_WEIGHT CERTAIN MAX_ERROR widen forward rectify output_errors backward "
    "descend count_of place_of",
    "solvers/linear/perceptron": "perceptron_step",
    "solvers/linear/pegasos": "pegasos_step",
    "solvers/linear/logistic_sgd": "LogisticSGD",
    "solvers/svm/kernel_pegasos": "empty_model Budgeted",
    "solvers/network/backprop": "randomise Backprop",
    "solvers/losses": "LOG SIGMOID_SQUARED loss_and_slopes _log_loss",
    "solvers/network/descent": "Descent",
    "solvers/neighbors/row_store": "__init__ add _oldest pick adding_class removing_class",
    "solvers/neighbors/reject_distance": "SAMPLE SHARE usual_reject_distance",
    "solvers/network/byte_backprop": "SIGNAL_ONE BIAS_INPUT LOW_BITS ZERO N_POWERS FIRST_REACH "
    "FIRST_GAIN MAX_RATE __init__ resize randomise set_rate apply step _forward _backward",
    "solvers/neighbors/byte_store": "ByteStore",
    "base/online": "_forget _ready_for_classes _add_classes check_room",
    "base/families/gradient": "YOUNG NEW_RATE split regularisation learn _take_step adding_class "
    "removing_class _class_rows _rewriting",
    "base/families/kernels": "kernel_for",
    "svm/_kernel_pegasos": "NEW_RATE split _kernel",
    "linear_model/_logistic_regression": "split",
    "neighbors/_neighbors": "LEAST_CAPACITY _check_room",
    "neighbors/_store": "REJECT_INTERVAL learn put adding_class removing_class",
    "neural_network/_floats": "AUTO_BATCH resize step learn_rows",
    "neural_network/_integer": "RATE_ONE ONLINE_HALVINGS learn _rehearse adding_class "
    "removing_class _class_rows _rewriting",
}
PORT = [sys.executable, ROOT / "tests/conformance/port.py"]


def lines_of(path, names):
    """The numbers of the lines that define these names."""
    spans = {}
    for scope in ast.walk(ast.parse(path.read_text())):
        for node in scope.body if isinstance(scope, (ast.Module, ast.ClassDef)) else ():
            if isinstance(node, ast.Assign):
                name = ast.unparse(node).split()[0].strip(",")
            else:
                name = getattr(node, "name", None)
            spans.setdefault(name, []).extend(range(node.lineno, node.end_lineno + 1))
    return {line for name in names for line in spans[name]}


def mutants():
    for module, names in RULES.items():
        path = ROOT / f"tinyml/{module}.py"
        lines = lines_of(path, names.split())
        for mutant in python_mutants(path):
            if mutant.text.count("\n", 0, mutant.start) + 1 in lines:
                yield mutant


def environment(root):
    return {**os.environ, "PYTHONPATH": str(root), "TINYML_OPS": "portable"}


class Bench:
    def __init__(self, folder):
        self.trials = []
        for profile in ("online", "integer-training"):
            (folder / profile).mkdir()
            self.trials.append(Trial(PORT, folder / profile, environment(ROOT), only=[profile]))

    def outcome(self, mutant):
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "tinyml")
            shutil.copytree(ROOT / "tinyml", copy, ignore=shutil.ignore_patterns("host"))
            Path(folder, mutant.path.relative_to(ROOT)).write_text(mutant.source())
            in_integers = "byte" in mutant.path.name or "integer" in mutant.path.name
            for trial in self.trials[::-1] if in_integers else self.trials:  # the likelier first
                outcome = trial.outcome(PORT, environment(folder))
                if outcome is not Outcome.PASSED:
                    return outcome
            return Outcome.PASSED
