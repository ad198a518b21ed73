"""scikit-learn's arguments: those that change no answer are taken, and the rest refused by name."""

import inspect
import math
from importlib import import_module
from io import BytesIO

import pytest
from sklearn import linear_model

from tests.data import blobs
from tests.estimators.catalog import NETWORK, answers
from tests.runtimes import run
from tinyml.kernel_ridge import KernelRidge
from tinyml.linear_model import (
    LinearRegression,
    LogisticRegression,
    Perceptron,
    Ridge,
    RidgeClassifier,
)
from tinyml.modelfile import load, save
from tinyml.neighbors import KNeighborsClassifier, KNeighborsRegressor
from tinyml.neural_network import MLPClassifier, MLPRegressor
from tinyml.svm import SVC, SVR, LinearSVC, OneClassSVM

X, y = blobs(k=2, spread=4)
SVM = {"verbose": True, "shrinking": False, "cache_size": 1000}
RIDGE = {"solver": "saga", "max_iter": 5, "tol": 0.1}
IDLE = {
    SVC: SVM,
    SVR: SVM,
    OneClassSVM: SVM,
    LinearSVC: {"verbose": 2, "dual": False},
    LogisticRegression: {"solver": "saga", "verbose": 1, "l1_ratio": None, "intercept_scaling": 9},
    Perceptron: {"alpha": 5, "l1_ratio": 1, "validation_fraction": 0.5, "verbose": 1},
    LinearRegression: {"tol": 1e-9},
    Ridge: RIDGE,
    RidgeClassifier: RIDGE,
    KernelRidge: {"kernel_params": None},
    KNeighborsClassifier: {"algorithm": "ball_tree", "n_jobs": -1},
    KNeighborsRegressor: {"algorithm": "ball_tree"},
    MLPClassifier: {"verbose": True, "max_fun": 1},
    MLPRegressor: {"verbose": True, "max_fun": 1},
}


@pytest.mark.parametrize("cls", IDLE)
def test_every_argument_is_taken_and_idle_ones_change_nothing(cls, capsys):
    theirs = getattr(import_module("sklearn." + cls.__module__.split(".")[1]), cls.__name__)
    defaults = {key: own.default for key, own in inspect.signature(theirs).parameters.items()}
    defaults = {key: value for key, value in defaults.items() if value != "deprecated"}
    defaults.pop("break_ties", None)  # the manual lists this difference
    own = {**NETWORK, "tol": 0.1} if "MLP" in cls.__name__ else {}
    expected = answers(cls(**own).fit(X, y), X)
    assert answers(cls(**{**defaults, **own, **IDLE[cls]}).fit(X, y), X) == expected
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "cls, params",
    [
        (LogisticRegression, {"penalty": "l1", "solver": "liblinear"}),
        (LogisticRegression, {"l1_ratio": 1}),
        (LogisticRegression, {"warm_start": True}),
        (LogisticRegression, {"solver": "newton"}),
        (Perceptron, {"penalty": "l2"}),
        (Perceptron, {"early_stopping": True}),
        (Perceptron, {"class_weight": "balanced"}),
        (Perceptron, {"warm_start": True}),
        (LinearRegression, {"positive": True}),
        (Ridge, {"positive": True}),
        (KernelRidge, {"kernel_params": {"gamma": 2}}),
        (KNeighborsClassifier, {"metric_params": {"w": [1, 2, 3]}}),
        (MLPClassifier, {"warm_start": True}),
        (MLPClassifier, {"max_fun": 10, "solver": "lbfgs"}),
        (MLPRegressor, {"loss": "poisson"}),
    ],
)
def test_one_that_would_change_the_answer_is_refused(cls, params):
    with pytest.raises(ValueError, match=f"^{next(iter(params))} must be"):
        cls(**params).fit(X, y)


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::UserWarning")
@pytest.mark.parametrize(
    "params",
    [
        {"penalty": None, "C": 0.01},
        {"C": math.inf, "l1_ratio": 0},
        {"solver": "newton-cg", "C": 0.05},
        {"solver": "liblinear", "C": 0.05},
        {"solver": "liblinear", "C": 0.05, "intercept_scaling": 3, "class_weight": {0: 3}},
    ],
)
def test_logistic_regression_finds_the_optimum_of_the_named_solver(params):
    rows = [[value + 2 for value in row] for row in X]
    ours = LogisticRegression(tol=1e-6, **params).fit(rows, y)
    theirs = linear_model.LogisticRegression(tol=1e-9, **params).fit(rows, y)
    assert ours.coef_ == pytest.approx(theirs.coef_, abs=1e-3)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=1e-3)


def test_liblinear_is_for_two_classes():
    with pytest.raises(ValueError, match=r"liblinear.*two classes"):
        LogisticRegression(solver="liblinear").fit(*blobs(k=3))


def test_no_penalty_also_holds_online_and_after_resuming():
    learner = LogisticRegression(None, C=0.001).partial_fit(X[:30], y[:30])
    save(learner, file := BytesIO(), resumable=True)
    resumed = load(BytesIO(file.getvalue()), into=LogisticRegression()).partial_fit(X[30:], y[30:])
    unpenalised = LogisticRegression(C=math.inf).partial_fit(X[:30], y[:30])
    assert resumed.coef_ == unpenalised.partial_fit(X[30:], y[30:]).coef_


WEIGHTS = """
from tinyml.linear_model import Ridge
from tinyml.metrics import recall_score
X, y = [[0], [1]], [0, 1]
for call in (
    lambda: Ridge().fit(X, y, sample_weight=[1, 2]),
    lambda: Ridge().fit(X, y, [1, 2]),
    lambda: recall_score(y, y, sample_weight=[1, 2]),
):
    try:
        call()
    except (TypeError, ValueError) as error:
        print("sample_weight" in str(error))
"""


@pytest.mark.parametrize("runtime", ["cpython", "single", "monty"])
def test_sample_weight_is_refused_by_name(runtime, tmp_path):
    assert run(runtime, WEIGHTS, tmp_path).split() == ["True"] * 3
