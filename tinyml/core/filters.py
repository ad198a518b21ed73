"""The shape of a convolutional layer: some filters, each laid on every patch of a picture.

A picture lies row by row, with each pixel's channels together. A series is a picture one row high.
A layer's outputs are a picture too, with a pixel for each patch and a channel for each filter.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Filters:
    """`count` filters, on patches of `rows` by `columns` pixels that are `stride` apart.

    `shape` is the picture's height, width and channels. No patch reaches over its edge.
    """

    def __init__(
        self, shape: "Sequence[int]", count: int, rows: int, columns: int, stride: int
    ) -> None:
        height, width, n_channels = shape
        self.shape = (height, width, n_channels)
        self.count = count
        self.rows = rows
        self.columns = columns
        self.stride = stride
        self.n_down = (height - rows) // stride + 1
        self.n_across = (width - columns) // stride + 1
        self.out_shape = (self.n_down, self.n_across, count)
        self.n_patches = self.n_down * self.n_across
        self.n_inputs = height * width * n_channels
        self.n_outputs = self.n_patches * count
        self.run = columns * n_channels  # the numbers in one row of a patch
        self.n_taps = rows * self.run  # and in all of it
        self.n_weights = count * (self.n_taps + 1)  # with the biases

    def starts(self, patch: int) -> range:
        """Where in the picture each row of this patch starts."""
        _, width, n_channels = self.shape
        down, across = divmod(patch, self.n_across)
        line = width * n_channels
        first = self.stride * (down * line + across * n_channels)
        return range(first, first + self.rows * line, line)
