"""Fitting MiniRocket's features (Dempster, Schmidt and Webb, 2021). It needs no labels.

1. Each channel gets the power of two that brings its mean range, over the examples, to between
   SPAN and 2 SPAN levels. So channels count about equally, whatever their units.
2. The groups are spread evenly over the dilations that fit, and take the channels in turn. A group
   may add one or two more channels, drawn by chance.
3. There are 84 ways to pick three heavy taps of nine. They are dealt like cards, and shuffled again
   when they run out.
4. The kernels are dealt out to the examples. A kernel's bias is a quantile of its results on its
   example. The quantiles go round by the golden ratio, which spreads them evenly.

The examples are read twice, one at a time, so memory does not grow with their number.
"""

from tinyml.core.buffers import numbered, zeros
from tinyml.core.statistics import extremes
from tinyml.ops.convolution import (
    GROUP_SIZE,
    MAX_SUMMED,
    N_HEAVY,
    N_TAPS,
    KernelBank,
    count_groups,
    results,
)
from tinyml.ops.twins import fastest
from tinyml.signal.resampling import MAX_EXPONENT
from tinyml.models.features.kernels import MAX_LEVELS, Kernels, widest_dilation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Protocol

    from tinyml.core.generator import Generator
    from tinyml.core.hints import Ints
    from tinyml.core.progress import Progress
    from tinyml.ops import convolution as ops
    from tinyml.signal.series import Series

    class SeriesSource(Protocol):
        """Each series is valid only until the next is asked for."""

        def __len__(self) -> int: ...

        def __iter__(self) -> Iterator[Series]: ...

else:
    ops = fastest("convolution")


N_KERNELS = 504  # unless the caller says: each choice of taps six times
SHORTEST, LONGEST = 32, 100  # the lengths that series are resampled to
SPAN = 2048
DILATIONS = (1, 2, 3, 4, 6, 8, 12)  # about even in their logarithms
N_CHOICES = 84  # of three taps among nine
N_SUMMED = (1, 1, 1, 2, 2, 3)  # a group draws one of these
GOLDEN_STEP, GOLDEN_TURN = 377, 987  # Fibonacci numbers, whose ratio is 1 - 0.618


def fit_kernels(
    examples: "SeriesSource",
    n_channels: int,
    length: int,
    n_kernels: "int | None",
    generator: "Generator",
    progress: "Progress",
) -> Kernels:
    """`n_kernels` features for series like these, whose typical length is `length`.

    If `progress` stops it, the biases that are still to be found stay at 0.
    """
    length = min(max(length, SHORTEST), LONGEST)
    if not len(examples):
        raise ValueError("the kernels need at least one example to learn from")
    if n_channels * length > MAX_LEVELS:
        raise ValueError("the kernels take at most %d channels" % (MAX_LEVELS // length))
    n_kernels = N_KERNELS if n_kernels is None else n_kernels
    n_groups = count_groups(n_kernels)
    bank = KernelBank(
        length,
        dilations=zeros("B", n_groups),
        n_summed=zeros("B", n_groups),
        channels=zeros("H", MAX_SUMMED * n_groups),
        taps=zeros("B", N_HEAVY * n_kernels),
        biases=zeros("i", n_kernels),
    )
    kernels = Kernels(zeros("b", n_channels), bank)
    order = numbered(n_kernels)

    _fit_exponents(kernels.exponents, examples, progress)
    _draw_groups(bank, n_channels, generator)
    _deal_taps(bank, generator)
    generator.shuffle(order, n_kernels)
    _fit_biases(kernels, order, examples, progress)
    return kernels


def _fit_exponents(exponents: "Ints", examples: "SeriesSource", progress: "Progress") -> None:
    ranges, count = zeros("f", len(exponents)), 0  # their sums
    for series in examples:
        for channel in range(len(exponents)):
            low, high = extremes(series.channels[channel], 0, series.length, 1)
            ranges[channel] += high - low
        count += 1
        if progress.tick():
            break
    for channel, total in enumerate(ranges):
        exponent = 0  # which a channel that never moves keeps
        while 0 < total < SPAN * count and exponent < MAX_EXPONENT:
            total, exponent = total * 2, exponent + 1
        while total >= 2 * SPAN * count and exponent > -MAX_EXPONENT:
            total, exponent = total / 2, exponent - 1
        exponents[channel] = exponent


def _draw_groups(bank: KernelBank, n_channels: int, generator: "Generator") -> None:
    dilations = [dilation for dilation in DILATIONS if dilation <= widest_dilation(bank.length)]
    n_groups = len(bank.dilations)
    for group in range(n_groups):
        bank.dilations[group] = dilations[group * len(dilations) // n_groups]
        n_summed = min(N_SUMMED[generator.below(len(N_SUMMED))], n_channels)
        channels = [group % n_channels]
        while len(channels) < n_summed:
            channel = generator.below(n_channels)
            if channel not in channels:
                channels.append(channel)
        bank.n_summed[group] = n_summed
        for place, channel in enumerate(channels):
            bank.channels[MAX_SUMMED * group + place] = channel


def _deal_taps(bank: KernelBank, generator: "Generator") -> None:
    choices = [
        (a, b, c) for a in range(N_TAPS) for b in range(a + 1, N_TAPS) for c in range(b + 1, N_TAPS)
    ]
    deck = numbered(N_CHOICES)
    for kernel in range(len(bank.biases)):
        if kernel % N_CHOICES == 0:
            generator.shuffle(deck, N_CHOICES)
        for place, tap in enumerate(choices[deck[kernel % N_CHOICES]]):
            bank.taps[N_HEAVY * kernel + place] = tap


def _fit_biases(
    kernels: Kernels, order: "Ints", examples: "SeriesSource", progress: "Progress"
) -> None:
    """Each example takes its share of the kernels, as they come in `order`."""
    bank, n_kernels, n_examples = kernels.bank, len(order), len(examples)
    for number, series in enumerate(examples):
        share = range(number * n_kernels // n_examples, (number + 1) * n_kernels // n_examples)
        if share:
            kernels.load(series)
        for place in share:
            if progress.tick():
                return
            kernel = order[place]
            group = kernel // GROUP_SIZE
            rank = (kernel + 1) * GOLDEN_STEP % GOLDEN_TURN * bank.length // GOLDEN_TURN
            ops.load_group(bank, kernels.levels, group)
            bank.biases[kernel] = sorted(results(bank, group, kernel))[rank]
