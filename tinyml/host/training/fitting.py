"""How the command fits an estimator: behind a scaler, and with its warnings turned into notes."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from tinyml.core.hints import Callback, Label
from tinyml.matrix import Matrix
from tinyml.models.picture import Picture
from tinyml.models.predictor import Predictor
from tinyml.base.estimator import REGRESSOR, Estimator, Learner
from tinyml.base.families.trees import Trees
from tinyml.base.target_scaling import fit_standardized
from tinyml.anomaly import AnomalyDetector
from tinyml.host.data import Dataset
from tinyml.host.data.dataset import take
from tinyml.host.data.recordings.sensor_steps import copies_for, with_own_copies
from tinyml.host.training.catalog import role_of
from tinyml.host.training.picture_step import PictureStep
from tinyml.linear_model import LinearRegression, RecursiveLeastSquares, Ridge, TeachableClassifier
from tinyml.naive_bayes import GaussianNB
from tinyml.neighbors import KNeighborsRegressor, LookupTable
from tinyml.neural_network import CNNClassifier
from tinyml.pipeline import Pipeline, make_pipeline
from tinyml.preprocessing import MinMaxScaler, Quantizer, StandardScaler

SCALERS = ("standard", "minmax", "none")
COLUMNS = re.compile(
    r"\b(column|feature|channel)(s?) (\d+(?:(?:, | and |, and )\d+)*)\b( of [Xy]\b)?"
)
FIGURE = re.compile(r"[-+]?\d[\d.,]*(?:e[-+]?\d+)?")


@dataclass(frozen=True)
class PipelinePlan:
    """The steps of a pipeline, from which each fit makes a fresh one."""

    estimator: Learner
    scaler: str | None  # one of SCALERS, or None for what suits the estimator
    picture: Picture | None = None  # the first stage, if the rows are pictures

    def pipeline(self) -> Pipeline:
        """An unfitted copy of the estimator, behind the scaler and any Quantizer."""
        return make_pipeline(*self.steps())

    def steps(self) -> list[Estimator]:
        """Those of `pipeline`."""
        steps: list[Estimator] = [PictureStep(self.picture)] if self.picture else []
        scaler = self.scaler or ("none" if self.in_integers() else _usual_scaler(self.estimator))
        if scaler == "standard":
            steps.append(StandardScaler())
        elif scaler == "minmax":
            steps.append(MinMaxScaler((-1, 1)))
        if (
            self._learns_from_bytes()
        ):  # it scales each column itself, unless the user has chosen how
            steps.append(Quantizer(per_column=self.scaler is None))
        steps.append(type(self.estimator)(**self.estimator.get_params()))
        return steps

    def in_integers(self) -> bool:
        """Whether the estimator makes an 8-bit model by itself, and needs no scaler for that."""
        return self._learns_from_bytes() or isinstance(self.estimator, TeachableClassifier)

    def _learns_from_bytes(self) -> bool:
        return self.estimator.get_params().get("arithmetic") == "integer"

    def has_int8(self) -> bool:
        """Whether its model has an 8-bit copy."""
        return not isinstance(self.estimator, (GaussianNB, AnomalyDetector))

    def standardizes_target(self) -> bool:
        """Whether the estimator learns the target scaled. To some, its scale is all the same."""
        indifferent = (KNeighborsRegressor, LinearRegression, Ridge, RecursiveLeastSquares, Trees)
        return role_of(self.estimator) == REGRESSOR and not isinstance(self.estimator, indifferent)

    def fit(self, X: Matrix, y: list[Label], progress: Callback | None = None) -> Pipeline:
        """A fitted pipeline, which predicts in the units of y."""
        if self.standardizes_target():
            return fit_standardized(self.pipeline(), X, y, progress)
        return self.pipeline().fit(X, y or None, progress)

    def fit_on(
        self, data: Dataset, progress: Callback | None, rows: Sequence[int] | None = None
    ) -> Pipeline:
        """`fit` on these rows of the dataset, or on all; and on any altered copies of them."""
        if copies := copies_for(data, self.estimator, progress):
            return self.fit(*with_own_copies(data, rows or range(len(data.X)), copies), progress)
        if rows is None:
            return self.fit(data.X, data.y, progress)
        X = take(data.filled_from(rows), rows)
        return self.fit(X, [data.y[i] for i in rows] if data.y else [], progress)


def with_sensor_step(data: Dataset, pipeline: Pipeline) -> Pipeline:
    """A pipeline for the dataset's features, made to take its raw samples if it has those."""
    return (
        make_pipeline(data.sensor_step, *dict(pipeline.steps).values())
        if data.sensor_step
        else pipeline
    )


def with_stream(data: Dataset, model: Predictor) -> Predictor:
    """The same for a model that only predicts."""
    return type(model)([data.stream.fresh(), *model.stages]) if data.stream else model


def without_stream(model: Predictor) -> Predictor:
    """The part of a model that takes rows of features."""
    return type(model)(model.stages[1:]) if model.stream else model


def _usual_scaler(estimator: Learner) -> str:
    """Trees, lookup tables and the anomaly detector need none. Nor do a picture's pixels."""
    if isinstance(estimator, CNNClassifier) and estimator.input_shape:
        return "none"
    return "none" if isinstance(estimator, (Trees, LookupTable, AnomalyDetector)) else "standard"


@contextmanager
def warnings_heard() -> Iterator[list[str]]:
    """Collect the text of each warning, instead of showing it."""
    heard: list[str] = []
    with warnings.catch_warnings():
        warnings.simplefilter("always")
        warnings.showwarning = lambda message, *_, **__: heard.append(str(message))
        yield heard


def notes_of(messages: Iterable[str], data: Dataset) -> list[str]:
    """The library's warnings, as notes for someone who knows the columns by name.

    The folds repeat a warning with other details, so only the first is kept.
    """
    channels, features = data.recipe.features(), data.feature_names()

    def with_names(match: re.Match[str]) -> str:
        thing, plural, numbers, owner = match.groups()
        if owner == " of y":
            return f"the target {data.recipe.target!r}"
        names = channels if thing == "channel" else features
        if max(map(int, re.findall(r"\d+", numbers))) >= len(names):
            return match[0]
        return f"{thing}{plural} " + re.sub(r"\d+", lambda j: repr(names[int(j[0])]), numbers)

    notes: dict[tuple[str, ...], str] = {}
    for message in messages:
        claim, _, _details = message.partition(": ")
        columns = [match[0] for match in COLUMNS.finditer(claim)]
        notes.setdefault((FIGURE.sub("", claim), *columns), COLUMNS.sub(with_names, message))
    return list(notes.values())
