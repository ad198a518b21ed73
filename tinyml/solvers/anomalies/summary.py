"""All that is kept of normal rows: each mode's moments, and how far the rows lay from them."""

from math import sqrt

from tinyml.core.buffers import copy, packed
from tinyml.solvers.anomalies.alarm_level import N_BINS, alarm_level, record, safe_level, students_t
from tinyml.solvers.anomalies.cuts import STRAY, distinct, gaps_of
from tinyml.solvers.anomalies.grouping import deviation_of, least_deviation, moments_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Values
    from tinyml.models.modes import ModesModel

LEAST_FREEDOM = 10.0  # of any mode but the first, so that a small one does not swallow the others
RARE, VERY_RARE = 0.05, 0.02  # shares of all rows: for a mode that reaches another, and for any
SCATTERED = 3.0  # times the deviation of the common modes; see `_is_accident`
STEPS_PER_DEVIATION = 2.0  # see `measure_steps`
MOST_CORRELATION, ECHO_PULL = 0.95, 1.5  # see `_limit`


def summary_bytes(d: int, max_modes: int) -> int:
    return 4 * (max_modes * (2 * d + 1) + 3 * d + N_BINS)


class ModeSummary:
    """A mode has a count of rows, and for each column a mean and a sum of squared deviations.

    floors     the least deviation of each column, or 0 if it does not move in steps
    histogram  see alarm_level.py
    echoes     for each column, the sum of z z' over the deviations in successive rows of a mode
    powers     likewise, of (z^2 + z'^2) / 2. The ratio is how much a row repeats the one before.
    """

    def __init__(self, d: int, max_modes: int, blank: "Floats") -> None:
        """Its buffers are copied from `blank`, which has enough zeros for any of them."""
        self.d = d
        self.counts = blank[:max_modes]
        self.means, self.squares = blank[: max_modes * d], blank[: max_modes * d]
        self.floors = blank[:d]
        self.histogram = blank[:N_BINS]
        self.echoes, self.powers = blank[:d], blank[:d]

    def arrays(self) -> "list[Floats]":
        modes = [self.counts, self.means, self.squares]
        return modes + [self.floors, self.histogram, self.echoes, self.powers]

    def become(self, other: "ModeSummary") -> None:
        """Copy a summary of the same size."""
        for own, theirs in zip(self.arrays(), other.arrays()):
            copy(own, 0, theirs, 0, len(theirs))

    def n_modes(self) -> int:
        return sum([count > 0 for count in self.counts])

    def is_sound(self) -> bool:
        """Whether numbers that come from a file can be learned from."""
        counts = list(self.counts[: self.n_modes()])
        sums = (self.counts, self.squares, self.floors, self.histogram)
        return min(counts + [1.0]) >= 1 and min(map(min, sums)) >= 0

    def measure_steps(self, j: int, in_turn: "list[float]", in_order: "list[float]") -> None:
        """A column that counts, or returns to a few values, may well move by one step more.

        The lists hold a block's values in column j, as they came and sorted.
        """
        n_changes = sum([in_turn[k] != in_turn[k - 1] for k in range(1, len(in_turn))])
        values = distinct(in_order)
        whole = all(value == int(value) for value in values)
        if len(values) > 1 and (whole or 2 * len(values) <= n_changes):
            step = min(gaps_of(values))
            floor = (min(step, 2.0) if whole else step) / STEPS_PER_DEVIATION
            self.floors[j] = min(floor, self.floors[j] or floor)

    def merge(self, mode: int, j: int, before: float, values: "list[float]") -> None:
        """Join these values to the `before` that a mode has in column j, by Chan's rule."""
        share, at = len(values) / (before + len(values)), mode * self.d + j
        mean, squares = moments_of(values)
        shift = mean - self.means[at]
        self.means[at] += share * shift
        self.squares[at] += squares + before * share * shift * shift

    def deviations(self, mode: int) -> "list[float]":
        count, places = self.counts[mode], enumerate(self.floors, mode * self.d)
        return [
            deviation_of(self.means[at], self.squares[at], count, floor) for at, floor in places
        ]

    def scores(self, mode: int, row: "Values", deviations: "Values") -> "list[float]":
        """How many of the mode's deviations each value lies from it."""
        means, at = self.means, mode * self.d
        return [abs(row[j] - means[at + j]) / deviations[j] for j in range(self.d)]

    def levels(self, rate: float) -> "tuple[float, float]":
        """The level that a share `rate` of new normal rows should pass, and a safe one."""
        return alarm_level(self.histogram, rate, self.d), safe_level(rate, self.d)

    def draw(self, mode: int, levels: "tuple[float, float]", boxes: "ModesModel") -> None:
        """Add the mode's box, unless it is an accident."""
        if not self._is_accident(mode):
            (level, safe), at = levels, boxes.n_modes * self.d
            for j, deviation in enumerate(self.deviations(mode)):
                boxes.centres[at + j] = self.means[mode * self.d + j]
                boxes.radii[at + j] = self._limit(mode, j, level, safe) * deviation
            boxes.n_modes += 1

    def _is_accident(self, mode: int) -> bool:
        """Whether it is rare, and in some column far more scattered than every common mode.

        Knocks make such a mode, whose box would hide every lesser fault. It still gathers rows,
        which keeps them out of the others, and it gets a box if it ever becomes common.
        """
        total = sum(self.counts)
        fewest = min(RARE * total, max(self.counts))
        common = [other for other, count in enumerate(self.counts) if count >= fewest]
        if mode in common:
            return False
        own = self.deviations(mode)
        reaches = any(max(self.scores(mode, self.centre(other), own)) < STRAY for other in common)
        usual = zip(*[self.deviations(other) for other in common])
        is_scattered = any(s > SCATTERED * max(others) for s, others in zip(own, usual))
        return is_scattered and (reaches or self.counts[mode] < VERY_RARE * total)

    def _limit(self, mode: int, j: int, level: float, safe: float) -> float:
        """The deviations by which a new row's column j is as rare as a normal deviate of `level`.

        Rows that echo each other, as overlapping windows do, tell less than their number. Nor is
        one truly held out while its neighbours stay in, so the level moves towards a `safe` one.
        """
        count = self.counts[mode]
        rho = self.echoes[j] / self.powers[j] if self.powers[j] > 0 else 0.0
        rho = min(max(rho, 0.0), MOST_CORRELATION)
        level += ECHO_PULL * rho * max(safe - level, 0.0)
        for_mean = max(count * (1 - rho) / (1 + rho), 2.0)
        freedom = _freedom(mode, (count - 1) * (1 - rho * rho) / (1 + rho * rho))
        widening = sqrt((for_mean + 1) / (for_mean - 1) * max(count - 1, 1) / count)
        return max(students_t(level, freedom) * widening, 1.0)

    def centre(self, mode: int) -> "Values":
        return self.means[mode * self.d : (mode + 1) * self.d]


