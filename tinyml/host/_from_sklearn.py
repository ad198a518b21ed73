"""Reading fitted scikit-learn estimators, by their attributes. scikit-learn is never imported."""

from typing import Any

from tinyml._estimators._kernels import KERNELS
from tinyml.core.activations import ACTIVATIONS
from tinyml.core.labels import checked_label
from tinyml.host._assembly import Stage, assemble, kernel_stage, pair_outputs, stage
from tinyml.host._sklearn_trees import trees_stage
from tinyml.models import PAIRS, SCORES, SHARES, SIGMOIDS, SOFTMAX

METRICS = ("euclidean", "manhattan", "chebyshev", "hamming", "minkowski", "cosine")
Converted = tuple[Stage, int, int]  # the stage, and its head's rule and link


class _Refusal(Exception):
    """What about an estimator has no counterpart here."""


def _plain(array: Any) -> Any:
    return (array.toarray() if hasattr(array, "toarray") else array).tolist()


def _scaler(source: Any) -> Converted:
    d, kind = source.n_features_in_, type(source).__name__
    centres, scales, ends = (
        [0.0] * d,
        [1.0] * d if source.scale_ is None else _plain(source.scale_),
        (0, 0),
    )
    if kind == "MinMaxScaler":
        centres, scales, ends = (
            _plain(source.data_min_),
            [1 / s for s in scales],
            source.feature_range,
        )
    elif getattr(source, "with_mean", False) or getattr(source, "with_centering", False):
        centres = _plain(source.mean_ if kind == "StandardScaler" else source.center_)
    if kind == "MaxAbsScaler" and getattr(source, "clip", False):
        raise _Refusal("clip=True")
    return stage(2, [d, d, getattr(source, "clip", 0)], centres, scales, ends), 0, 0


def _polynomial(source: Any) -> Converted:
    low, high = (1, source.degree) if isinstance(source.degree, int) else source.degree
    if low > 1 or not high:
        raise _Refusal(f"degree={source.degree}")
    sizes = [source.n_features_in_, source.n_output_features_, high]
    return stage(3, [*sizes, source.interaction_only, source.include_bias]), 0, 0


def _kernel(source: Any, gamma: float) -> tuple[int, float, float, int]:
    name = "poly" if source.kernel == "polynomial" else source.kernel
    if name not in KERNELS or source.degree % 1:
        raise _Refusal(f"kernel={source.kernel!r}, degree={source.degree}")
    return KERNELS.index(name), float(gamma), float(source.coef0), int(source.degree)


def _support_vectors(source: Any) -> Converted:
    kernel, coefs, biases = (
        _kernel(source, source._gamma),
        _plain(source.dual_coef_),
        _plain(source.intercept_),
    )
    outputs = [(list(enumerate(coefs[0])), biases[0])]
    if len(coefs) > 1:
        outputs = pair_outputs(
            list(range(len(coefs) + 1)), _plain(source.n_support_), coefs, biases
        )
    return (
        kernel_stage(_plain(source.support_vectors_), outputs, kernel, source.n_features_in_),
        PAIRS,
        0,
    )


def _ridge(source: Any) -> Converted:
    d, duals = source.n_features_in_, source.dual_coef_.reshape(source.X_fit_.shape[0], -1)
    kernel = _kernel(source, 1 / d if source.gamma is None else source.gamma)
    outputs = [(list(enumerate(column)), 0.0) for column in _plain(duals.T)]
    return kernel_stage(_plain(source.X_fit_), outputs, kernel, d), 0, 0


def _linear(source: Any) -> Converted:
    d = source.n_features_in_
    rows = _plain(source.coef_.reshape(-1, d))
    biases = _plain(source.intercept_.ravel()) if hasattr(source.intercept_, "ravel") else [0.0]
    weights = [w for m, row in enumerate(rows) for w in (*row, biases[m % len(biases)])]
    link = SIGMOIDS * (getattr(source, "loss", "") == "log_loss")
    if type(source).__name__.startswith("Logistic"):
        apart = source.solver == "liblinear" or getattr(source, "multi_class", "") == "ovr"
        link = SIGMOIDS if apart else SOFTMAX
    return stage(16, [d, len(rows)], weights), SCORES, link


