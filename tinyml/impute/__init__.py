"""Filling the gaps in a table."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("SimpleImputer",)

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.impute._simple_imputer import SimpleImputer
else:
    delay_names(globals())
