"""`ops` is fixed_spectrum.py, or its twin in machine code where that can run."""

from tinyml.core.delay import import_module
from tinyml.core.platform import ON_BOARD
from tinyml.ops.twins import NO_MACHINE_CODE

__all__ = ("ops",)


def _fastest() -> object:
    if ON_BOARD:
        try:
            return import_module("tinyml.ops.viper_spectrum")
        except NO_MACHINE_CODE:
            pass
    return import_module("tinyml.ops.fixed_spectrum")


TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops import fixed_spectrum as ops
else:
    ops = _fastest()
