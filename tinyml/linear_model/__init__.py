"""Linear models."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = (
    "Lasso",
    "LinearRegression",
    "LogisticRegression",
    "Pegasos",
    "Perceptron",
    "RecursiveLeastSquares",
    "Ridge",
    "RidgeClassifier",
    "TeachableClassifier",
)

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.linear_model._lasso import Lasso
    from tinyml.linear_model._linear_regression import LinearRegression
    from tinyml.linear_model._logistic_regression import LogisticRegression
    from tinyml.linear_model._pegasos import Pegasos
    from tinyml.linear_model._perceptron import Perceptron
    from tinyml.linear_model._recursive_least_squares import RecursiveLeastSquares
    from tinyml.linear_model._ridge import Ridge
    from tinyml.linear_model._ridge_classifier import RidgeClassifier
    from tinyml.linear_model._teachable_classifier import TeachableClassifier
else:
    delay_names(globals())
