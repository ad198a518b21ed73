"""Many trees that vote."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("RandomForestClassifier",)

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.ensemble._random_forest_classifier import RandomForestClassifier
else:
    delay_names(globals())
