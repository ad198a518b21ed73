"""What `tune` searches: families of models, each with a few parameters to vary."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tinyml.host.data import Dataset
from tinyml.host.training.catalog import MODELS
from tinyml.host.training.defaults import usual_params
from tinyml.host.training.metric import FOR_QUANTITIES, Metric, is_lopsided


class GridAxis(NamedTuple):
    """A parameter's values in order, and the one to try first."""

    values: Sequence[object]
    start: object


@dataclass(frozen=True)
class Family:
    """A model of the catalogue, the parameters that vary, and those that do not."""

    model: str
    axes: Mapping[str, GridAxis]
    fixed: Mapping[str, object] = field(default_factory=dict)
    is_late: bool = False  # whether it is so slow that the others' neighbours come first


C_VALUES = [2.0**power for power in range(-9, 12, 2)]
SMALL_C_VALUES = [C for C in C_VALUES if C <= 8]
ALPHAS = [10.0**power for power in range(-6, 2)]
DEPTHS = [1, 2, 3, 4, 6, 8, 12, 16, 24]
NETWORK_AXES = {
    "hidden_layer_sizes": GridAxis(
        [(2,), (4,), (8,), (16,), (32,), (64,), (32, 16), (64, 32)], (8,)
    ),
    "alpha": GridAxis([1e-4, 0.01, 0.1, 1.0], 0.01),
}
QUICK_NETWORK = {"learning_rate_init": 0.01, "batch_size": 32, "tol": 1e-3, "n_iter_no_change": 4}
CNN_AXES = {"layers": GridAxis([((4, 4, 2), (8, 3, 2)), ((8, 4, 2), (16, 3, 2)), "auto"], "auto")}
FOREST_AXES = {
    "n_estimators": GridAxis([3, 6, 12, 25, 50, 100], 12),
    "max_depth": GridAxis(DEPTHS, 6),
}
BOOSTING_AXES = {
    "max_depth": GridAxis([1, 2, 3, 4, 5, 6, 8], 4),
    "n_estimators": GridAxis([5, 10, 20, 40, 80, 160, 320], 40),
    "learning_rate": GridAxis([0.05, 0.1, 0.2, 0.4], 0.2),
}
MAX_KERNEL_RIDGE_ROWS = 600  # its time grows with the cube of the rows
RIDGE_ALPHAS = [10.0**power for power in range(-2, 5)]
MANY_FEATURES = 100  # of a window or an event
FOR_MANY_FEATURES = ("svc", "knn", "logistic", "svr", "ridge", "knn-regressor")  # others are slow
WITHOUT_PROBABILITIES = ("svc", "linear-svc", "kernel-pegasos", "ridge-classifier")
UNEVEN = 2  # times as many rows in the largest class as in the smallest


def families_for(data: Dataset, metric: Metric, n_rows: int, n_features: int) -> list[Family]:
    """Those that suit the dataset and the metric, if each fit has so many rows and features."""
    families = (_regressor_families if data.regression else _classifier_families)(
        n_rows, n_features
    )
    if (data.cuts or data.picture) and n_features >= MANY_FEATURES:
        quick = [family for family in families if family.model in FOR_MANY_FEATURES]
        quick.sort(key=lambda family: FOR_MANY_FEATURES.index(family.model))
        ridge = Family("ridge-classifier", {"alpha": GridAxis(RIDGE_ALPHAS, 100.0)})
        families = quick if data.regression else [ridge, *quick]
    if data.picture:
        families.append(Family("cnn", CNN_AXES, fixed=usual_params("cnn", data, None)))
    if metric.name == "log_loss":
        families = [family for family in families if family.model not in WITHOUT_PROBABILITIES]
    weights = _weight_axis(data, metric)
    return [
        replace(family, axes={**family.axes, "class_weight": weights})
        if weights and "class_weight" in MODELS[family.model]().get_params()
        else family
        for family in families
    ]


def _weight_axis(data: Dataset, metric: Metric) -> GridAxis | None:
    """Class weights, if they might help: none, balanced, and for two classes halfway between.

    Balanced weights find the most of a rare class, at the price of many false alarms.
    """
    if data.regression or metric.name == "log_loss":
        return None
    (_, most), *others = Counter(data.y).most_common()
    rarest, fewest = others[-1]
    if most < UNEVEN * fewest or (metric.name == "accuracy" and not is_lopsided(data)):
        return None
    halfway = {rarest: round((most / fewest) ** 0.5, 1)}
    values: list[object] = [None, halfway, "balanced"] if len(others) == 1 else [None, "balanced"]
    if metric.name in ("accuracy", "precision"):
        return GridAxis(values, None)
    return GridAxis(values, values[1] if metric.name in ("f1", "f1_macro") else "balanced")


