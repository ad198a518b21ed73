"""The estimators with which a board goes on learning a model, or learns one like it."""

import io

from tinyml.models.predictor import Predictor
from tinyml.models.stage import Stream
from tinyml.base.estimator import Estimator
from tinyml.base.families.streams import StreamFeatures
from tinyml.decomposition import PCA
from tinyml.host.data import recipe_of
from tinyml.host.data.recordings.extraction import shape_of
from tinyml.host.data.recordings.feature_names import feature_set_of, summary_of
from tinyml.host.data.recordings.sensor_steps import sensor_step_for
from tinyml.host.data.settings import Settings, parse_assignments
from tinyml.host.kinds import FEATURE_ROWS, learner_for
from tinyml.host.training.catalog import MODELS, estimator_for, split_params
from tinyml.host.training.fitting import PipelinePlan
from tinyml.modelfile._reader import read_model
from tinyml.naive_bayes import MultinomialNB
from tinyml.preprocessing import MinMaxScaler, PolynomialFeatures, Quantizer, StandardScaler
from tinyml.sensors import EventFeatures, WindowFeatures

TRANSFORMS = (
    WindowFeatures,
    EventFeatures,
    StandardScaler,
    MinMaxScaler,
    PolynomialFeatures,
    PCA,
    Quantizer,
)
STEPS: dict[str, type[Estimator]] = {
    step.__name__: step for step in (*TRANSFORMS, *MODELS.values(), MultinomialNB)
}
# What takes a classifier's place for a model that has no classes:
REGRESSORS = {
    "logistic": "svr",
    "svc": "svr",
    "mlp": "mlp-regressor",
    "knn": "knn-regressor",
    "tree": "tree-regressor",
    "boosting": "boosting-regressor",
}


def resumable_steps(content: bytes) -> list[type[Estimator]]:
    """Those whose state a model file holds; none if it is not resumable."""
    _, state = read_model(io.BytesIO(content), resuming=True, whole_stream=True)
    steps = []
    for typecode, values in state:
        if typecode == "B":  # a step's text, which starts with its class's name as a tagged word
            word, _, _ = bytes(map(int, values)).partition(b"\0")
            name = word.removeprefix(b"s").decode("latin-1")
            if name in STEPS:
                steps.append(STEPS[name])
    return steps


def plan_of(fitted: Predictor) -> PipelinePlan:
    """How the command trained this model, without its window. Failing that, a usual way."""
    recipe = recipe_of(fitted)
    name = recipe.model
    if fitted.model and name not in MODELS:  # it was not trained by the command
        name = learner_for(fitted.model)
    if not fitted.head:
        name = REGRESSORS.get(name, name)
    settings = recipe.settings or Settings()
    _, params = split_params(parse_assignments(settings.assignments))
    return PipelinePlan(estimator_for(name, params, settings.seed), settings.scale)


def sensor_step_of(fitted: Predictor, stream: Stream) -> StreamFeatures:
    """An unfitted step that makes such features as the model's stream does."""
    recipe = recipe_of(fitted)
    settings = recipe.settings or Settings()
    params, _ = split_params(parse_assignments(settings.assignments))
    for feature in () if recipe.settings else summary_of(stream).features:
        params |= {name: read(feature) for name, read in FEATURE_ROWS[feature.kind].params.items()}
    features = feature_set_of(stream)
    return sensor_step_for(
        stream.n_inputs, shape_of(stream), features, recipe.rate, settings.seed, params
    )
