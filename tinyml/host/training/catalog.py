"""The models that the command line can name."""

from collections.abc import Mapping

from tinyml.base.estimator import Learner
from tinyml.base.families.trees import Trees
from tinyml.anomaly import AnomalyDetector
from tinyml.ensemble import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from tinyml.host.data.recordings.sensor_steps import SENSOR_PARAMS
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
from tinyml.naive_bayes import GaussianNB
from tinyml.neighbors import KNeighborsClassifier, KNeighborsRegressor, LookupTable
from tinyml.neural_network import CNNClassifier, MLPClassifier, MLPRegressor
from tinyml.svm import SVC, SVR, KernelPegasos, LinearSVC, OneClassSVM
from tinyml.tree import DecisionTreeClassifier, DecisionTreeRegressor

MODELS: dict[str, type[Learner]] = {
    "svc": SVC,
    "linear-svc": LinearSVC,
    "logistic": LogisticRegression,
    "ridge-classifier": RidgeClassifier,
    "teachable": TeachableClassifier,
    "perceptron": Perceptron,
    "pegasos": Pegasos,
    "kernel-pegasos": KernelPegasos,
    "mlp": MLPClassifier,
    "cnn": CNNClassifier,
    "knn": KNeighborsClassifier,
    "lookup": LookupTable,
    "tree": DecisionTreeClassifier,
    "forest": RandomForestClassifier,
    "boosting": GradientBoostingClassifier,
    "bayes": GaussianNB,
    "linear": LinearRegression,
    "ridge": Ridge,
    "recursive-least-squares": RecursiveLeastSquares,
    "svr": SVR,
    "kernel-ridge": KernelRidge,
    "mlp-regressor": MLPRegressor,
    "knn-regressor": KNeighborsRegressor,
    "tree-regressor": DecisionTreeRegressor,
    "forest-regressor": RandomForestRegressor,
    "boosting-regressor": GradientBoostingRegressor,
    "anomaly": AnomalyDetector,
    "one-class": OneClassSVM,
}


def model_name(text: str) -> str:
    """A name in MODELS, from any spelling of it or of its class's name."""
    wanted = text.lower().replace("-", "").replace("_", "")
    for name, estimator_class in MODELS.items():
        if wanted in (name.replace("-", ""), estimator_class.__name__.lower()):
            return name
    raise ValueError(f"there is no model {text!r}; choose from {', '.join(MODELS)}")


def split_params(params: Mapping[str, object]) -> tuple[dict[str, object], dict[str, object]]:
    """Those of the step that makes features from samples, and those of the learner."""
    sensor = {name: value for name, value in params.items() if name in SENSOR_PARAMS}
    return sensor, {name: value for name, value in params.items() if name not in sensor}


def estimator_for(name: str, params: Mapping[str, object], seed: int) -> Learner:
    """An estimator from MODELS, with its parameters set and checked."""
    estimator = MODELS[name]()
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=seed)
    estimator.set_params(**params)
    estimator._check_params()
    if params.get("kernel") == "precomputed" or params.get("metric") in ("edit", "words"):
        raise ValueError("the command line takes numeric rows; use this kernel or metric in Python")
    return estimator


# What the command must know of an estimator, and users need not.


def role_of(estimator: Learner) -> int:
    """CLASSIFIER, REGRESSOR or DETECTOR."""
    return estimator._ROLE


def can_resume(estimator: Learner) -> bool:
    """Whether a board can go on learning from its file."""
    return estimator._can_resume()


def multiply_adds(network: CNNClassifier, n_features: int, n_outputs: int) -> int:
    """Those of one prediction."""
    layers = network._filters(n_features, max(n_outputs, 2))
    return sum(layer.n_outputs * layer.n_taps for layer in layers)


def features_tried(trees: Trees, n_features: int) -> int:
    """How many a node tries."""
    return trees._n_tries(n_features)
