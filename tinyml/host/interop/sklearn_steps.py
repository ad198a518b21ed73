"""Each scikit-learn estimator that has a counterpart here, read by its fitted attributes."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tinyml._estimators._kernels import KERNELS
from tinyml.core.activations import ACTIVATIONS
from tinyml.host.interop.assembly import Stage, stage
from tinyml.host.interop.expansions import Expansion, Kernel, kernel_stage, pair_expansions
from tinyml.host.interop.sklearn_trees import trees_stage
from tinyml.models import PAIRS, SCORES, SHARES, SIGMOIDS, SOFTMAX

METRICS = ("euclidean", "manhattan", "chebyshev", "hamming", "minkowski", "cosine")
METRIC_SYNONYMS = {"l1": "manhattan", "cityblock": "manhattan", "l2": "euclidean"}


class Refusal(Exception):
    """What about an estimator has no counterpart here."""


class Converted(NamedTuple):
    """A stage; and if it is a classifier's, how its outputs become labels and probabilities."""

    stage: Stage
    rule: int = SCORES
    link: int = 0


def _plain(array: Any) -> Any:
    """A NumPy or sparse array as lists."""
    dense = array.toarray() if hasattr(array, "toarray") else array
    return dense.tolist()


def _with_biases(rows: list[list[float]], biases: list[float]) -> list[float]:
    """Each unit's weights and then its bias, in one flat list."""
    return [weight for row, bias in zip(rows, biases) for weight in (*row, bias)]


def convert_scaler(source: Any) -> Converted:
    """A standard, robust or max-abs scaler."""
    if getattr(source, "clip", False):
        raise Refusal("clip=True")
    d = source.n_features_in_
    if getattr(source, "with_mean", False):
        centres = _plain(source.mean_)
    elif getattr(source, "with_centering", False):
        centres = _plain(source.center_)
    else:
        centres = [0.0] * d
    scales = [1.0] * d if source.scale_ is None else _plain(source.scale_)
    return Converted(stage(2, [d, d, 0], centres, scales, (0, 0)))


def convert_min_max_scaler(source: Any) -> Converted:
    """Its `scale_` multiplies, where ours divides."""
    d = source.n_features_in_
    centres = _plain(source.data_min_)
    scales = [1 / factor for factor in _plain(source.scale_)]
    return Converted(stage(2, [d, d, source.clip], centres, scales, source.feature_range))


def convert_polynomial(source: Any) -> Converted:
    """Polynomial features, from the first degree up."""
    lowest, highest = (1, source.degree) if isinstance(source.degree, int) else source.degree
    if lowest > 1 or not highest:
        raise Refusal(f"degree={source.degree}")
    sizes = [source.n_features_in_, source.n_output_features_, highest]
    return Converted(stage(3, [*sizes, source.interaction_only, source.include_bias]))


def _kernel(source: Any, gamma: float) -> Kernel:
    name = "poly" if source.kernel == "polynomial" else source.kernel
    if name not in KERNELS or source.degree % 1:
        raise Refusal(f"kernel={source.kernel!r}, degree={source.degree}")
    return Kernel(KERNELS.index(name), float(gamma), float(source.coef0), int(source.degree))


def convert_svm(source: Any) -> Converted:
    """Any of the estimators that LIBSVM fits."""
    kernel = _kernel(source, source._gamma)
    coefs, biases = _plain(source.dual_coef_), _plain(source.intercept_)
    if len(coefs) == 1:  # for two classes, scikit-learn has already turned the signs our way
        outputs = [Expansion(dict(enumerate(coefs[0])), biases[0])]
    else:
        counts = _plain(source.n_support_)
        outputs = pair_expansions(range(len(counts)), counts, coefs, biases)
    vectors = _plain(source.support_vectors_)
    return Converted(kernel_stage(vectors, outputs, kernel, source.n_features_in_), PAIRS)


def convert_kernel_ridge(source: Any) -> Converted:
    """Every training row is a vector, and there is an output for each target."""
    d = source.n_features_in_
    kernel = _kernel(source, 1 / d if source.gamma is None else source.gamma)
    vectors = _plain(source.X_fit_)
    by_target = _plain(source.dual_coef_.reshape(len(vectors), -1).T)
    outputs = [Expansion(dict(enumerate(coefs)), bias=0.0) for coefs in by_target]
    return Converted(kernel_stage(vectors, outputs, kernel, d))


