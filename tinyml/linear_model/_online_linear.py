"""What the linear classifiers that learn online share."""

from tinyml.core.buffers import copy, zeros
from tinyml.matrix import Matrix
from tinyml.models.linear import LinearModel
from tinyml.base.families.gradient import SHAPE_CHANGED, GradientLearner, OnlineModel
from tinyml.base.families.linear import linear_attribute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Label, Scores, Table
    from tinyml.models.stage import Model
    from tinyml.base.state import State


def with_room(source: "Model | Matrix", most: int) -> LinearModel:
    """A model with `most` outputs. The first are a source model's, and any others are 0."""
    d = source.n_features if isinstance(source, Matrix) else source.n_inputs
    model = LinearModel(d, most, zeros("f", most * (d + 1)))
    if isinstance(source, LinearModel):
        copy(model.weights, 0, source.weights, 0, source.n_outputs * (d + 1))
    elif not isinstance(source, Matrix):
        raise ValueError(SHAPE_CHANGED % "the model")
    return model


class OnlineLinearClassifier(GradientLearner):
    _ATTRIBUTES = ("coef_", "intercept_", "n_iter_")
    classes_: "list[Label]"
    coef_: "list[list[float]]"
    intercept_: "list[float]"
    n_iter_: int

    def decision_function(self, X: "Table") -> "Scores":
        """For each row a score per class; for two classes one, positive for `classes_[1]`."""
        return self._predictor().decision_function(X)

    def forget(self, label: "Label") -> None:
        """Remove a class. Forgetting the last one leaves the estimator unfitted."""
        self._forget(label)

    def _model_bytes(self, d: int, n_outputs: int) -> int:
        return 4 * n_outputs * (d + 1)

    def _online_model(
        self, source: "Model | Matrix", n_outputs: int, most: int, generator: "Generator"
    ) -> OnlineModel:
        model = with_room(source, most)
        return OnlineModel(model, model.weights, 0, model.n_inputs + 1)

    def _derive(self, state: "State", name: str) -> object:
        return linear_attribute(state, name)
