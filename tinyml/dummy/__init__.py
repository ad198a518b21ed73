"""Estimators that ignore X. A real one must score better than they do."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("DummyClassifier", "DummyRegressor")

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.dummy._dummy_classifier import DummyClassifier
    from tinyml.dummy._dummy_regressor import DummyRegressor
else:
    delay_names(globals(), ())
