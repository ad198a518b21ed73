"""Bringing recordings to one sample rate, so that a window spans the same time in each."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from math import ceil, pi, sin
from operator import mul

from tinyml.host.data.formats.wav import as_16_bits
from tinyml.host.data.limits import MAX_BYTES
from tinyml.host.data.recordings.samples import Recording, Samples
from tinyml.host.text import listed

SAME_RATE = 0.03  # rates that differ by a smaller share are one: a clock is not measured better
MAX_FACTOR = 100
LOBES = 6  # of the filter, on each side
PHASES = 256  # the places between two samples for which it is worked out


def joined(
    parts: Sequence[tuple[Recording, Samples]],
    n_channels: int,
    rate: float | None,
    notes: list[str],
) -> tuple[Samples, list[Recording]]:
    """The parts end to end at this rate, and where each now lies. One of no known rate stays."""
    is_whole = all(part.values.typecode == "h" for _, part in parts)
    values: array[float] = array("h" if is_whole else "f")
    recordings, changed, start = [], {}, 0
    for recording, part in parts:
        if rate and part.rate and abs(part.rate / rate - 1) > SAME_RATE:
            changed[recording.path] = part.rate
            stride = part.rate / rate
            if not 1 / MAX_FACTOR < stride < MAX_FACTOR or start + len(part) / stride > MAX_BYTES:
                raise ValueError(
                    f"{recording.path} has {part.rate:.5g} samples a second, which is too far "
                    f"from {rate:g} to resample"
                )
            part = _resampled(part, stride)
        is_alike = part.values.typecode == values.typecode
        values.extend(part.values if is_alike else iter(part.values))  # an iterator converts
        recordings.append(recording._replace(start=start, stop=start + len(part)))
        start += len(part)
    if changed:
        notes.append(
            f"resampled to {rate:g} samples a second: {listed(list(changed), 3)}, the first from "
            f"{next(iter(changed.values())):.5g}"
        )
    return Samples(values, n_channels), recordings


def mixed_down(samples: Samples) -> Samples:
    """One channel, which is the mean of them all."""
    means = [sum(sample) / samples.n_channels for sample in samples.rows(0, len(samples))]
    return Samples(_like(samples, means), 1, samples.rate)


def _resampled(samples: Samples, stride: float) -> Samples:
    """A sample after every `stride` of these, by Lanczos's filter. The ends are held.

    The filter widens with the stride, so what is too fast for the new rate does not fold into it.
    """
    widening = max(1.0, stride)
    reach = ceil(LOBES * widening)
    count = max(1, round(len(samples) / stride))
    padded = [
        [channel[0]] * reach + list(channel) + [channel[-1]] * (reach + 1)
        for channel in samples.series(0, len(samples)).channels
    ]
    values: list[float] = []
    for k in range(count):
        before, phase = divmod(round(k * stride * PHASES), PHASES)
        weights = _weights(phase, widening, reach)
        near = slice(before + 1, before + 1 + 2 * reach)
        values += [sum(map(mul, weights, channel[near])) for channel in padded]
    return Samples(_like(samples, values), samples.n_channels)


@lru_cache(4 * PHASES)
def _weights(phase: int, widening: float, reach: int) -> list[float]:
    """Those of the `reach` samples on each side of a place between two. They sum to 1."""
    distances = [(n - phase / PHASES) / widening for n in range(1 - reach, reach + 1)]
    weights = [_sinc(x) * _sinc(x / LOBES) if abs(x) < LOBES else 0.0 for x in distances]
    total = sum(weights)
    return [weight / total for weight in weights]


def _sinc(x: float) -> float:
    return sin(pi * x) / (pi * x) if x else 1.0


def _like(samples: Samples, values: list[float]) -> "array[float] | array[int]":
    return as_16_bits(values) if samples.values.typecode == "h" else array("f", values)