class HoldOut:
    """Records how far each of a mode's rows lies from the rest of it, which is at least two."""

    def __init__(self, summary: ModeSummary, mode: int) -> None:
        self.summary, self.mode = summary, mode
        self.deviations = packed("f", summary.deviations(mode))
        columns = zip(summary.centre(mode), summary.floors)
        self.least_variances = packed("f", [least_deviation(*own) ** 2 for own in columns])
        self.before: list[float] = []  # the last row's scores

    def record(self, row: "Values") -> None:
        """The rows must come in their order."""
        summary, count = self.summary, self.summary.counts[self.mode]
        means, squares, at = summary.means, summary.squares, self.mode * summary.d
        ratio, freedom, least = count / (count - 1), count - 2, self.least_variances
        largest, scores = 0.0, []
        for j, value in enumerate(row):
            shift = value - means[at + j]
            variance = (squares[at + j] - ratio * shift * shift) / freedom
            square = shift * shift / (variance if variance > least[j] else least[j])
            if square > largest:
                largest = square
            scores.append(shift / self.deviations[j])
        record(summary.histogram, sqrt(largest * ratio), _freedom(self.mode, freedom))
        for j, b in enumerate(self.before):
            a = scores[j]
            summary.echoes[j] += a * b
            summary.powers[j] += (a * a + b * b) / 2
        self.before = scores


def _freedom(mode: int, freedom: float) -> float:
    return max(freedom, LEAST_FREEDOM if mode else 1.0)
