"""The samples from which one row of features is made: a window of a stream, or an event."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Values


class Series:
    """`length` samples, oldest first, in a buffer for each channel. A buffer may be longer.

    If `integer`, the buffers hold 16-bit integers, and else 32-bit floats.
    """

    def __init__(self, channels: "Sequence[Values]", length: int, integer: bool) -> None:
        self.channels = channels
        self.length = length
        self.integer = integer
