"""The device code on every interpreter."""

import shutil

import pytest

from tests.runtimes import EVERY, ROOT, run
from tinyml.modelfile import load, to_dict


@pytest.mark.parametrize("runtime", EVERY)
def test_every_learner_runs(runtime, tmp_path):
    source = (ROOT / "tests/device/checks.py").read_text()
    # One session imports every learner, which is more than the chip's usual heap is meant for.
    assert run(runtime, source, tmp_path, heap_kb=1024) == "passed 8\n"


def test_an_estimator_prints_in_a_fresh_monty_session(tmp_path):
    assert run("monty", "from tinyml.svm import SVC\nprint(SVC())", tmp_path) == "SVC()\n"


INSIDE_A_KEY = """
{imports}

X = [[10 * (i % {n_classes}) + 0.1 * i, 0.2 * (i % 5)] for i in range(30)]
y = [i % {n_classes} for i in range(30)]


def hits(model):
    return sum([int(a == b) for a, b in zip(model.predict(X), y)])


def merit(n):
    value = {merit}
    print(value)
    return value


max([1, 2], key=merit)
"""
SVC = "from tinyml.svm import SVC\n"
# The imports, the number of classes, an expression of n, and its value.
FIRST_USES = {
    "fit": (SVC, 2, "hits(SVC(C=n).fit(X, y))", 30),
    "score": (SVC, 2, "SVC(C=n).fit(X, y).score(X, y)", 1.0),
    "three classes": (SVC, 3, "hits(SVC(C=n).fit(X, y))", 30),
    "probabilities": (
        SVC,
        3,
        "round(sum(SVC(C=n, probability=True).fit(X, y).predict_proba(X)[0]), 3)",
        1.0,
    ),
    "fitted attributes": (SVC, 2, "len(SVC(C=n, kernel='linear').fit(X, y).coef_[0])", 2),
    "pipeline": (
        SVC + "from tinyml.pipeline import make_pipeline\n"
        "from tinyml.preprocessing import StandardScaler",
        2,
        "hits(make_pipeline(StandardScaler(), SVC(C=n)).fit(X, y))",
        30,
    ),
    "k-d tree": (
        "from tinyml.neighbors import KNeighborsClassifier",
        3,
        "hits(KNeighborsClassifier(n, algorithm='kd_tree', leaf_size=4).fit(X, y))",
        30,
    ),
    "to_dict and from_dict": (
        SVC + "from tinyml.modelfile import from_dict, to_dict",
        3,
        "from_dict(to_dict(SVC(C=n).fit(X, y))).score(X, y)",
        1.0,
    ),
}


@pytest.mark.parametrize("use", FIRST_USES)
def test_a_first_fit_inside_the_key_of_max_in_monty(use, tmp_path):
    """Monty cannot import a module there, so nothing that a fit needs may have been delayed."""
    imports, n_classes, merit, value = FIRST_USES[use]
    script = INSIDE_A_KEY.format(imports=imports, n_classes=n_classes, merit=merit)
    assert run("monty", script, tmp_path) == f"{value}\n{value}\n"


@pytest.mark.parametrize("sample", ["kernel.tml", "trees-8.tml"])
def test_a_first_from_dict_inside_the_key_of_max_in_monty(sample, tmp_path):
    """No estimator has been imported, so none has brought its kind of model along."""
    model = load(ROOT / "tests/samples/v1" / sample)
    script = f"""
from tinyml.modelfile import from_dict
plain = {to_dict(model)}
print(max([0, 3], key=lambda x: from_dict(plain).predict_one([x, 0, 0])))
"""
    expected = max([0, 3], key=lambda x: model.predict_one([x, 0, 0]))
    assert run("monty", script, tmp_path) == f"{expected}\n"


TWO_THREADS = """
import _thread
import sys
import time

from tinyml import modelfile

if hasattr(sys, "setswitchinterval"):
    sys.setswitchinterval(1e-6)
ready, answers = [False, False], [None, None]


def work(me):
    ready[me] = True
    while not all(ready):
        pass
    try:
        answers[me] = modelfile.load("model.tml").predict({rows})
    except Exception as error:
        answers[me] = repr(error)


def main():  # it sets no global, since the threads read that dict
    for me in range(2):
        _thread.start_new_thread(work, (me,))
    for _ in range(3000):
        if None in answers:
            time.sleep(0.01)
    print(answers)


main()
"""


@pytest.mark.parametrize("sample", ["kernel.tml", "neighbors.tml", "network-8.tml"])
@pytest.mark.parametrize("runtime", ["cpython", "micropython", "single"])
def test_two_threads_make_the_first_call_of_load(runtime, sample, tmp_path):
    """Both then need modules that are not yet imported, and neither may see one half made."""
    model = load(shutil.copy(ROOT / "tests/samples/v1" / sample, tmp_path / "model.tml"))
    rows = [[3, 0, 0], [0, 3, 0], [0, 0, 3]]
    for _ in range(5):  # a race is not lost every time
        printed = run(runtime, TWO_THREADS.format(rows=rows), tmp_path)
        assert printed == f"{[model.predict(rows)] * 2}\n"
