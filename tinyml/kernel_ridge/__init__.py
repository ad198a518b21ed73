"""Kernel ridge regression."""

from tinyml.core.delay import delay_names
from tinyml.core.platform import ON_BOARD

__all__ = ("KernelRidge",)

TYPE_CHECKING = False
if TYPE_CHECKING or not ON_BOARD:
    from tinyml.kernel_ridge._kernel_ridge import KernelRidge
else:
    delay_names(globals())
