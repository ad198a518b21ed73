"""The estimators with which a board goes on learning a model, or learns one like it."""

import io

from tinyml.models.int8.kernel import ByteKernelModel
from tinyml.models.int8.neighbors import ByteNeighborsModel
from tinyml.models.int8.network import ByteNetworkModel
from tinyml.models.kernel import KernelModel
from tinyml.models.neighbors import NeighborsModel
from tinyml.models.network import NetworkModel
from tinyml.models.predictor import Predictor
from tinyml.models.trees import TreesModel
from tinyml.base.estimator import Estimator
from tinyml.host.data import recipe_of
from tinyml.host.data.settings import Settings, parse_assignments
from tinyml.host.training import MODELS, Plan, estimator_for
from tinyml.modelfile._reader import Source, _read
from tinyml.preprocessing import MinMaxScaler, PolynomialFeatures, Quantizer, StandardScaler
from tinyml.sensors import WindowFeatures

TRANSFORMS = (WindowFeatures, StandardScaler, MinMaxScaler, PolynomialFeatures, Quantizer)
STEPS: dict[str, type[Estimator]] = {
    step.__name__: step for step in (*TRANSFORMS, *MODELS.values())
}
# What takes a classifier's place for a model that has no classes:
REGRESSORS = {"logistic": "svr", "svc": "svr", "mlp": "mlp-regressor", "knn": "knn-regressor"}


def resumable_steps(content: bytes) -> list[type[Estimator]]:
    """Those whose state a model file holds; none if it is not resumable."""
    _, state = _read(Source(io.BytesIO(content)), resuming=True, whole_stream=True)
    steps = []
    for typecode, values in state:
        if typecode == "B":  # a step's text, which starts with its class's name as a tagged word
            word, _, _ = bytes(map(int, values)).partition(b"\0")
            name = word.removeprefix(b"s").decode("latin-1")
            if name in STEPS:
                steps.append(STEPS[name])
    return steps


def plan_of(fitted: Predictor) -> Plan:
    """How the command trained this model, without its window. Failing that, a usual way."""
    recipe = recipe_of(fitted)
    name = recipe.model
    if name not in MODELS:  # it was not trained by the command
        name = _usual_classifier(fitted)
    if not fitted._head:
        name = REGRESSORS.get(name, name)
    settings = recipe.settings or Settings()
    estimator = estimator_for(name, parse_assignments(settings.assignments), settings.seed)
    return Plan(estimator, settings.scale)


def _usual_classifier(fitted: Predictor) -> str:
    match fitted._model:
        case KernelModel() | ByteKernelModel():
            return "svc"
        case NetworkModel() | ByteNetworkModel():
            return "mlp"
        case NeighborsModel() | ByteNeighborsModel():
            return "knn"
        case TreesModel():
            return "tree"
        case _:
            return "logistic"
