"""Feed-forward networks, trained by back-propagation."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("CNNClassifier", "MLPClassifier", "MLPRegressor")

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.neural_network._cnn_classifier import CNNClassifier
    from tinyml.neural_network._mlp_classifier import MLPClassifier
    from tinyml.neural_network._mlp_regressor import MLPRegressor
else:
    delay_names(globals())
