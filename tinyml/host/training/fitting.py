"""How the command fits an estimator: behind a scaler, on a standardised target."""

from dataclasses import dataclass

from tinyml.core.hints import Callback, Label
from tinyml.matrix import Matrix
from tinyml.models.predictor import Predictor
from tinyml.base.estimator import REGRESSOR, Estimator, Learner
from tinyml.base.families.trees import Trees
from tinyml.base.target_scaling import fit_standardized
from tinyml.anomaly import AnomalyDetector
from tinyml.host.data import Dataset
from tinyml.linear_model import LinearRegression, RecursiveLeastSquares, Ridge
from tinyml.naive_bayes import GaussianNB
from tinyml.neighbors import KNeighborsRegressor, LookupTable
from tinyml.pipeline import Pipeline, make_pipeline
from tinyml.preprocessing import MinMaxScaler, Quantizer, StandardScaler

SCALERS = ("standard", "minmax", "none")


@dataclass(frozen=True)
class Plan:
    """The steps of a pipeline, from which each fit makes a fresh one."""

    estimator: Learner
    scaler: str | None  # one of SCALERS, or None for what suits the estimator

    def pipeline(self) -> Pipeline:
        """An unfitted copy of the estimator, behind the scaler and any Quantizer."""
        return make_pipeline(*self.steps())

    def steps(self) -> list[Estimator]:
        """Those of `pipeline`."""
        steps: list[Estimator] = []
        scaler = self.scaler or ("none" if self.in_integers() else _usual_scaler(self.estimator))
        if scaler == "standard":
            steps.append(StandardScaler())
        elif scaler == "minmax":
            steps.append(MinMaxScaler((-1, 1)))
        if self.in_integers():  # it scales each column itself, unless the user has chosen how
            steps.append(Quantizer(per_column=self.scaler is None))
        steps.append(type(self.estimator)(**self.estimator.get_params()))
        return steps

    def in_integers(self) -> bool:
        """Whether the estimator learns from bytes, and so makes an 8-bit model by itself."""
        return self.estimator.get_params().get("arithmetic") == "integer"

    def has_int8(self) -> bool:
        """Whether its model has an 8-bit copy."""
        return not isinstance(self.estimator, (GaussianNB, AnomalyDetector))

    def standardizes_target(self) -> bool:
        """Whether the estimator learns the target scaled. To some, its scale is all the same."""
        indifferent = (KNeighborsRegressor, LinearRegression, Ridge, RecursiveLeastSquares, Trees)
        return self.estimator._ROLE == REGRESSOR and not isinstance(self.estimator, indifferent)

    def fit(self, X: Matrix, y: list[Label], progress: Callback | None = None) -> Pipeline:
        """A fitted pipeline, which predicts in the units of y."""
        if self.standardizes_target():
            return fit_standardized(self.pipeline(), X, y, progress)
        return self.pipeline().fit(X, y or None, progress)


def with_front(data: Dataset, pipeline: Pipeline) -> Pipeline:
    """A pipeline for the dataset's features, made to take its raw samples if it has those."""
    return make_pipeline(data.front, *pipeline._steps()) if data.front else pipeline


def with_stream(data: Dataset, model: Predictor) -> Predictor:
    """The same for a model that only predicts."""
    return type(model)([data.stream.fresh(), *model.stages]) if data.stream else model


def without_stream(model: Predictor) -> Predictor:
    """The part of a model that takes rows of features."""
    return type(model)(model.stages[1:]) if model.stream else model


def _usual_scaler(estimator: Learner) -> str:
    """Trees, lookup tables and the anomaly detector need none."""
    return "none" if isinstance(estimator, (Trees, LookupTable, AnomalyDetector)) else "standard"
