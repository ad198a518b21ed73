"""Rows like those that a scikit-learn estimator was fitted on, as far as its numbers tell."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from tinyml.host.interop.agreement import rows_among

KEPT_ROWS = ("support_vectors_", "X_fit_", "_fit_X")
# A bare linear model does not tell how much its output varied. It is taken to vary by at least
# this, so that an intercept in the millions shows as lost digits, unless the weights are large too.
LEAST_SCORE_SPREAD, LEAST_TARGET_SPREAD = 1.0, 10.0


def derived_rows(sources: Sequence[Any], count: int) -> Any:
    """An array of raw rows for these steps, which is the same at every call."""
    numpy = import_module("numpy")
    random = numpy.random.default_rng(0)
    *before, final = sources
    kept = next((getattr(final, name) for name in KEPT_ROWS if hasattr(final, name)), None)
    if kept is not None and kept.shape[0]:
        chosen = dense(kept[random.permutation(kept.shape[0])[:count]])
        rows = rows_among(chosen.tolist(), count, type(final).__name__ == "OneClassSVM")
        return _raw(before, numpy.array(rows))
    if hasattr(final, "tree_") or hasattr(final, "estimators_"):
        return _raw(before, _around_thresholds(final, random, count))
    if hasattr(final, "theta_"):  # Gaussian naive Bayes
        classes = random.integers(len(final.theta_), size=count)
        return _raw(before, random.normal(final.theta_[classes], final.var_[classes] ** 0.5))
    if hasattr(final, "cluster_centers_"):
        centres = final.cluster_centers_
        spread = (final.inertia_ / len(final.labels_) / centres.shape[1]) ** 0.5
        return _raw(before, random.normal(random.choice(centres, count), spread))
    for at, source in enumerate(sources):
        if hasattr(source, "scale_"):
            return _raw(sources[:at], _as_scaler_saw(source, random, count))
        if hasattr(source, "components_"):
            spreads = 1.0 if source.whiten else source.explained_variance_**0.5
            positions = spreads * random.normal(size=(count, source.n_components_))
            return _raw(sources[: at + 1], positions)
    noise = random.normal(size=(count, sources[0].n_features_in_))
    return _around_zero_output(final, noise) if hasattr(final, "coef_") and not before else noise


def dense(array: Any) -> Any:
    """A sparse matrix as an array, and anything else as it is."""
    return array.toarray() if hasattr(array, "toarray") else array


def _raw(transformers: Sequence[Any], rows: Any) -> Any:
    """The rows that these steps would turn into `rows`, or into their terms of the first degree."""
    for step in reversed(transformers):
        if hasattr(step, "inverse_transform"):
            rows = step.inverse_transform(rows)
        else:
            first = int(step.include_bias)
            rows = rows[:, first : first + step.n_features_in_]
    return rows


def _as_scaler_saw(scaler: Any, random: Any, count: int) -> Any:
    shape = count, scaler.n_features_in_
    if hasattr(scaler, "data_min_"):
        return random.uniform(scaler.data_min_, scaler.data_max_, shape)
    centres = getattr(scaler, "mean_", getattr(scaler, "center_", None))
    variances = getattr(scaler, "var_", None)  # which, unlike the scale, is 0 for a constant
    spreads = scaler.scale_ if variances is None else variances**0.5
    return random.normal(
        0.0 if centres is None else centres, 1.0 if spreads is None else spreads, shape
    )


def _around_thresholds(source: Any, random: Any, count: int) -> Any:
    numpy = import_module("numpy")
    members = getattr(source, "estimators_", [source])
    trees = [member.tree_ for member in (members.ravel() if hasattr(members, "ravel") else members)]
    tested = [tree.feature for tree in trees]
    for at, columns in enumerate(getattr(source, "estimators_features_", ())):
        if len(columns) < source.n_features_in_:  # the tree numbers only those that it saw
            tested[at] = numpy.where(tested[at] < 0, -1, columns[tested[at].clip(0)])
    features = numpy.concatenate(tested)
    thresholds = numpy.concatenate([tree.threshold for tree in trees])
    rows = numpy.zeros((count, source.n_features_in_))
    for j in range(source.n_features_in_):
        own = thresholds[(features == j) & numpy.isfinite(thresholds)]  # infinity splits off NaN
        if len(own):
            rows[:, j] = random.normal(random.choice(own, count), own.std() or 1.0)
    return rows


def _around_zero_output(source: Any, noise: Any) -> Any:
    """Where a linear model's terms cancel its intercept, as they do on features far from zero."""
    numpy = import_module("numpy")
    weights = dense(source.coef_).reshape(-1, source.n_features_in_).astype(float)
    biases = numpy.zeros(len(weights)) + source.intercept_
    slope = numpy.linalg.norm(weights, axis=1).max()
    if not slope:
        return noise
    spread = max(slope, LEAST_SCORE_SPREAD if hasattr(source, "classes_") else LEAST_TARGET_SPREAD)
    centre = numpy.linalg.lstsq(weights, -biases, rcond=1e-3)[0]
    return centre + noise * spread / slope
