"""Nearest neighbours, and their extreme case, the lookup table."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("KNeighborsClassifier", "KNeighborsRegressor", "LookupTable", "NearestNeighbors")

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.neighbors._k_neighbors_classifier import KNeighborsClassifier
    from tinyml.neighbors._k_neighbors_regressor import KNeighborsRegressor
    from tinyml.neighbors._lookup_table import LookupTable
    from tinyml.neighbors._nearest_neighbors import NearestNeighbors
else:
    delay_names(globals())
