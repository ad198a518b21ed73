"""One picture's file as pixels, upright and at a given size. Pillow reads all but .npy."""

import math
import warnings
from array import array
from collections.abc import Sequence
from typing import NamedTuple

from tinyml.core.buffers import FLOAT_MAX
from tinyml.ops.pixels import BLUE, GREEN, RED
from tinyml.host.data.formats.npy import read_array
from tinyml.host.data.formats.reading import read_bytes
from tinyml.host.data.recordings.folders import suffix_of

FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
DEEP_MODES = ("I", "F")  # how Pillow's names for over 8 bits start
GREY_MODES = ("1", "L", "LA")
ORIENTATION, QUARTER_TURNS = 0x0112, (5, 6, 7, 8)  # in EXIF
DRAFT_MARGIN = 4  # a JPEG is decoded at no less than so many times the wanted size


class Size(NamedTuple):
    """In pixels."""

    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width} x {self.height}"

    def area(self) -> int:
        """The count of pixels."""
        return self.width * self.height


class Pixels(NamedTuple):
    """Row by row, with a pixel's channels together. They are `bytes` if the file's were."""

    values: Sequence[float]
    n_channels: int  # 1 or 3
    original: Size  # the file's, once it is upright

    def with_channels(self, n_channels: int) -> Sequence[float]:
        """In grey, or in red, green and blue."""
        values = self.values
        if n_channels == self.n_channels:
            return values
        if n_channels == 3:
            return [value for value in values for _ in range(3)]
        colours = zip(values[0::3], values[1::3], values[2::3])
        return [(RED * red + GREEN * green + BLUE * blue) / 65536 for red, green, blue in colours]


class MissingDecoderError(ValueError):
    """Pillow is not installed, which is no fault of one file."""


def read_picture(path: str, size: Size) -> Pixels:
    """Raises ValueError, or for a file that cannot be opened OSError."""
    pixels = (_read_npy if suffix_of(path) == ".npy" else _read_image)(path, size)
    if not isinstance(pixels.values, bytes) and not all(abs(x) <= FLOAT_MAX for x in pixels.values):
        raise ValueError(f"{path} has pixels that are NaN or infinite")
    return pixels


def _read_image(path: str, size: Size) -> Pixels:
    try:
        from PIL import Image, ImageOps, UnidentifiedImageError
    except ImportError:
        raise MissingDecoderError(
            f'{path} needs Pillow: pip install "tinyml-stdlib[pictures]", or save the pictures '
            "as .npy"
        )
    with open(path, "rb") as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of odd EXIF, and of large photographs
        try:
            opened = Image.open(stream, formats=FORMATS)
            is_turned = opened.getexif().get(ORIENTATION) in QUARTER_TURNS
            original = Size(*(reversed(opened.size) if is_turned else opened.size))
            opened.draft(None, (DRAFT_MARGIN * max(size),) * 2)
            image = ImageOps.exif_transpose(opened)
            if image.mode.startswith(DEEP_MODES):
                image = image.convert("F").resize(size, Image.Resampling.BOX)
                return Pixels(array("f", image.tobytes()), 1, original)
            mode = "L" if image.mode in GREY_MODES else "RGB"
            if image.has_transparency_data:  # as a viewer shows it: on white
                white = Image.new("RGBA", image.size, "white")
                image = Image.alpha_composite(white, image.convert("RGBA"))
            image = image.convert(mode).resize(size, Image.Resampling.BOX)
            return Pixels(image.tobytes(), len(mode), original)
        except UnidentifiedImageError:
            raise ValueError(f"{path} is no picture that can be read; save it as JPEG or PNG")
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            raise ValueError(f"{path} cannot be read: {error}")


def _read_npy(path: str, size: Size) -> Pixels:
    shape, values = read_array(path, read_bytes(path))
    if not is_picture_shape(shape):
        raise ValueError(
            f"{path} has the shape {tuple(shape)}; save each picture in a file of its own, as "
            "(height, width) or (height, width, 3)"
        )
    original, step = Size(shape[1], shape[0]), math.prod(shape[2:])
    planes = [_resized(values[c::step], original, size) for c in range(min(step, 3))]
    resized = [value for pixel in zip(*planes) for value in pixel]
    if all(0 <= value <= 255 and value == int(value) for value in set(values)):
        return Pixels(bytes(int(value + 0.5) for value in resized), len(planes), original)
    return Pixels(resized, len(planes), original)


def is_picture_shape(shape: Sequence[int]) -> bool:
    """Whether an array of this shape can be a picture. A fourth channel is passed over."""
    return len(shape) == 2 or (len(shape) == 3 and shape[2] in (1, 3, 4))


def _resized(plane: Sequence[float], old: Size, new: Size) -> Sequence[float]:
    """Each new pixel is the mean of the old ones that it covers."""
    if old == new:
        return plane
    return [
        sum(sum(plane[y * old.width + left : y * old.width + right]) for y in range(top, bottom))
        / ((bottom - top) * (right - left))
        for top, bottom in _cells(old.height, new.height)
        for left, right in _cells(old.width, new.width)
    ]


def _cells(old: int, new: int) -> list[tuple[int, int]]:
    return [(k * old // new, max((k + 1) * old // new, k * old // new + 1)) for k in range(new)]
