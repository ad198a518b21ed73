"""Describing rows by fewer features."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("PCA",)

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.decomposition._pca import PCA
else:
    delay_names(globals())
