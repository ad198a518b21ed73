"""The reference for the magnitudes of 16-bit samples."""

from math import sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Ints, Values

MAX_SQUARE = 32767 * 32768  # the greatest whose root rounds to 32767


def magnitudes(channels: "Sequence[Values]", length: int, out: "Ints") -> bool:
    """Each sample's Euclidean length, to the nearest integer. False if one passes 32767."""
    for k in range(length):
        square = sum([channel[k] * channel[k] for channel in channels])
        if square > MAX_SQUARE:
            return False
        # The nearest root r has r (r - 1) < square <= r (r + 1). Single precision may be 1 short.
        root = int(sqrt(square))
        out[k] = root + (square > root * (root + 1))
    return True
