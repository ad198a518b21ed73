"""The twin of the loops in signal/resampling.py, where there is one that suits the series."""

from tinyml.core.delay import import_module
from tinyml.core.platform import ON_BOARD
from tinyml.ops.twins import NO_MACHINE_CODE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    from tinyml.core.hints import Values

    BoxAreas: TypeAlias = Callable[[Values, int, int, Values, int, int, int], int]

# Within these, no number in the twin reaches 2**30.
MAX_COUNT = 8192  # of samples, and of points
MAX_SHIFT = 14


def _machine_code() -> "BoxAreas | None":
    if ON_BOARD:
        try:
            twin: BoxAreas = import_module("tinyml.ops.viper_resampling").box_areas
            return twin
        except NO_MACHINE_CODE:
            pass
    return None


_TWIN = _machine_code()


def twin_for(integer: bool, n: int, m: int, exponent: int) -> "BoxAreas | None":
    fits = n <= MAX_COUNT and m <= MAX_COUNT and -MAX_SHIFT <= exponent <= MAX_SHIFT
    return _TWIN if integer and fits else None
