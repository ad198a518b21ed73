"""Copies of a sound, as it would be heard a little sooner or later, and over a noise."""

from math import sqrt

from tinyml.core.buffers import view
from tinyml.solvers.augmentation.draws import between, series_like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.generator import Generator
    from tinyml.core.hints import Values
    from tinyml.signal.series import Series

DECIBELS = (5.0, 30.0)  # the least and the most by which a sound stands above its noise
MOST_RUMBLE = 0.95  # the share of a made-up noise's sample that may carry over to the next


def shifted(sound: "Series", length: int, reach: int, generator: "Generator") -> "Series":
    """`length` samples with the sound at their middle, give or take up to `reach` samples.

    What does not fit is cut off. The rest is silence, at the sound's own offset from 0.
    """
    start = (length - sound.length) // 2 + generator.below(2 * reach + 1) - reach
    channels = []
    for x in _channels(sound):
        silence = [sum(x) / len(x)]
        padded = silence * start + list(x)[max(-start, 0) :] + silence * length
        channels.append(padded[:length])
    return series_like(sound, channels)


def with_noise(
    sound: "Series",
    noises: "Sequence[Series]",
    generator: "Generator",
    decibels: "tuple[float, float]" = DECIBELS,
) -> "Series":
    """The sound over a random stretch of one of the noises; or with none, over a made-up one."""
    ratio = 10 ** (-between(decibels[0], decibels[1], generator) / 20)
    if noises:
        heard = _stretch_of(noises[generator.below(len(noises))], sound.length, generator)
    else:
        heard = [_made_up(sound.length, generator) for _ in sound.channels]
    channels = []
    for x, noise in zip(_channels(sound), heard):
        offset, loudness = sum(noise) / len(noise), _deviation(noise)
        gain = ratio * _deviation(x) / loudness if loudness else 0.0
        channels.append([value + gain * (other - offset) for value, other in zip(x, noise)])
    return series_like(sound, channels)


def _stretch_of(noise: "Series", length: int, generator: "Generator") -> "list[list[float]]":
    """A noise that is too short goes round again."""
    start = generator.below(max(noise.length - length, 0) + 1)
    return [[x[(start + t) % noise.length] for t in range(length)] for x in noise.channels]


def _made_up(length: int, generator: "Generator") -> "list[float]":
    """Anything from a hiss to a rumble."""
    carried, value = between(0, MOST_RUMBLE, generator), 0.0
    noise = []
    for _ in range(length):
        value = carried * value + generator.uniform() - 0.5
        noise.append(value)
    return noise


def _channels(sound: "Series") -> "list[Values]":
    return [view(x, 0, sound.length) for x in sound.channels]


def _deviation(x: "Values") -> float:
    mean = sum(x) / len(x)
    return sqrt(sum([(value - mean) ** 2 for value in x]) / len(x))
