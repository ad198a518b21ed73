"""A seeded sample of the mutants of the Python rules that learn a row at a time."""

import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

from tests.mutation.mutants import python_mutants
from tests.mutation.trial import Trial
from tests.runtimes import ROOT

SOLVERS = "perceptron pegasos logistic_sgd kernel_pegasos backprop losses descent row_store"
PORT = [sys.executable, ROOT / "tests/conformance/port.py"]
SAMPLE_SIZE = 100


def mutants(seed=0):
    paths = [ROOT / f"tinyml/solvers/{name}.py" for name in SOLVERS.split()]
    every = [mutant for path in paths for mutant in python_mutants(path)]
    return sorted(random.Random(seed).sample(every, SAMPLE_SIZE))


def environment(root):
    return {**os.environ, "PYTHONPATH": str(root), "TINYML_OPS": "portable"}


class Bench:
    def __init__(self, folder):
        self.trial = Trial(PORT, folder, environment(ROOT), only=["online"])

    def failure(self, mutant):
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "tinyml")
            shutil.copytree(ROOT / "tinyml", copy, ignore=shutil.ignore_patterns("host"))
            Path(folder, mutant.path.relative_to(ROOT)).write_text(mutant.source())
            return self.trial.failure(PORT, environment(folder))
