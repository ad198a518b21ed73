"""The command line's models, and how it fits one."""

import ast
from statistics import fmean, pstdev
from typing import Any

from tinyml._estimators._outcome import adopt
from tinyml._estimators._params import check
from tinyml.ensemble import RandomForestClassifier
from tinyml.host._dataset import Dataset
from tinyml.host._output import Progress
from tinyml.kernel_ridge import KernelRidge
from tinyml.linear_model import LogisticRegression, Pegasos, Perceptron
from tinyml.neighbors import KNeighborsClassifier, KNeighborsRegressor, LookupTable
from tinyml.neural_network import MLPClassifier, MLPRegressor
from tinyml.pipeline import Pipeline, make_pipeline
from tinyml.preprocessing import MinMaxScaler, StandardScaler
from tinyml.sensors import WindowFeatures
from tinyml.svm import SVC, SVR, KernelPegasos, LinearSVC, OneClassSVM
from tinyml.tree import DecisionTreeClassifier

MODELS: dict[str, Any] = {
    "svc": SVC,
    "linear-svc": LinearSVC,
    "logistic": LogisticRegression,
    "perceptron": Perceptron,
    "pegasos": Pegasos,
    "kernel-pegasos": KernelPegasos,
    "mlp": MLPClassifier,
    "knn": KNeighborsClassifier,
    "lookup": LookupTable,
    "tree": DecisionTreeClassifier,
    "forest": RandomForestClassifier,
    "svr": SVR,
    "kernel-ridge": KernelRidge,
    "mlp-regressor": MLPRegressor,
    "knn-regressor": KNeighborsRegressor,
    "one-class": OneClassSVM,
}
SCALERS = ("standard", "minmax", "none")


def model_name(text: str) -> str:
    """A name in MODELS, from any spelling of it or of its class's name."""
    wanted = text.lower().replace("-", "").replace("_", "")
    for name, make in MODELS.items():
        if wanted in (name.replace("-", ""), make.__name__.lower()):
            return name
    raise ValueError(f"there is no model {text!r}; choose from {', '.join(MODELS)}")


def parse_settings(settings: list[str]) -> dict[str, Any]:
    """NAME=VALUE pairs. A value is a Python literal, or else text."""
    words = {"true": True, "false": False, "none": None, "inf": float("inf")}
    params = {}
    for setting in settings:
        name, equals, text = map(str.strip, setting.partition("="))
        if not equals:
            raise ValueError(f"--set takes NAME=VALUE, not {setting!r}")
        try:
            params[name] = words[text.lower()] if text.lower() in words else ast.literal_eval(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            params[name] = text
    return params


def estimator_for(name: str, params: dict[str, Any], seed: int) -> Any:
    estimator = MODELS[name]()
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=seed)
    check(estimator.set_params(**params))
    if params.get("kernel") == "precomputed" or params.get("metric") in ("edit", "words"):
        raise ValueError("the command line takes numeric rows; use this kernel or metric in Python")
    return estimator


def pipeline_for(estimator: Any, scale: str | None, data: Dataset) -> Pipeline:
    """A fresh copy of the estimator, behind the window and the scaler. Trees need no scaler."""
    if scale is None:
        scale = (
            "none"
            if hasattr(estimator, "criterion") or type(estimator) is LookupTable
            else "standard"
        )
    steps: list[Any] = [WindowFeatures(*data.window)] if data.window else []
    if scale != "none":
        steps.append(StandardScaler() if scale == "standard" else MinMaxScaler((-1, 1)))
    return make_pipeline(*steps, type(estimator)(**estimator.get_params()))


def fit(pipeline: Pipeline, X: Any, y: Any, progress: Progress) -> Any:
    """Fit it. Defaults suit a target of unit spread, so a regressor learns it standardised."""
    final = pipeline[-1]
    if final._ROLE != "regressor" or type(final) is KNeighborsRegressor:
        return pipeline.fit(X, y, progress)
    mean, spread = fmean(y), pstdev(y) or 1.0
    pipeline.fit(X, [(value - mean) / spread for value in y], progress)
    model = final._predictor()._model
    _rescale(model, spread, mean)
    adopt(final, [type(model)(model.sizes, model.arrays)])  # anew, since a twin keeps a copy
    return pipeline


def _rescale(model: Any, factor: float, offset: float) -> None:
    """Make the arrays of a model with one output give factor * output + offset."""
    if model.kind == 17:
        weights, biases, start = model.arrays[3], model.arrays[4], 0
        biases[0] *= factor
    else:
        weights = biases = model.arrays[0]
        start = len(weights) - 1 - (model.sizes[3:] or model.sizes[:1])[-1]
    for at in range(start, len(weights)):
        weights[at] *= factor
    biases[-1] += offset
