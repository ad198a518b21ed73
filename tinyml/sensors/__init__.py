"""From a stream of raw samples to rows of features."""

from tinyml.core.delay import FOR_ESTIMATORS, delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("EventFeatures", "Listener", "WindowFeatures")

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.sensors._event_features import EventFeatures
    from tinyml.sensors._listener import Listener
    from tinyml.sensors._window_features import WindowFeatures
else:
    delay_names(globals(), FOR_ESTIMATORS + ("tinyml.signal.buffer",))
