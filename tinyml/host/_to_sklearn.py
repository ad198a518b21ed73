"""An estimator of ours, behind the interface that scikit-learn's tools expect."""

from importlib import import_module
from typing import Any

from tinyml._estimators.validation import clone, final_step

_ARRAY_METHODS = ("predict", "predict_proba", "decision_function", "transform", "fit_transform")


class Wrapper:
    """It has the estimator's own parameters, and answers with NumPy arrays."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any = None) -> "Wrapper":
        self.estimator.fit(X, y)
        return self

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return dict(self.estimator.get_params(deep))

    def set_params(self, **params: Any) -> "Wrapper":
        self.estimator.set_params(**params)
        return self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "estimator":
            raise AttributeError(name)
        final, numpy = final_step(self.estimator), import_module("numpy")
        if name in _ARRAY_METHODS and (
            not hasattr(final, name)
            or (name == "predict_proba" and not getattr(final, "probability", True))
        ):
            raise AttributeError(f"this {type(final).__name__} has no {name}")
        value = getattr(self.estimator, name)
        if name not in _ARRAY_METHODS:
            return numpy.asarray(value) if name == "classes_" else value

        def method(*args: Any) -> Any:
            return numpy.asarray(list(value(*args)))

        method.__name__ = name  # which scikit-learn's scorers read
        return method

    def __repr__(self) -> str:
        return f"to_sklearn({self.estimator!r})"

    def __sklearn_clone__(self) -> "Wrapper":
        return Wrapper(clone(self.estimator))

    def __sklearn_is_fitted__(self) -> bool:
        try:
            return bool(self.estimator._predictor())
        except RuntimeError:
            return False

    def __sklearn_tags__(self) -> Any:
        utils, final = import_module("sklearn.utils"), final_step(self.estimator)
        role = final._ROLE
        return utils.Tags(
            estimator_type={"detector": "outlier_detector", "transformer": None}.get(role, role),
            target_tags=utils.TargetTags(required=role in ("classifier", "regressor")),
            transformer_tags=utils.TransformerTags() if role == "transformer" else None,
            classifier_tags=utils.ClassifierTags() if role == "classifier" else None,
            regressor_tags=utils.RegressorTags() if role == "regressor" else None,
            input_tags=utils.InputTags(pairwise=getattr(final, "kernel", "") == "precomputed"),
        )


def to_sklearn(estimator: Any) -> Wrapper:
    """Wrap an estimator or pipeline for scikit-learn's `clone`, `Pipeline` and searches.

    The wrapper's `estimator` is the one inside. `save` and `quantize` take either.
    """
    if not hasattr(estimator, "_ROLE"):
        raise ValueError(f"to_sklearn takes a tinyml estimator, not a {type(estimator).__name__}")
    return Wrapper(estimator)
