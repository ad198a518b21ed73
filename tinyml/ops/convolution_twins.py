"""`ops` has the `load_group` and `count_above` of convolution.py, or their fastest twins here."""

from tinyml.core.delay import import_module
from tinyml.core.platform import CPYTHON_TWINS, ON_BOARD
from tinyml.ops.twins import NO_MACHINE_CODE

__all__ = ("ops",)


def _fastest() -> object:
    if CPYTHON_TWINS:
        return import_module("tinyml.ops.cpython.convolution")
    if ON_BOARD:
        try:
            return import_module("tinyml.ops.viper_convolution")
        except NO_MACHINE_CODE:
            pass
    return import_module("tinyml.ops.convolution")


TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops import convolution as ops
else:
    ops = _fastest()
