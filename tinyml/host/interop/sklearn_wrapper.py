"""An estimator of ours, behind the interface that scikit-learn's tools expect.

NumPy and scikit-learn are optional, so they are imported only when those tools call.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from tinyml.core.checks import plain
from tinyml.core.hints import Column, Table
from tinyml.models.predictor import Predictor, as_predictor
from tinyml.base import clone
from tinyml.base.estimator import CLASSIFIER, CLUSTERER, DETECTOR, REGRESSOR, Estimator

ARRAY_METHODS = ("predict", "predict_proba", "decision_function", "transform", "fit_transform")
ESTIMATOR_TYPES = {
    CLASSIFIER: "classifier",
    REGRESSOR: "regressor",
    DETECTOR: "outlier_detector",
    CLUSTERER: "clusterer",
}


class Wrapper:
    """It has the estimator's own parameters, and answers with NumPy arrays."""

    def __init__(self, estimator: Estimator) -> None:
        self.estimator = estimator

    def fit(self, X: Table, y: Column | None = None) -> "Wrapper":
        """Fit the estimator inside."""
        self.estimator.fit(X, y)
        return self

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """The parameters of the estimator inside."""
        return dict(self.estimator.get_params(deep))

    def set_params(self, **params: object) -> "Wrapper":
        """Set parameters of the estimator inside."""
        self.estimator.set_params(**params)
        return self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "estimator":  # as while it is being unpickled
            raise AttributeError(name)
        if name in ARRAY_METHODS:
            return self._array_method(name)
        value = getattr(self.estimator, name)
        if name == "feature_names_in_":
            return _as_array(value).astype(object)
        return _as_array(plain(value)) if name == "classes_" else value

    def _predictor(self) -> Predictor:
        return as_predictor(self.estimator)

    def _array_method(self, name: str) -> Callable[..., Any]:
        """scikit-learn chooses methods by `hasattr`, so one that would fail must be absent."""
        final = self.estimator._steps()[-1]
        switched_off = name == "predict_proba" and not getattr(final, "probability", True)
        if switched_off or not hasattr(final, name):
            raise AttributeError(f"this {type(final).__name__} has no {name}")
        own_method = getattr(self.estimator, name)

        def method(*args: object) -> Any:
            return _as_array(plain(own_method(*args)))

        method.__name__ = name  # which scikit-learn's scorers read
        return method

    def __repr__(self) -> str:
        return f"to_sklearn({self.estimator!r})"

    def __sklearn_clone__(self) -> "Wrapper":
        return Wrapper(clone(self.estimator))

    def __sklearn_is_fitted__(self) -> bool:
        try:
            self._predictor()
        except RuntimeError:
            return False
        return True

    def __sklearn_tags__(self) -> Any:
        utils = import_module("sklearn.utils")
        final = self.estimator._steps()[-1]
        role = final._ROLE
        return utils.Tags(
            estimator_type=ESTIMATOR_TYPES.get(role),
            target_tags=utils.TargetTags(required=role in (CLASSIFIER, REGRESSOR)),
            transformer_tags=utils.TransformerTags() if role not in ESTIMATOR_TYPES else None,
            classifier_tags=utils.ClassifierTags() if role == CLASSIFIER else None,
            regressor_tags=utils.RegressorTags() if role == REGRESSOR else None,
            input_tags=utils.InputTags(pairwise=getattr(final, "kernel", "") == "precomputed"),
        )


def to_sklearn(estimator: Estimator) -> Wrapper:
    """Wrap an estimator or pipeline for scikit-learn's `clone`, `Pipeline` and searches.

    The wrapper's `estimator` is the one inside. `save` and `quantize` take either.
    It works on any of joblib's back ends, such as Dask.
    """
    if not hasattr(estimator, "_ROLE"):
        raise ValueError(f"to_sklearn takes a tinyml estimator, not a {type(estimator).__name__}")
    return Wrapper(estimator)


def _as_array(values: object) -> Any:
    return import_module("numpy").asarray(values)
