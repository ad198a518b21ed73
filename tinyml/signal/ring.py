"""A ring buffer of a sensor's latest samples."""

from tinyml.core.buffers import zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Row


class Ring:
    """The last `length` samples, each of `n_channels` values. The oldest starts at `oldest`."""

    def __init__(self, n_channels: int, length: int) -> None:
        self.n_channels = n_channels
        self.length = length
        self.values = zeros("f", n_channels * length)
        self.oldest = 0

    def reset(self) -> None:
        self.oldest = 0

    def push(self, sample: "Row") -> None:
        """Write over the oldest sample."""
        for channel, value in enumerate(sample):
            self.values[self.oldest + channel] = value
        self.oldest = (self.oldest + self.n_channels) % len(self.values)
