"""A fit's processor time in Monty and on WebAssembly, as a multiple of CPython's."""

import resource
import tempfile

from tests.benchmark import figure, heading, line, ms
from tests.runtimes import run

LEARNERS = {
    "svm": "SVC()",
    "ensemble": "RandomForestClassifier(20)",
    "neural_network": "MLPClassifier(max_iter=10, tol=0)",
}
REPEATS = {"cpython": 20, "monty": 2, "wasm": 1}  # so that each outweighs its start
SCRIPT = """
from tinyml.datasets import make_classification
from tinyml.{module} import {name}
X, y = make_classification(400, 10, random_state=0)
{learner}.fit(X[:10], y[:10])
for _ in range({repeats}):
    {learner}.fit(X, y)
"""


def seconds(runtime, module, repeats):
    """Of the whole process, in which the first, small fit does the importing."""
    learner = LEARNERS[module]
    fields = {"module": module, "name": learner.split("(")[0], "learner": learner}
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    with tempfile.TemporaryDirectory() as folder:
        run(runtime, SCRIPT.format(repeats=repeats, **fields), folder)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def sandboxes():
    heading("Fit on 400 x 10", "CPython, ms", "Monty, times", "WebAssembly, times")
    for module, learner in LEARNERS.items():
        own, *others = [
            (seconds(runtime, module, repeats) - seconds(runtime, module, 0)) / repeats
            for runtime, repeats in REPEATS.items()
        ]
        line(f"`{learner}`", ms(own), *(figure(other / own) for other in others))
