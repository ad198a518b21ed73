"""Each scikit-learn estimator that has a counterpart here, read by its fitted attributes."""

from collections.abc import Callable
from math import log, sqrt
from numbers import Integral
from typing import Any

from tinyml.core.activations import ACTIVATIONS
from tinyml.core.buffers import packed, zeros
from tinyml.core.kernels import KERNELS, Kernel
from tinyml.core.labels import outputs_for
from tinyml.ops.search import NeighborSearch
from tinyml.models.affine import Affine
from tinyml.models.gaussians import GaussiansModel
from tinyml.models.head import NO_LINK, PAIRS, SCORES, SHARES, SIGMOIDS, SOFTMAX
from tinyml.models.linear import LinearModel
from tinyml.models.neighbors import NeighborsModel
from tinyml.models.network import NetworkModel
from tinyml.models.polynomial import Polynomial
from tinyml.models.projection import Projection
from tinyml.solvers.bayes.multinomial import write_weights
from tinyml.cluster._k_means import nearest_centre
from tinyml.host.interop.assembly import Converted, Refusal, integers
from tinyml.host.interop.expansions import Expansion, kernel_model, pair_expansions
from tinyml.host.interop.sklearn_rows import dense
from tinyml.host.interop.sklearn_trees import convert_trees
from tinyml.naive_bayes._multinomial_nb import SMALL_ALPHA
from tinyml.naive_bayes._naive_bayes import NEVER, log_prior
from tinyml.neighbors._searches import METRICS


def _plain(array: Any) -> Any:
    """A NumPy or sparse array as lists."""
    return dense(array).tolist()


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
    return Converted(Affine(packed("f", centres), packed("f", scales)))


def convert_min_max_scaler(source: Any) -> Converted:
    """Its `scale_` multiplies, where ours divides."""
    centres = packed("f", _plain(source.data_min_))
    scales = packed("f", [1 / factor for factor in _plain(source.scale_)])
    low, high = source.feature_range
    return Converted(Affine(centres, scales, low, high, bool(source.clip)))


def convert_polynomial(source: Any) -> Converted:
    """Polynomial features, from the first degree up."""
    lowest, highest = (1, source.degree) if isinstance(source.degree, Integral) else source.degree
    if lowest > 1 or not highest:
        raise Refusal(f"degree={source.degree}")
    distinct, bias = bool(source.interaction_only), bool(source.include_bias)
    return Converted(Polynomial(source.n_features_in_, int(highest), distinct, bias))


def convert_pca(source: Any) -> Converted:
    """Whitening goes into the weights."""
    weights = source.components_
    if source.whiten:
        if not source.explained_variance_.min() > 0:
            raise Refusal("whiten=True, with a component that has no variance")
        weights = weights / source.explained_variance_[:, None] ** 0.5
    centres = packed("f", _plain(source.mean_))
    return Converted(Projection(centres, packed("f", _plain(weights.ravel()))))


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
    return Converted(kernel_model(vectors, outputs, kernel, source.n_features_in_), PAIRS)


def convert_kernel_ridge(source: Any) -> Converted:
    """Every training row is a vector, and there is an output for each target."""
    d = source.n_features_in_
    kernel = _kernel(source, 1 / d if source.gamma is None else source.gamma)
    vectors = _plain(source.X_fit_)
    by_target = _plain(source.dual_coef_.reshape(len(vectors), -1).T)
    outputs = [Expansion(dict(enumerate(coefs)), bias=0.0) for coefs in by_target]
    return Converted(kernel_model(vectors, outputs, kernel, d))


def convert_linear(source: Any) -> Converted:
    """Any model with `coef_` and `intercept_`."""
    d = source.n_features_in_
    rows = _plain(source.coef_.reshape(-1, d))
    intercept = source.intercept_
    biases = _plain(intercept.ravel()) if hasattr(intercept, "ravel") else [float(intercept)]
    if len(biases) == 1:
        biases *= len(rows)
    weights = packed("f", _with_biases(rows, biases))
    return Converted(LinearModel(d, len(rows), weights), SCORES, _linear_link(source))


def _linear_link(source: Any) -> int:
    if type(source).__name__.startswith("Logistic"):
        one_against_rest = (
            source.solver == "liblinear" or getattr(source, "multi_class", "") == "ovr"
        )
        return SIGMOIDS if one_against_rest else SOFTMAX
    return SIGMOIDS if getattr(source, "loss", "") == "log_loss" else NO_LINK


