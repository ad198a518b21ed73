"""Which feature is most at fault."""

from tinyml.models.modes import ModesModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Table
    from tinyml.models.predictor import Fitted


def worst_feature(fitted: "Fitted", X: "Table") -> "list[int]":
    """For each row, the number of the feature that lies farthest from normal.

    `fitted` is an `AnomalyDetector`, a pipeline that ends in one, or either from `load`. X is as
    for its `predict`. Features are numbered as the detector gets them: behind a window, they are
    the window's, and there is an answer for each window.
    """
    predictor = fitted._predictor() if hasattr(fitted, "_predictor") else None
    model = predictor._model if predictor else None
    if not (predictor and isinstance(model, ModesModel)):
        raise ValueError("only an AnomalyDetector can say which feature is at fault")
    return predictor._each(X, model.worst_feature)
