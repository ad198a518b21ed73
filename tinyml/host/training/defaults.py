"""What `train` chooses when it is not told: the features of windows or events, and the learner."""

from collections.abc import Mapping
from typing import NamedTuple

from tinyml.core.hints import Callback
from tinyml.base.estimator import DETECTOR
from tinyml.host.data import Dataset, FeatureSet, with_features
from tinyml.host.data.recordings.feature_sets import (
    FOR_GESTURES,
    FOR_VIBRATION,
    SPECTRUM,
    STATS,
    is_sound,
)
from tinyml.host.data.recordings.sensor_steps import count_copies
from tinyml.host.training.catalog import estimator_for
from tinyml.host.training.fitting import PipelinePlan, warnings_heard
from tinyml.host.training.folds import folds_for
from tinyml.host.training.metric import metric_for
from tinyml.host.training.validation import cross_validate

LONG_EVENT = 200  # samples. The kernels see at most 100 points, and so miss a vibration.
FEATURES_PER_ALPHA = 10
CATEGORY_SMOOTHING = 0.1


class TypedOptions(NamedTuple):
    """What the user said. `params` are those of the first step."""

    names: tuple[str, ...] | None
    magnitude: str | None
    seed: int
    role: int | None = None
    resumable: bool = False
    params: Mapping[str, object] = {}


class NamedModel(NamedTuple):
    """A model of the catalogue, and its parameters."""

    model: str
    params: dict[str, object]


def with_usual_features(
    data: Dataset, asked: TypedOptions, progress: Callback | None = None
) -> Dataset:
    """Windows or events with the features that were asked for, or else with those that serve.

    Long events may be gestures or vibrations, so cross-validation chooses for them.
    """
    if not data.cuts:
        if asked.params:
            raise ValueError(f"--set {min(asked.params)} needs --window or --events")
        return data

    def made_with(names: tuple[str, ...]) -> Dataset:
        params = _sensor_params(names, data, asked) | dict(asked.params)
        features = FeatureSet(names, asked.magnitude)
        return with_features(data, features, asked.seed, progress, params)

    names = _usual_names(data, asked)
    is_open = not asked.names and names == FOR_GESTURES and "n_kernels" not in asked.params
    if not (is_open and data.cuts.usual_length() > LONG_EVENT):
        return made_with(names)
    rivals = [made_with(FOR_GESTURES), made_with(FOR_VIBRATION)]
    return max(rivals, key=lambda rival: _ridge_score(rival, asked.seed, progress))


def usual_sensor_params(data: Dataset, asked: TypedOptions) -> dict[str, object]:
    """Those that `with_usual_features` chose for this dataset's first step."""
    return _sensor_params(data.feature_set.names, data, asked) if data.feature_set else {}


def _sensor_params(names: tuple[str, ...], data: Dataset, asked: TypedOptions) -> dict[str, object]:
    params: dict[str, object] = {}
    if asked.role == DETECTOR and "spectrum" in names and is_sound(data.recipe.rate):
        params["n_frames"] = 1  # a machine's sound is steady, and its loudness counts
    return params


def _usual_names(data: Dataset, asked: TypedOptions) -> tuple[str, ...]:
    if asked.names:
        return asked.names
    if is_sound(data.recipe.rate):
        return SPECTRUM
    if not data.cuts or data.cuts.window:
        return STATS
    return FOR_VIBRATION if asked.role == DETECTOR else FOR_GESTURES


def _ridge_score(data: Dataset, seed: int, progress: Callback | None) -> float:
    n_notes = len(data.notes)
    folds = folds_for(data, None, seed)
    del data.notes[n_notes:]  # they belong with the score that is reported
    if not folds:
        return 0.0
    plan = PipelinePlan(estimator_for(*_ridge(data), seed), None)
    follow = progress or (lambda _: None)
    with warnings_heard():  # the fit that is saved gives its own
        validation = cross_validate(plan, data, folds, metric_for(data), False, lambda _: follow)
    return validation.floating.score()


def usual_learner(data: Dataset, asked: TypedOptions) -> NamedModel:
    """The one that suits the dataset's features."""
    if data.picture:
        return NamedModel("cnn", usual_params("cnn", data, None))
    names = data.feature_set.names if data.feature_set else ()
    are_events = bool(data.cuts and not data.cuts.window)
    is_heard = "spectrum" in names and is_sound(data.recipe.rate) and not data.regression
    if are_events and asked.resumable and not data.regression:
        return NamedModel("teachable", {"loss": "log_loss"} if is_heard else _ridge(data).params)
    if is_heard:
        return NamedModel("logistic", {})
    if "kernels" in names or (are_events and not asked.names):
        return _ridge(data)
    return NamedModel("svr" if data.regression else "svc", {})


def usual_params(name: str, data: Dataset, scaler: str | None) -> dict[str, object]:
    """What a model that the user named needs on these rows, beyond its own defaults.

    A category that some class never has gives a bell curve of no width, which overrules every other
    feature. Smoothing is a share of the largest variance, so it suits only scaled features.
    """
    if name == "cnn" and (stage := data.picture):
        return {"input_shape": (stage.height, stage.width, stage.n_channels)}
    has_categories = data.X.n_features > len(data.recipe.columns) and not data.cuts
    if name == "bayes" and has_categories and scaler != "none":
        return {"var_smoothing": CATEGORY_SMOOTHING}
    return {}


def _ridge(data: Dataset) -> NamedModel:
    """The penalty keeps its weight against the rows, however many copies of them there are."""
    name = "ridge" if data.regression else "ridge-classifier"
    n_copies = count_copies(data, estimator_for(name, {}, 0))
    return NamedModel(name, {"alpha": (1 + n_copies) * data.X.n_features / FEATURES_PER_ALPHA})
