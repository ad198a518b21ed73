"""MicroPython's WebAssembly build, which frees nothing during a call from JavaScript."""

import subprocess

from tests.runtimes import command, run

# Each line of the input is a call from JavaScript. The limit is low, so that it is soon reached.
SCRIPT = """
import gc
from tinyml.core import webassembly
from tinyml.datasets import load_iris
from tinyml.linear_model import Perceptron
from tinyml.modelfile import to_dict
from tinyml.neural_network import MLPClassifier

webassembly.LIMIT = 8000000
X, y = load_iris(return_X_y=True)
model = MLPClassifier((5,), max_iter=2).fit([[0] * 4, [1] * 4], ["a", "b"])
before, fresh, learner = to_dict(model), MLPClassifier(), MLPClassifier((10,))

def answer(line):
    try:
        return "done %s" % eval(line)
    except MemoryError as error:
        return "stopped %d %s" % (gc.mem_alloc(), error)
"""


def test_long_work_stops_with_advice_and_short_calls_go_on(tmp_path):
    too_long = [
        "model.set_params(max_iter=1000).fit(X, y)",
        "fresh.partial_fit(X, y)",
        "Perceptron().partial_fit(list(X) * 60, list(y) * 60)",
        "model.predict(list(X) * 200)",
    ]
    epochs = ["learner.partial_fit(X, y).loss_"] * 8  # 1.5 MB each, and so past the limit in all
    unchanged = ["to_dict(model) == before", "not hasattr(fresh, 'classes_')"]
    (tmp_path / "script.py").write_text(SCRIPT)
    words, calls = [*command("wasm")[0], "script.py"], "\n".join(too_long + epochs + unchanged)
    printed = subprocess.check_output(words, cwd=tmp_path, input=calls, text=True, timeout=280)
    _warning, *answers = printed.splitlines()

    for answer in answers[:4]:
        outcome, used, message = answer.split(" ", 2)
        assert outcome == "stopped" and 7e6 < int(used) < 10e6
        assert "several calls from JavaScript" in message and "partial_fit" in message
    losses = [float(answer.removeprefix("done ")) for answer in answers[4:-2]]
    assert len(losses) == 8 and losses[-1] < losses[0]
    assert answers[-2:] == ["done True"] * 2


def test_a_count_of_over_a_gibibyte_is_understood(tmp_path):
    """The build's small integers end at 2**30, and `mem_alloc` wraps round."""
    script = """
import sys
from tinyml.core.webassembly import check_heap

class Collector:
    def mem_alloc(self):
        return -462821168  # as it gave with 1.68 GB in use

sys.modules["gc"] = Collector()
try:
    check_heap()
except MemoryError:
    print("stopped")
"""
    assert run("wasm", script, tmp_path) == "stopped\n"


def test_an_svm_has_a_desktops_cache(tmp_path):
    script = "from tinyml.svm import SVC\nprint(SVC().memory_needed(1000, 10))"
    assert int(run("wasm", script, tmp_path)) > 4 * 1000 * 1000  # the whole kernel matrix
