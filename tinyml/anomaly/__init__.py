"""Noticing rows that are unlike the normal ones."""

from tinyml.core.delay import FOR_MODELS, delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("AnomalyDetector", "latest_worst_feature", "worst_feature")

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.anomaly._anomaly_detector import AnomalyDetector
    from tinyml.anomaly._worst_feature import latest_worst_feature, worst_feature
else:
    delay_names(globals(), FOR_MODELS, latest_worst_feature="_worst_feature")
