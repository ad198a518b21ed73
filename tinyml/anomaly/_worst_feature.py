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
    model = _modes_of(fitted)
    return fitted._predictor().for_each_row(X, model.worst_feature)


def latest_worst_feature(fitted: "Fitted") -> "int | None":
    """`worst_feature` for the last window or event that was pushed, or None before the first."""
    model, predictor = _modes_of(fitted), fitted._predictor()
    row = predictor.latest_features()
    return None if row is None else model.worst_feature(predictor.features_of(row, 0))


def _modes_of(fitted: "Fitted") -> ModesModel:
    model = fitted._predictor().model if hasattr(fitted, "_predictor") else None
    if not isinstance(model, ModesModel):
        raise ValueError("only an AnomalyDetector can say which feature is at fault")
    return model
