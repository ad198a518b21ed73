"""What the copies of sound and of motion share."""

from tinyml.core.buffers import packed
from tinyml.signal.series import Series

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator

LARGEST = 32767  # of 16-bit samples


def between(low: float, high: float, generator: "Generator") -> float:
    return low + (high - low) * generator.uniform()


def series_like(original: Series, channels: "list[list[float]]") -> Series:
    """These samples, in the original's type. Integers are clipped, as a sensor would clip them."""
    length = len(channels[0])
    if not original.integer:
        return Series([packed("f", x) for x in channels], length, False)
    whole = [[round(min(max(value, -LARGEST), LARGEST)) for value in x] for x in channels]
    return Series([packed("h", x) for x in whole], length, True)
