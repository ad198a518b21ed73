"""How the command fits an estimator: behind a window and a scaler, on a standardised target."""

from dataclasses import dataclass
from statistics import fmean, pstdev

from tinyml.core.hints import Callback, Floats, Label
from tinyml.matrix import Matrix
from tinyml.models.kernel import KernelModel
from tinyml.models.linear import LinearModel
from tinyml.models.network import NetworkModel
from tinyml.models.predictor import Predictor
from tinyml.models.stage import Model
from tinyml.base.estimator import REGRESSOR, Estimator, Learner
from tinyml.base.trees import Trees
from tinyml.host.data import Windows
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

    def fit(self, X: Matrix, y: list[Label], progress: Callback | None = None) -> Pipeline:
        """A fitted pipeline.

        Defaults suit a target of unit spread, so a regressor learns it standardised. Its model
        is then changed to predict in the original units.
        """
        pipeline = self.pipeline()
        final = pipeline._final()
        if final._ROLE != REGRESSOR or isinstance(final, KNeighborsRegressor):
            return pipeline.fit(X, y or None, progress)
        mean, spread = fmean(y), pstdev(y) or 1.0
        pipeline.fit(X, [(value - mean) / spread for value in y], progress)
        state = final._fitted()
        state.predictor = Predictor([_rescaled(state.stage(Model), spread, mean)])
        return pipeline


def _usual_scaler(estimator: Learner) -> str:
    """Trees and lookup tables need none."""
    return "none" if isinstance(estimator, (Trees, LookupTable)) else "standard"


def _rescaled(model: Model, factor: float, offset: float) -> Model:
    """A model whose one output is factor * output + offset. It takes over this model's arrays.

    It is made anew, since a model's inner loops may keep a copy of its numbers.
    """
    if isinstance(model, KernelModel):
        terms = model.terms
        for t in range(len(terms.coefs)):
            terms.coefs[t] *= factor
        terms.biases[0] *= factor
        terms.biases[0] += offset
        return KernelModel(model.n_inputs, model.kernel, model.vectors, terms, model.in_bytes)
    if isinstance(model, LinearModel):
        _rescale_last_unit(model.weights, model.n_inputs, factor, offset)
        return LinearModel(model.n_inputs, model.n_outputs, model.weights)
    if isinstance(model, NetworkModel):
        widths = [model.n_inputs, *model.hidden]
        _rescale_last_unit(model.weights, widths[-1], factor, offset)
        return NetworkModel([*widths, model.n_outputs], model.activation, model.weights)
    raise NotImplementedError(f"the output of a {type(model).__name__} cannot be rescaled")


def _rescale_last_unit(weights: Floats, n_inputs: int, factor: float, offset: float) -> None:
    """The array ends with that unit's weights, and then its bias."""
    for at in range(len(weights) - n_inputs - 1, len(weights)):
        weights[at] *= factor
    weights[-1] += offset
