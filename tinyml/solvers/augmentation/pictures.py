"""Copies of a picture, as a camera that sat a little to one side would have taken it."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.generator import Generator
    from tinyml.core.hints import T

PIXELS_PER_SHIFT = 12  # so a side shorter than this, where one pixel is a long way, stays put


def shifted(
    pixels: "Sequence[T]", height: int, width: int, n_channels: int, generator: "Generator"
) -> "list[T]":
    """The picture moved at random, by up to a twelfth of each side. Its edge fills the gap.

    It lies row by row, with each pixel's channels together. A series is a picture one row high.
    """
    rows, columns = _sources(height, generator), _sources(width, generator)
    places = [x * n_channels + c for x in columns for c in range(n_channels)]
    return [pixels[y * width * n_channels + at] for y in rows for at in places]


def _sources(side: int, generator: "Generator") -> "list[int]":
    """For each place along a side, the place that it is copied from."""
    reach = side // PIXELS_PER_SHIFT
    shift = generator.below(2 * reach + 1) - reach
    return [min(max(i - shift, 0), side - 1) for i in range(side)]
