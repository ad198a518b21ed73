"""Where the package runs. No other file asks."""

import sys
from math import exp

try:
    INTERPRETER = sys.implementation.name
except AttributeError:
    INTERPRETER = "monty"

ON_BOARD = INTERPRETER in ("micropython", "circuitpython")
IN_MONTY = INTERPRETER == "monty"  # no arrays, no `__getattr__`, and no imports once it runs
IN_WEBASSEMBLY = ON_BOARD and sys.platform == "webassembly"  # MicroPython's: see webassembly.py
SINGLE = 1.0 + float("1e-10") == 1.0  # whether all arithmetic here is in 32-bit floats

# Whether the inner loops may be those of ops/viper. Before 1.20, Xtensa's compiler gets some wrong.
MACHINE_CODE = ON_BOARD and (sys.implementation.version >= (1, 20) or sys.platform[:3] != "esp")

CPYTHON_TWINS = False  # whether the inner loops are those of ops/cpython
if INTERPRETER == "cpython":
    import os

    CPYTHON_TWINS = os.environ.get("TINYML_OPS") != "portable"

try:
    from math import tanh as tanh
except ImportError:  # esp8266

    def tanh(z: float) -> float:  # type: ignore[misc]  # math's takes more types
        small = exp(-2.0 * abs(z))
        return (1.0 - small if z >= 0 else small - 1.0) / (1.0 + small)


try:
    import warnings

    _CAN_WARN = True
except ImportError:
    _CAN_WARN = False


def warn(message: str, depth: int = 1) -> None:
    """Tell the user of something that is no error. Their line is `depth` calls above the caller."""
    if not _CAN_WARN:
        print("Warning:", message)
    elif ON_BOARD:
        warnings.warn(message)  # noqa: B028  # CircuitPython's takes no more
    else:
        warnings.warn(message, RuntimeWarning, 2 + depth)
