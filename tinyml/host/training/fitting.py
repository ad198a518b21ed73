"""How the command fits an estimator: behind a window and a scaler, on a standardised target."""

from dataclasses import dataclass
from statistics import fmean, pstdev

from tinyml._estimators import Estimator, Learner
from tinyml._estimators._outcome import adopt
from tinyml.host.data import Windows
from tinyml.host.hints import Label, Progress
from tinyml.matrix import Matrix
from tinyml.models import Stage
from tinyml.neighbors import KNeighborsRegressor, LookupTable
from tinyml.pipeline import Pipeline, make_pipeline
from tinyml.preprocessing import MinMaxScaler, StandardScaler
from tinyml.sensors import WindowFeatures

SCALERS = ("standard", "minmax", "none")


@dataclass(frozen=True)
class Plan:
    """The steps of a pipeline, from which each fit makes a fresh one."""

    estimator: Learner
    scaler: str | None  # one of SCALERS, or None for what suits the estimator
    windows: Windows | None

    def pipeline(self) -> Pipeline:
        """An unfitted copy of the estimator, behind the window and the scaler."""
        steps: list[Estimator] = []
        if self.windows:
            shape = self.windows.shape
            steps.append(WindowFeatures(shape.n_channels, shape.length, shape.step))
        scaler = self.scaler or _usual_scaler(self.estimator)
        if scaler == "standard":
            steps.append(StandardScaler())
        elif scaler == "minmax":
            steps.append(MinMaxScaler((-1, 1)))
        steps.append(type(self.estimator)(**self.estimator.get_params()))
        return make_pipeline(*steps)

    def fit(self, X: Matrix, y: list[Label], progress: Progress = None) -> Pipeline:
        """A fitted pipeline.

        Defaults suit a target of unit spread, so a regressor learns it standardised. Its model
        is then changed to predict in the original units.
        """
        pipeline = self.pipeline()
        final = pipeline[-1]
        if final._ROLE != "regressor" or isinstance(final, KNeighborsRegressor):
            return pipeline.fit(X, y or None, progress)
        mean, spread = fmean(y), pstdev(y) or 1.0
        pipeline.fit(X, [(value - mean) / spread for value in y], progress)
        model = final._predictor()._model
        _rescale(model, spread, mean)
        adopt(final, [type(model)(model.sizes, model.arrays)])  # anew, since a twin keeps a copy
        return pipeline


def _usual_scaler(estimator: Learner) -> str:
    """Trees and lookup tables need none."""
    if hasattr(estimator, "criterion") or isinstance(estimator, LookupTable):
        return "none"
    return "standard"


def _rescale(model: Stage, factor: float, offset: float) -> None:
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