def _network(source: Any) -> Converted:
    if source.out_activation_ == "exp" or (
        source.out_activation_ == "logistic" and source.n_outputs_ > 1
    ):
        raise _Refusal("several labels a row, or a Poisson loss")
    weights = []
    for layer, biases in zip(source.coefs_, source.intercepts_):
        weights += [w for unit, bias in zip(_plain(layer.T), _plain(biases)) for w in (*unit, bias)]
    sizes = [source.n_features_in_, source.n_outputs_, ACTIVATIONS.index(source.activation)]
    return (
        stage(18, sizes + [len(biases) for biases in source.intercepts_[:-1]], weights),
        SCORES,
        SOFTMAX,
    )


def _neighbors(source: Any) -> Converted:
    metric = {"l1": "manhattan", "cityblock": "manhattan", "l2": "euclidean"}.get(
        source.effective_metric_, source.effective_metric_
    )
    regresses, n, options = (
        not hasattr(source, "classes_"),
        source.n_samples_fit_,
        source.effective_metric_params_,
    )
    if metric not in METRICS or options.get("w") is not None or callable(source.weights):
        raise _Refusal(f"metric={source.metric!r}, weights={source.weights!r}")
    targets = _plain(source._y.ravel())
    m = len(targets) // n if regresses else len(source.classes_)
    sizes = [source.n_features_in_, m, n, source.n_neighbors, METRICS.index(metric)]
    sizes += [source.weights == "distance", regresses, 0, 0, 0, 0, 0]
    rows = [value for row in _plain(source._fit_X) for value in row]
    return stage(19, sizes, rows, targets, [options.get("p", 2), -1, 1]), SHARES, 0


def _trees(source: Any, scalers: Any = ()) -> Converted:
    return trees_stage(source, scalers), SHARES, 0


_CONVERTERS: dict[str, Any] = {
    name: function
    for function, names in {
        _scaler: "StandardScaler MinMaxScaler MaxAbsScaler RobustScaler",
        _polynomial: "PolynomialFeatures",
        _support_vectors: "SVC NuSVC SVR NuSVR OneClassSVM",
        _ridge: "KernelRidge",
        _linear: "LogisticRegression LogisticRegressionCV Perceptron LinearSVC LinearSVR "
        "SGDClassifier SGDRegressor RidgeClassifier Ridge Lasso ElasticNet LinearRegression",
        _network: "MLPClassifier MLPRegressor",
        _neighbors: "KNeighborsClassifier KNeighborsRegressor",
        _trees: "DecisionTreeClassifier ExtraTreeClassifier RandomForestClassifier "
        "ExtraTreesClassifier",
    }.items()
    for name in names.split()
}


def from_sklearn(estimator: Any) -> Any:
    """A model that predicts as a fitted scikit-learn estimator, pipeline or search does.

    It can be saved and quantised. ValueError names each step that cannot be converted.
    """
    waiting, problems, sources, stages = [estimator], [], list[Any](), list[Stage]()
    classes: list[Any] = []
    rule = link = 0
    while waiting:
        source = waiting.pop(0)
        source = getattr(source, "best_estimator_", source)
        name = type(source).__name__
        if name == "Pipeline":
            waiting[:0] = [step for _, step in source.steps if step not in (None, "passthrough")]
            continue
        try:
            if name not in _CONVERTERS or not type(source).__module__.startswith("sklearn."):
                raise _Refusal("no counterpart")
            if not any(key.endswith("_") for key in vars(source)):
                raise _Refusal("not fitted")
            if isinstance(getattr(source, "classes_", None), list):
                raise _Refusal("several labels a row")
            if _CONVERTERS[name] is _trees and all(own["kind"] == 2 for own in stages):
                (converted, rule, link), stages = _trees(source, sources), []
            else:
                converted, rule, link = _CONVERTERS[name](source)
            sources.append(source)
            stages.append(converted)
            classes = [-1, 1] if name == "OneClassSVM" else list(getattr(source, "classes_", []))
        except _Refusal as why:
            problems.append(f"{name} ({why})")
    if problems:
        raise ValueError("cannot convert " + ", ".join(problems))
    return assemble(stages, [checked_label(label) for label in classes], rule, link)
