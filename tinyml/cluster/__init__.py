"""Finding groups in rows that have no labels."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("KMeans",)

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.cluster._k_means import KMeans
else:
    delay_names(globals())
