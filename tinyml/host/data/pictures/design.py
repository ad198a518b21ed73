"""Choosing a model's first stage: the size of its pictures, and whether colour or light counts.

Grey, standardised pictures are small, and proof against a change of light. But a red lamp may
differ from a green one only in colour, and day from night only in brightness. So each of those is
kept if the classes explain most of how it varies.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from tinyml.core.buffers import packed
from tinyml.core.hints import Label
from tinyml.models.picture import MAX_FRAME_PIXELS, MAX_VALUES, Picture
from tinyml.host.data.pictures.decoding import Pixels, Size

THUMBNAIL = Size(16, 16)
MOST_PIXELS = 1600  # of a picture, unless the user asks for more
USUAL_PIXELS = 1024  # to which photographs are scaled
LARGEST_FRAME = 320 * 240  # anything larger is a photograph, and no frame of a board's camera
TELLING = 0.5  # the share of a measure's variance that the classes must explain
FAINT_TINT = 0.03  # of the range of all pixels: the tint that compression gives to grey
MARGIN = 0.25  # of that range, at each end of the span


class PictureChoices(NamedTuple):
    """Each field is the command's option of that name, or None."""

    size: Size | None = None
    shrink: int | None = None
    colour: bool | None = None
    brightness: bool | None = None


class Glance(NamedTuple):
    """What a thumbnail tells of its picture."""

    original: Size
    in_bytes: bool
    low: float
    high: float
    lights: list[float]  # its mean and its contrast
    tints: list[float]  # the least, mean and greatest of red less green, and of blue less green


def glance_at(thumbnail: Pixels) -> Glance:
    """Its measures."""
    values, grey, tints = thumbnail.with_channels(3), thumbnail.with_channels(1), []
    for c in (0, 2):
        gaps = [own - green for own, green in zip(values[c::3], values[1::3])]
        tints += [min(gaps), fmean(gaps), max(gaps)]
    lights = [fmean(grey), max(grey) - min(grey)]
    in_bytes = isinstance(thumbnail.values, bytes)
    return Glance(thumbnail.original, in_bytes, min(values), max(values), lights, tints)


def stage_for(
    glances: Sequence[Glance], y: Sequence[Label], asked: PictureChoices, notes: list[str]
) -> Picture:
    """The stage that suits these pictures. Notes tell what it keeps unasked."""
    low, high = min(each.low for each in glances), max(each.high for each in glances)
    colour, brightness = asked.colour, asked.brightness
    tints = zip(*(each.tints for each in glances))
    if colour is None and any(_tells(tint, y, FAINT_TINT * (high - low)) for tint in tints):
        colour = True
        notes.append("the classes differ in colour, so the model keeps it; see --no-colour")
    in_bytes = {each.in_bytes for each in glances}
    lights = zip(*(each.lights for each in glances))
    if brightness is None and len(in_bytes) == 1 and any(_tells(light, y) for light in lights):
        brightness = True
        notes.append("the classes differ in brightness, so the model keeps it; see --no-brightness")
    span = [0.0, 255.0 if brightness else 0.0]
    if brightness and in_bytes != {True}:
        margin = MARGIN * (high - low) or 1.0
        span = [low - margin, high + margin]
    frame = asked.size or _usual_size(Counter(each.original for each in glances))
    factor = asked.shrink or _usual_factor(frame)
    _check_size(frame, factor, 3 if colour else 1)
    if in_bytes != {True}:  # a frame is bytes
        frame, factor = Size(frame.width // factor, frame.height // factor), 1
    return Picture(frame.height, frame.width, factor, 3 if colour else 1, packed("f", span))


def _tells(measures: Sequence[float], y: Sequence[Label], noise: float = 0.0) -> bool:
    """Whether the classes explain most of a measure's variance, beyond what chance would."""
    by_class = defaultdict(list)
    for label, measure in zip(y, measures):
        by_class[label].append(measure)
    if len(y) <= len(by_class):
        return False
    within = sum(map(_squares, by_class.values())) / (len(y) - len(by_class))
    return within + noise**2 < (1 - TELLING) * _squares(measures) / (len(y) - 1)


def _squares(values: Sequence[float]) -> float:
    mean = fmean(values)
    return sum((value - mean) ** 2 for value in values)


def _usual_size(sizes: Counter[Size]) -> Size:
    """That of most pictures, if a board's camera could have taken them; or else a small one."""
    ((size, count),) = sizes.most_common(1)
    if 2 * count > sizes.total() and size.area() <= LARGEST_FRAME:
        return size
    shape = median(each.width / each.height for each in sizes.elements())
    area = min(median(each.area() for each in sizes.elements()), USUAL_PIXELS)
    return Size(max(1, round(math.sqrt(area * shape))), max(1, round(math.sqrt(area / shape))))


def _usual_factor(frame: Size) -> int:
    return min(math.ceil(math.sqrt(frame.area() / MOST_PIXELS)), *frame)


def _check_size(frame: Size, factor: int, n_channels: int) -> None:
    if frame.area() > MAX_FRAME_PIXELS:
        raise ValueError(f"--size may have up to {MAX_FRAME_PIXELS:,} pixels")
    n_values = (frame.width // factor) * (frame.height // factor) * n_channels
    if not 0 < n_values <= MAX_VALUES:
        raise ValueError(
            f"pictures of {frame}, shrunk by {factor}, have {n_values:,} values, and a model takes "
            f"1 to {MAX_VALUES:,}; pass another --size or --shrink"
        )
