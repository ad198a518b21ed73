"""Timing a fit, with whatever clock there is."""

from tinyml.core.platform import ON_BOARD

TYPE_CHECKING = False
try:
    import time

    _HAS_CLOCK = hasattr(time, "ticks_ms" if ON_BOARD else "monotonic")
except ImportError:
    _HAS_CLOCK = False


def now() -> float:
    """A moment, which means something only to `seconds_since`."""
    if not _HAS_CLOCK:
        return float("nan")
    if not TYPE_CHECKING and ON_BOARD:
        return time.ticks_ms()
    return time.monotonic()


def seconds_since(start: float) -> float:
    """NaN where there is no clock."""
    if not TYPE_CHECKING and ON_BOARD and _HAS_CLOCK:
        return time.ticks_diff(now(), start) / 1000
    return now() - start