def convert_linear(source: Any) -> Converted:
    """Any model with `coef_` and `intercept_`."""
    d = source.n_features_in_
    rows = _plain(source.coef_.reshape(-1, d))
    biases = _plain(source.intercept_.ravel()) if hasattr(source.intercept_, "ravel") else [0.0]
    if len(biases) == 1:
        biases *= len(rows)
    weights = _with_biases(rows, biases)
    return Converted(stage(16, [d, len(rows)], weights), SCORES, _linear_link(source))


def _linear_link(source: Any) -> int:
    if type(source).__name__.startswith("Logistic"):
        one_against_rest = (
            source.solver == "liblinear" or getattr(source, "multi_class", "") == "ovr"
        )
        return SIGMOIDS if one_against_rest else SOFTMAX
    return SIGMOIDS if getattr(source, "loss", "") == "log_loss" else 0


def convert_network(source: Any) -> Converted:
    """A multi-layer perceptron."""
    several_labels = source.out_activation_ == "logistic" and source.n_outputs_ > 1
    if several_labels or source.out_activation_ == "exp":
        raise Refusal("several labels a row, or a Poisson loss")
    weights = []
    for layer, biases in zip(source.coefs_, source.intercepts_):
        weights += _with_biases(_plain(layer.T), _plain(biases))
    hidden = [len(biases) for biases in source.intercepts_[:-1]]
    sizes = [source.n_features_in_, source.n_outputs_, ACTIVATIONS.index(source.activation)]
    return Converted(stage(18, sizes + hidden, weights), SCORES, SOFTMAX)


def convert_neighbors(source: Any) -> Converted:
    """Either neighbour learner. Whatever its index was, the model scans."""
    metric = METRIC_SYNONYMS.get(source.effective_metric_, source.effective_metric_)
    options = source.effective_metric_params_
    if metric not in METRICS or options.get("w") is not None or callable(source.weights):
        raise Refusal(f"metric={source.metric!r}, weights={source.weights!r}")
    regresses = not hasattr(source, "classes_")
    n_rows = source.n_samples_fit_
    rows = [value for row in _plain(source._fit_X) for value in row]
    targets = _plain(source._y.ravel())
    n_outputs = len(targets) // n_rows if regresses else len(source.classes_)
    sizes = [source.n_features_in_, n_outputs, n_rows, source.n_neighbors, METRICS.index(metric)]
    sizes += [source.weights == "distance", regresses, 0, 0, 0, 0, 0]
    return Converted(stage(19, sizes, rows, targets, [options.get("p", 2), -1, 1]), SHARES)


def convert_trees(source: Any, scalers: Sequence[Any] = ()) -> Converted:
    """A tree or a forest, which also does the work of `scalers`."""
    return Converted(trees_stage(source, scalers), SHARES)


CONVERTERS: dict[str, Callable[[Any], Converted]] = {
    "StandardScaler": convert_scaler,
    "RobustScaler": convert_scaler,
    "MaxAbsScaler": convert_scaler,
    "MinMaxScaler": convert_min_max_scaler,
    "PolynomialFeatures": convert_polynomial,
    "SVC": convert_svm,
    "NuSVC": convert_svm,
    "SVR": convert_svm,
    "NuSVR": convert_svm,
    "OneClassSVM": convert_svm,
    "KernelRidge": convert_kernel_ridge,
    "LogisticRegression": convert_linear,
    "LogisticRegressionCV": convert_linear,
    "Perceptron": convert_linear,
    "LinearSVC": convert_linear,
    "LinearSVR": convert_linear,
    "SGDClassifier": convert_linear,
    "SGDRegressor": convert_linear,
    "RidgeClassifier": convert_linear,
    "Ridge": convert_linear,
    "Lasso": convert_linear,
    "ElasticNet": convert_linear,
    "LinearRegression": convert_linear,
    "MLPClassifier": convert_network,
    "MLPRegressor": convert_network,
    "KNeighborsClassifier": convert_neighbors,
    "KNeighborsRegressor": convert_neighbors,
    "DecisionTreeClassifier": convert_trees,
    "ExtraTreeClassifier": convert_trees,
    "RandomForestClassifier": convert_trees,
    "ExtraTreesClassifier": convert_trees,
}
