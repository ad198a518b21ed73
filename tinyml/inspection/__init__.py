"""What a fitted model relies on."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("permutation_importance",)

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.inspection._permutation_importance import permutation_importance
else:
    delay_names(globals(), ())
