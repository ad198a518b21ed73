"""Linear classifiers that can also learn one row at a time."""

from tinyml.core import MICROPYTHON

__all__ = ("LogisticRegression", "Pegasos", "Perceptron")

TYPE_CHECKING = False
if TYPE_CHECKING or not MICROPYTHON:
    from tinyml._estimators.logistic import LogisticRegression
    from tinyml._estimators.pegasos import Pegasos
    from tinyml._estimators.perceptron import Perceptron
else:
    from tinyml._estimators import on_demand

    on_demand(globals(), "logistic pegasos perceptron")