def convert_gaussian_bayes(source: Any) -> Converted:
    """A variance of 0 leaves it without answers in scikit-learn too."""
    if not source.var_.min() > 0:
        raise Refusal("a variance of 0")
    deviations = [[sqrt(variance) for variance in row] for row in _plain(source.var_)]
    priors = _plain(source.class_prior_)
    model = GaussiansModel(
        source.n_features_in_,
        len(priors),
        packed("f", _plain(source.theta_.ravel())),
        packed("f", [value for row in deviations for value in row]),
        packed("f", [log_prior(p) - sum(map(log, row)) for p, row in zip(priors, deviations)]),
    )
    return Converted(model, SCORES, SOFTMAX)


def convert_multinomial_bayes(source: Any) -> Converted:
    """Its scores are linear in the counts. `alpha`, which may differ by word, joins the tallies."""
    d, n_outputs = source.n_features_in_, outputs_for(len(source.classes_))
    tallies = source.feature_count_ + source.alpha
    if not source.force_alpha:
        tallies = tallies.clip(min=SMALL_ALPHA)
    tallies[tallies == 0] = SMALL_ALPHA
    log_priors = [max(value, NEVER) for value in source.class_log_prior_.tolist()]
    weights = zeros("f", n_outputs * (d + 1))
    write_weights(weights, tallies.tolist(), log_priors, 0.0)
    return Converted(LinearModel(d, n_outputs, weights), SCORES, SOFTMAX)


def convert_network(source: Any) -> Converted:
    """A multi-layer perceptron."""
    if source.out_activation_ == "exp":
        raise Refusal("a Poisson loss")
    weights = []
    for layer, biases in zip(source.coefs_, source.intercepts_):
        weights += _with_biases(_plain(layer.T), _plain(biases))
    widths = [source.n_features_in_] + [len(biases) for biases in source.intercepts_]
    model = NetworkModel(widths, ACTIVATIONS.index(source.activation), packed("f", weights))
    return Converted(model, SCORES, SOFTMAX)


def convert_neighbors(source: Any) -> Converted:
    """Either neighbour learner. Whatever its index was, the model scans."""
    metric = METRICS.get(source.effective_metric_)
    options = source.effective_metric_params_
    if metric is None or options.get("w") is not None or callable(source.weights):
        raise Refusal(f"metric={source.metric!r}, weights={source.weights!r}")
    rows = packed("f", [value for row in _plain(source._fit_X) for value in row])
    search = NeighborSearch(rows, "f", source.n_features_in_, metric, options.get("p", 2))
    n_rows, k = source.n_samples_fit_, int(source.n_neighbors)
    weighted = source.weights == "distance"
    y = _plain(source._y.ravel())
    if hasattr(source, "classes_"):
        ids = integers("H", y)
        model = NeighborsModel(search, n_rows, len(source.classes_), k, weighted, ids=ids)
    else:
        targets = packed("f", y)
        model = NeighborsModel(search, n_rows, len(y) // n_rows, k, weighted, targets=targets)
    return Converted(model, SHARES)


def convert_k_means(source: Any) -> Converted:
    """One neighbour, among the centres."""
    centres = packed("f", _plain(source.cluster_centers_.ravel()))
    return Converted(nearest_centre(centres, source.n_features_in_), SHARES)


CONVERTERS: dict[str, Callable[[Any], Converted]] = {
    "StandardScaler": convert_scaler,
    "RobustScaler": convert_scaler,
    "MaxAbsScaler": convert_scaler,
    "MinMaxScaler": convert_min_max_scaler,
    "PolynomialFeatures": convert_polynomial,
    "PCA": convert_pca,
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
    "GaussianNB": convert_gaussian_bayes,
    "MultinomialNB": convert_multinomial_bayes,
    "MLPClassifier": convert_network,
    "MLPRegressor": convert_network,
    "KNeighborsClassifier": convert_neighbors,
    "KNeighborsRegressor": convert_neighbors,
    "KMeans": convert_k_means,
    "DecisionTreeClassifier": convert_trees,
    "ExtraTreeClassifier": convert_trees,
    "RandomForestClassifier": convert_trees,
    "ExtraTreesClassifier": convert_trees,
    "DecisionTreeRegressor": convert_trees,
    "ExtraTreeRegressor": convert_trees,
    "RandomForestRegressor": convert_trees,
    "ExtraTreesRegressor": convert_trees,
    "GradientBoostingClassifier": convert_trees,
    "GradientBoostingRegressor": convert_trees,
    "IsolationForest": convert_trees,
}