def scouts_for(metric: Metric) -> list[tuple[str, dict[str, object]]]:
    """A curved model and a straight one, which soon show what a set of features is worth."""
    if metric.name == "log_loss":
        return [("forest", {"n_estimators": 25}), ("logistic", {"tol": 1e-3})]
    if metric.name in FOR_QUANTITIES:
        return [("svr", {"C": 2.0}), ("ridge", {"alpha": 10.0})]
    return [("svc", {"C": 8.0}), ("ridge-classifier", {"alpha": 10.0})]


def _classifier_families(n_rows: int, n_features: int) -> list[Family]:
    """Those for a target of labels, the quick ones first."""
    gamma = _gamma_axis(n_features)
    budget = GridAxis([5, 10, 20, 40, 80, 160], 20)
    return [
        Family("tree", {"max_depth": GridAxis(DEPTHS, 4)}),
        Family("logistic", {"C": GridAxis(C_VALUES, 0.5)}, fixed={"tol": 1e-3}),
        Family("svc", {"C": GridAxis(C_VALUES, 2.0), "gamma": gamma}),
        Family("knn", _neighbor_axes(n_rows)),
        Family(
            "kernel-pegasos",
            {"budget": budget, "gamma": gamma, "alpha": GridAxis(ALPHAS, 0.001)},
            fixed={"max_iter": 3},
        ),
        Family("linear-svc", {"C": GridAxis(C_VALUES, 0.03125)}, fixed={"tol": 1e-3}),
        Family("mlp", NETWORK_AXES, fixed=QUICK_NETWORK),
        Family("forest", FOREST_AXES),
        Family("bayes", {"var_smoothing": GridAxis([1e-9, 1e-3, 0.01, 0.1, 1.0], 0.01)}),
        Family("boosting", BOOSTING_AXES, is_late=True),
    ]


def _regressor_families(n_rows: int, n_features: int) -> list[Family]:
    """Those for a target that is a quantity, the quick ones first."""
    gamma = _gamma_axis(n_features)
    epsilon = GridAxis([0.01, 0.03, 0.1, 0.3, 0.6], 0.1)
    families = [
        Family("knn-regressor", _neighbor_axes(n_rows)),
        Family("ridge", {"alpha": GridAxis(RIDGE_ALPHAS, 1.0)}),
        Family("svr", {"C": GridAxis(C_VALUES, 2.0), "gamma": gamma, "epsilon": epsilon}),
        Family("svr", {"C": GridAxis(SMALL_C_VALUES, 0.125)}, fixed={"kernel": "linear"}),
        Family("mlp-regressor", NETWORK_AXES, fixed=QUICK_NETWORK),
        Family("tree-regressor", {"max_depth": GridAxis(DEPTHS, 6)}),
    ]
    if n_rows <= MAX_KERNEL_RIDGE_ROWS:
        axes = {"alpha": GridAxis(ALPHAS, 0.1), "gamma": gamma}
        families.append(Family("kernel-ridge", axes, fixed={"kernel": "rbf"}))
    return [
        *families,
        Family("boosting-regressor", BOOSTING_AXES, is_late=True),
        Family("forest-regressor", FOREST_AXES, fixed={"max_features": 0.5}, is_late=True),
    ]


def _gamma_axis(n_features: int) -> GridAxis:
    """Doublings around 1 / n_features, rounded so that they are easy to type again."""

    def gamma(power: int) -> float:
        return float(f"{2.0**power / n_features:.3g}")

    return GridAxis([gamma(power) for power in range(-6, 8)], gamma(0))


def _neighbor_axes(n_rows: int) -> dict[str, GridAxis]:
    counts = [k for k in (1, 3, 5, 9, 15, 25, 41, 71) if k * k <= n_rows]
    return {
        "n_neighbors": GridAxis(counts, 5 if 5 in counts else 1),
        "weights": GridAxis(["uniform", "distance"], "uniform"),
    }
