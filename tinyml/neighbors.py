"""Nearest neighbours, and their extreme case, the lookup table."""

from tinyml.core import MICROPYTHON

__all__ = ("KNeighborsClassifier", "KNeighborsRegressor", "LookupTable")

TYPE_CHECKING = False
if TYPE_CHECKING or not MICROPYTHON:
    from tinyml._estimators.lookup import LookupTable
    from tinyml._estimators.neighbors import KNeighborsClassifier, KNeighborsRegressor
else:
    from tinyml._estimators import on_demand

    on_demand(globals(), "neighbors neighbors lookup")
