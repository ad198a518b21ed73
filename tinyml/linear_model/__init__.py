"""Linear models."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("LogisticRegression", "Pegasos", "Perceptron")

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.linear_model._logistic_regression import LogisticRegression
    from tinyml.linear_model._pegasos import Pegasos
    from tinyml.linear_model._perceptron import Perceptron
else:
    delay_names(globals())
