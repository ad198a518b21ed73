"""About how long a fit takes, from counts of its work and without a clock.

Each formula gives microseconds on the desktop of docs/performance.md. How soon a solver converges
depends on the rows, so an estimate may be out by a factor of three either way.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import log2
from typing import NamedTuple

from tinyml.core.labels import outputs_for
from tinyml.base.estimator import DETECTOR, REGRESSOR, Learner
from tinyml.base.families.trees import Trees
from tinyml.ensemble import GradientBoostingClassifier, GradientBoostingRegressor
from tinyml.host.data import Dataset
from tinyml.host.training.catalog import MODELS, can_resume, features_tried, multiply_adds, role_of
from tinyml.host.training.folds import FoldPlan
from tinyml.kernel_ridge import KernelRidge
from tinyml.linear_model import (
    LinearRegression,
    LogisticRegression,
    Pegasos,
    Perceptron,
    RecursiveLeastSquares,
    Ridge,
    RidgeClassifier,
    TeachableClassifier,
)
from tinyml.neighbors import KNeighborsClassifier, KNeighborsRegressor
from tinyml.neural_network import CNNClassifier, MLPClassifier, MLPRegressor
from tinyml.svm import SVC, SVR, KernelPegasos, LinearSVC, OneClassSVM

MICROSECOND = 1e-6
CALIBRATION_FITS = 4  # what the five folds of probability=True cost, in whole fits
INDEXED_FEATURES = 4  # with so few, a k-d tree spares a query nearly all the rows
INDEXED_ROWS = 200  # and it looks at about so many
LONG_SECONDS = 90
QUICKER = 3  # times, for another model to be worth naming
MOST_NAMED = 2
# What to try instead, the usually better first:
CLASSIFIERS = ("boosting", "logistic", "bayes")
REGRESSORS = ("boosting-regressor", "ridge")
ONLINE_REGRESSORS = ("recursive-least-squares",)


class TaskSize(NamedTuple):
    """What the work depends on, besides the rows and the learner."""

    n_features: int
    n_outputs: int
    minority: float  # the share of the rows that are not of the commonest class


class Work(NamedTuple):
    """The microseconds that each row adds to a fit, and those of one prediction."""

    fitting: float
    predicting: float


def size_of(data: Dataset) -> TaskSize:
    """That of learning from the dataset."""
    if data.regression or not data.y:
        return TaskSize(data.X.n_features, 1, 1.0)
    sizes = Counter(data.y).values()
    return TaskSize(data.X.n_features, outputs_for(len(sizes)), 1 - max(sizes) / len(data.y))


def fit_seconds(estimator: Learner, size: TaskSize, n_rows: int, int8: bool = False) -> float:
    """Those of one fit, with its checks and its scaler, and perhaps its 8-bit copy."""
    handling = (10 + size.n_features) * (3 if int8 else 1)
    return n_rows * (handling + _work(estimator, size, n_rows).fitting) * MICROSECOND


def validation_seconds(
    estimator: Learner, size: TaskSize, folds: FoldPlan, int8: bool = False
) -> float:
    """Those of fitting and testing each fold; with `int8`, in both forms."""
    handling, seconds = 20 + 0.3 * size.n_features, 0.0
    for train, test in folds.splits:
        predicting = handling + _work(estimator, size, len(train)).predicting
        seconds += fit_seconds(estimator, size, len(train), int8)
        seconds += len(test) * predicting * (2 if int8 else 1) * MICROSECOND
    return seconds


def _work(estimator: Learner, size: TaskSize, n: int) -> Work:
    d, m, minority = size
    linear = 0.05 * d * m  # a product of a row and the weights
    kernel = 0.18 + 0.005 * d  # or a distance, between two rows
    match estimator:
        case SVC():
            n_vectors = n * min(0.45, 0.05 + 2 * minority)
            fits = 1 + CALIBRATION_FITS * bool(estimator.probability)
            return Work(fits * 1.7 * kernel * n_vectors, kernel * n_vectors)
        case SVR() if estimator.kernel == "linear":
            return Work(5 * kernel * n, linear)
        case SVR():
            return Work(3 * kernel * n, 0.8 * kernel * n)
        case OneClassSVM():
            return Work(3 * kernel * estimator.nu * n, kernel * estimator.nu * n)
        case KernelRidge():
            return Work(0.007 * n * n, kernel * n)
        case KernelPegasos():
            scoring = min(estimator.budget, n) * (kernel + 0.05 * m)
            return Work(estimator.max_iter * (10 + 2.5 * scoring), scoring)
        case KNeighborsClassifier() | KNeighborsRegressor():
            return Work(0, kernel * (min(n, INDEXED_ROWS) if d <= INDEXED_FEATURES else n))
        case MLPClassifier() | MLPRegressor():
            return _network_work(estimator, size)
        case CNNClassifier():
            forward = 100 + 0.012 * multiply_adds(estimator, d, m)
            return Work(2.5 * estimator.max_iter * forward, forward)
        case Trees():
            return _trees_work(estimator, size, n)
        case LogisticRegression() | TeachableClassifier(loss="log_loss"):
            return Work(22 * linear, linear)
        case LinearSVC():
            return Work(60 * linear, linear)
        case Pegasos():
            return Work(estimator.max_iter * (6 + 2 * linear), linear)
        case Perceptron():
            return Work(min(estimator.max_iter, 15) * (3 + linear), linear)
        case LinearRegression() | RecursiveLeastSquares():
            return Work(0.25 * d * d, linear)
        case Ridge() | RidgeClassifier() | TeachableClassifier():
            return Work(0.01 * d * min(d, n), linear)
        case _:  # one pass over the rows
            return Work(d, 4 * linear)


def _network_work(network: MLPClassifier | MLPRegressor, size: TaskSize) -> Work:
    sizes = network.hidden_layer_sizes
    hidden = list(sizes) if isinstance(sizes, Sequence) else [sizes]
    widths = [size.n_features, *hidden, size.n_outputs]
    n_weights = sum(n_in * n_out for n_in, n_out in pairwise(widths))
    forward = 5 + 0.35 * sum(hidden) + 0.009 * n_weights
    batch = network.batch_size if isinstance(network.batch_size, int) else 200
    n_epochs = min(network.max_iter, 20 if network.tol >= 1e-3 else 150)
    return Work(n_epochs * (2 * forward + 0.5 * n_weights / batch), forward)


def _trees_work(trees: Trees, size: TaskSize, n: int) -> Work:
    """Each level of a tree passes once over its rows, for each feature that a node tries."""
    depth = min(trees.max_depth or n, 1.2 * log2(trees.max_leaf_nodes or n + 1))
    n_tries = features_tried(trees, size.n_features)
    passes, walk = depth * n_tries, 0.25 * depth
    if isinstance(trees, (GradientBoostingClassifier, GradientBoostingRegressor)):
        n_trees = trees.n_estimators * size.n_outputs
        scanning = 40 * n_tries * min(2**depth, n / 8) / n  # of each node's histograms
        return Work(n_trees * (trees.subsample * (1 + 0.05 * passes) + scanning), n_trees * walk)
    share = 0.63 if trees.get_params().get("bootstrap") else 1.0  # of the rows, in a resample
    each_pass = 1.2 if role_of(trees) == REGRESSOR else 0.5
    return Work(trees.n_estimators * share * each_pass * passes, trees.n_estimators * walk)


def long_wait_notes(
    estimator: Learner, data: Dataset, folds: FoldPlan | None, int8: bool, resumable: bool
) -> list[str]:
    """If training will take minutes, a note that says so, and what would be quicker."""
    size = size_of(data)

    def total_seconds(learner: Learner) -> float:
        validating = validation_seconds(learner, size, folds, int8) if folds else 0.0
        return fit_seconds(learner, size, len(data.X), int8) + validating

    total = total_seconds(estimator)
    if total < LONG_SECONDS:
        return []
    claims = [f"{data.recipe.model} may take {_duration(total)} on {len(data.X):,} {data.things()}"]
    if folds:
        alone = fit_seconds(estimator, size, len(data.X), int8)
        claims[0] += f", or {_duration(alone)} with --folds 0"
    others = {
        name: total_seconds(MODELS[name]()) for name in _other_models(estimator, data, resumable)
    }
    quicker = [
        f"--model {name} ({_duration(seconds)})"
        for name, seconds in others.items()
        if QUICKER * seconds <= total
    ]
    if quicker:
        claims.append(f"for a quicker model, try {' or '.join(quicker[:MOST_NAMED])}")
    return ["; ".join(claims)]


def _other_models(estimator: Learner, data: Dataset, resumable: bool) -> list[str]:
    if role_of(estimator) == DETECTOR:
        return ["anomaly"]
    if data.picture:  # of which they make little
        return []
    if data.regression:
        return list(ONLINE_REGRESSORS if resumable else REGRESSORS)
    return [name for name in CLASSIFIERS if not resumable or can_resume(MODELS[name]())]


def _duration(seconds: float) -> str:
    """No more exactly than it is known."""
    if seconds < 7.5:
        return "a few seconds"
    if seconds < LONG_SECONDS:
        return f"about {round(seconds, -1):.0f} seconds"
    minutes = seconds / 60
    if minutes < 90:
        return f"about {round(minutes, -1 if minutes > 20 else 0):.0f} minutes"
    return f"about {minutes / 60:,.0f} hours"
