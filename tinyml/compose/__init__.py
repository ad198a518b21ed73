"""A transform of its own for each part of a table."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("ColumnTransformer", "make_column_transformer")

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.compose._column_transformer import ColumnTransformer, make_column_transformer
else:
    delay_names(globals(), make_column_transformer="_column_transformer")
