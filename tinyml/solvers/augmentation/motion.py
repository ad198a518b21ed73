"""Copies of a movement, as another person might have made it.

Each copy starts and ends a little sooner or later, keeps another pace, is larger or smaller, and
is seen by a sensor that sits a little askew. Each three channels in a row are turned as a vector,
such as an accelerometer's x, y and z. Where they are none, restraint.py undoes the harm.
"""

from math import cos, pi, sin

from tinyml.core.buffers import view
from tinyml.solvers.augmentation.draws import between, series_like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.signal.series import Series

# The most that a copy differs by:
SLIP = 0.1  # of its length, at each end
STRETCH = 0.15  # of its length
HURRY = 0.3  # of its pace, at the start. By the end it has made up for that.
GROWTH = 0.3  # of its size
TURN = 15 * pi / 180  # about each axis


def varied(movement: "Series", generator: "Generator") -> "Series":
    """One copy. All its vectors turn together, as those of one sensor do."""
    times = _times(movement.length, generator)
    growth = 1 + between(-GROWTH, GROWTH, generator)
    channels = []
    for x in movement.channels:
        mean = sum(view(x, 0, movement.length)) / movement.length
        channels.append([mean + growth * (x[t] - mean) for t in times])
    for a, b in ((0, 1), (1, 2), (2, 0)):
        angle = between(-TURN, TURN, generator)
        for first in range(0, len(channels) - 2, 3):
            _turn(channels[first + a], channels[first + b], angle)
    return series_like(movement, channels)


def _times(length: int, generator: "Generator") -> "list[int]":
    """For each sample of the copy, the nearest in the original. A mean of two would be smoother."""
    count = max(round(length * (1 + between(-STRETCH, STRETCH, generator))), 1)
    start, stop = between(-SLIP, SLIP, generator), 1 + between(-SLIP, SLIP, generator)
    hurry = between(-HURRY, HURRY, generator)
    times = []
    for i in range(count):
        done = i / max(count - 1, 1)
        share = start + (stop - start) * (done + hurry * done * (1 - done))
        times.append(round(min(max(share, 0.0), 1.0) * (length - 1)))
    return times


def _turn(xs: "list[float]", ys: "list[float]", angle: float) -> None:
    c, s = cos(angle), sin(angle)
    for t in range(len(xs)):
        xs[t], ys[t] = c * xs[t] - s * ys[t], s * xs[t] + c * ys[t]
