"""The rows on which a model is quantised, and what every kind needs in order to round them."""

from math import floor

from tinyml.core.buffers import FLOAT_EPSILON, FLOAT_TINY, INFINITY, packed, rounded, view, zeros
from tinyml.models.int8.limits import MAX_LOW, N_KNOTS
from tinyml.models.rounding import spanning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Values
    from tinyml.matrix import Matrix
    from tinyml.models.rounding import Rounding

N_PROBES = 256  # the most rows that are sorted, or that a copy is tried on
PRIME = 65537  # as a stride, it falls in with no pattern in the order of the rows
OUTPUT_REACH = 100  # widths of their bulk, for numbers of 16 bits


class Sample:
    """The rows that the model will meet, whether they are bytes already, and the largest sum.

    `fence` says which values are glitches, and get no levels. Its first number is the share of a
    column, at each end, that is not its bulk. A glitch is more than the second number of widths
    beyond that bulk. With no fence, every value counts.
    """

    def __init__(
        self, rows: "Matrix", in_bytes: bool, room: int, fence: "tuple[float, float] | None" = None
    ) -> None:
        n = rows.n_rows
        self.rows = rows
        self.in_bytes = in_bytes
        self.room = room
        self.fence = fence
        self.probes = packed("i", [i * PRIME % n for i in range(min(n, N_PROBES))])

    def column(self, j: int) -> "list[float]":
        """Its values in the rows `probes`."""
        return [self.rows.data[i * self.rows.n_features + j] for i in self.probes]

    def limits(self, per_column: bool) -> "list[tuple[float, float]]":
        """For each column, the values beyond which lie glitches."""
        d = self.rows.n_features
        if not self.fence:
            return [(-INFINITY, INFINITY)] * d
        share, reach = self.fence
        bulks = [bulk(self.column(j), share) for j in range(d)]
        widths = [high - low for low, high in bulks]
        if not per_column:
            widths = [max(widths)] * d
        gaps = [reach * width or INFINITY for width in widths]
        return [(low - gap, high + gap) for (low, high), gap in zip(bulks, gaps)]

    def ends(self, data: "Values", places: range) -> "tuple[float, float]":
        """The least and greatest of a model's targets or leaves there. A glitch counts as less."""
        least, greatest = min(data[at] for at in places), max(data[at] for at in places)
        if not self.fence:
            return least, greatest
        probes = [data[places[i * PRIME % len(places)]] for i in range(min(len(places), N_PROBES))]
        low, high = bulk(probes, self.fence[0])
        gap = OUTPUT_REACH * (high - low) or INFINITY
        return max(least, low - gap), min(greatest, high + gap)

    def grid(
        self,
        per_column: bool,
        centred: bool = True,
        more: "Values" = (),
        margin: "float | None" = None,
    ) -> "Rounding":
        """A rounding that spans the rows, and the flat rows `more`, but for their glitches.

        With a `margin`, a value that saturates is more than that far from them all, in bytes too.
        """
        lows, highs = self.spans(per_column, centred, more, margin)
        return spanning(lows, highs, per_column)

    def spans(
        self,
        per_column: bool,
        centred: bool = True,
        more: "Values" = (),
        margin: "float | None" = None,
    ) -> "tuple[list[float], list[float]]":
        """Where each column of that rounding starts, and where it ends."""
        d = self.rows.n_features
        if self.in_bytes:
            return [-127] * d, [127] * d
        lows, highs = [], []
        for j, (least, greatest) in enumerate(self.limits(per_column)):
            low, high = INFINITY, -INFINITY
            for data, stop in ((self.rows.data, self.rows.n_rows * d), (more, len(more))):
                for at in range(j, stop, d):
                    if least <= data[at] <= greatest:
                        low, high = min(low, data[at]), max(high, data[at])
            if margin is not None:  # and five levels more, for rounding and for a curve's knots
                gap = margin + (high - low + 2 * margin) / 48 + 2 * FLOAT_EPSILON * abs(high)
                low, high = low - gap, high + gap
            highs.append(high if centred else max(high, -low))
            lows.append(low if centred else -highs[-1])
        return lows, highs

    def usual(self, data: "Values", count: int, per_column: bool) -> "list[bool]":
        """For each of `count` flat rows, whether it is free of glitches."""
        limits, d = self.limits(per_column), self.rows.n_features
        return [
            all(low <= x <= high for x, (low, high) in zip(view(data, at, at + d), limits))
            for at in range(0, count * d, d)
        ]


def bulk(values: "list[float]", share: float) -> "tuple[float, float]":
    """The least and greatest, without that share at each end: at least one, if there are four."""
    values = sorted(values)
    end = max(1, int(share * len(values))) if len(values) > 3 else 0
    return values[end], values[-1 - end]


def nearest(value: float) -> int:
    return floor(value + 0.5)


def levels_of(grid: "Rounding", data: "Values", count: int) -> "Ints":
    """The first `count` flat rows, in bytes."""
    d = grid.n_inputs
    levels = zeros("b", count * d)
    for at in range(0, count * d, d):
        levels[at : at + d] = grid.apply(tuple(view(data, at, at + d)))
    return levels


class Curve:
    """The `low` and `shift` of a curve that covers some sums, and the sum at each of its knots."""

    def __init__(self, least: float, greatest: float) -> None:
        self.low = max(min(floor(least), MAX_LOW), -MAX_LOW)
        self.shift = 0
        while (4095 << self.shift) < greatest - self.low and self.shift < 18:
            self.shift += 1
        self.sums = [self.low + (16 * knot << self.shift) for knot in range(N_KNOTS)]
        self.half_step = 0.5 * ((1 << self.shift) - 1)  # what the shift drops, on average


def checked_unit(unit: float) -> float:
    if not FLOAT_TINY < unit < 1e38:
        raise ValueError("the model's numbers are too large or too small to quantize")
    return rounded(unit)
