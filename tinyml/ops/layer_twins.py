"""`ops` is byte_layers.py, or its fastest twin here. Only training in integers imports this."""

from tinyml.core.delay import import_module
from tinyml.core.platform import CPYTHON_TWINS, ON_BOARD
from tinyml.ops.twins import NO_MACHINE_CODE

__all__ = ("ops",)


def _fastest() -> object:
    if CPYTHON_TWINS:
        return import_module("tinyml.ops.cpython.byte_layers")
    if ON_BOARD:
        try:
            return import_module("tinyml.ops.viper_layers")
        except NO_MACHINE_CODE:
            pass
    return import_module("tinyml.ops.byte_layers")


TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops import byte_layers as ops
else:
    ops = _fastest()
