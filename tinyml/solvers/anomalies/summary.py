"""All that is kept of normal rows: each mode's moments, and how far the rows lay from them."""

from math import log, sqrt

from tinyml.core.buffers import copy, zeros
from tinyml.solvers.anomalies.alarm_level import N_BINS, alarm_level, record, safe_level, students_t
from tinyml.solvers.anomalies.grouping import (
    SMALLEST_MODE,
    STRAY,
    core_of,
    deviation_of,
    groups_of,
    moments_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Values
    from tinyml.matrix import Matrix

DISTINCT = 3.0  # a new mode lies this many of its own deviations from each other, in some column
MOST_STRAYS = 2 * SMALLEST_MODE  # more than this in one block are no accident
LEAST_FREEDOM = 10.0  # of any mode but the first, so that a small one does not swallow the others
RARE, VERY_RARE = 0.05, 0.02  # shares of all rows: for a mode that reaches another, and for any
SCATTERED = 3.0  # times the deviation of the common modes; see `_is_accident`
STEPS_PER_DEVIATION = 2.0  # see `_measure_steps`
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

    def __init__(self, d: int, max_modes: int) -> None:
        self.d = d
        self.counts = zeros("f", max_modes)
        self.means, self.squares = zeros("f", max_modes * d), zeros("f", max_modes * d)
        self.floors = zeros("f", d)
        self.histogram = zeros("f", N_BINS)
        self.echoes, self.powers = zeros("f", d), zeros("f", d)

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

    def absorb(self, X: "Matrix", n: int) -> "list[int]":
        """Take in the first n rows. Returns the strays, which belong to no mode and are left out.

        A group that is large and distinct enough starts a mode, with its core. All other rows go
        one by one to the likeliest mode that is near enough.
        """
        self._measure_steps(X, n)
        members: list[list[int]] = [[] for _ in self.counts]
        loose: list[int] = []
        for group in groups_of(X, n, self.floors):
            mode, (core, rest) = self.n_modes(), core_of(X, group, self.floors)
            if mode == 0 or (mode < len(members) and self._is_new(X, core)):
                self._merge(mode, X, core)
                members[mode] += core
                loose += rest
            else:
                loose += group
        joining: list[list[int]] = [[] for _ in self.counts]
        strays: list[int] = []
        for i in loose:
            mode, is_near = self._home_of(X._row(i))
            (joining[mode] if is_near else strays).append(i)
        if len(strays) > MOST_STRAYS:
            spare = self.n_modes()
            for i in strays:
                joining[spare if spare < len(members) else self._home_of(X._row(i))[0]].append(i)
            strays = []
        for mode, rows in enumerate(joining):
            if rows:
                self._merge(mode, X, rows)
            self._hold_out(mode, X, set(members[mode] + rows), n)
        return sorted(strays)

    def boxes(self, rate: float, centres: "Floats", radii: "Floats") -> int:
        """Write each normal mode's box, and return their number.

        A share `rate` of new normal rows should fall outside them all.
        """
        level, safe = alarm_level(self.histogram, rate, self.d), safe_level(rate, self.d)
        normal = [mode for mode in range(self.n_modes()) if not self._is_accident(mode)]
        for box, mode in enumerate(normal):
            for j, deviation in enumerate(self._deviations(mode)):
                centres[box * self.d + j] = self.means[mode * self.d + j]
                radii[box * self.d + j] = self._limit(mode, j, level, safe) * deviation
        return len(normal)

    def _is_accident(self, mode: int) -> bool:
        """Whether it is rare, and in some column far more scattered than every common mode.

        Knocks make such a mode, whose box would hide every lesser fault. It still gathers rows,
        which keeps them out of the others, and it gets a box if it ever becomes common.
        """
        total, own = sum(self.counts), self._deviations(mode)
        fewest = min(RARE * total, max(self.counts))
        common = [other for other, count in enumerate(self.counts) if count >= fewest]
        if mode in common:
            return False
        reaches = any(max(self._scores(mode, self._centre(other))) < STRAY for other in common)
        usual = zip(*[self._deviations(other) for other in common])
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
        freedom = self._freedom(mode, (count - 1) * (1 - rho * rho) / (1 + rho * rho))
        widening = sqrt((for_mean + 1) / (for_mean - 1) * max(count - 1, 1) / count)
        return max(students_t(level, freedom) * widening, 1.0)

    def _freedom(self, mode: int, freedom: float) -> float:
        return max(freedom, LEAST_FREEDOM if mode else 1.0)

    def _centre(self, mode: int) -> "Values":
        return self.means[mode * self.d : (mode + 1) * self.d]

    def _deviations(self, mode: int) -> "list[float]":
        count, places = self.counts[mode], enumerate(self.floors, mode * self.d)
        return [
            deviation_of(self.means[at], self.squares[at], count, floor) for at, floor in places
        ]

    def _measure_steps(self, X: "Matrix", n: int) -> None:
        """A column that counts, or returns to a few values, may well move by one step more."""
        for j in range(self.d):
            column = [X.data[i * self.d + j] for i in range(n)]
            n_changes = sum([a != b for a, b in zip(column, column[1:])])
            values = sorted(set(column))
            whole = all(value == int(value) for value in values)
            if len(values) > 1 and (whole or 2 * len(values) <= n_changes):
                step = min([b - a for a, b in zip(values, values[1:])])
                floor = (min(step, 2.0) if whole else step) / STEPS_PER_DEVIATION
                self.floors[j] = min(floor, self.floors[j] or floor)

    def _is_new(self, X: "Matrix", group: "list[int]") -> bool:
        """Glitches, or rows between two modes, spread so widely that they fail this."""
        if len(group) < SMALLEST_MODE:
            return False
        distances = [0.0] * self.n_modes()
        for j in range(self.d):
            mean, squares = moments_of(X, group, j)
            deviation = deviation_of(mean, squares, len(group), self.floors[j])
            for mode, distance in enumerate(distances):
                shift = self.means[mode * self.d + j] - mean
                distances[mode] = max(distance, abs(shift) / deviation)
        return min(distances) > DISTINCT

    def _home_of(self, row: "Values") -> "tuple[int, bool]":
        """The likeliest mode within STRAY deviations, and True; or else the nearest, and False.

        Nearness alone would give a narrow mode's rows to any wide one beside it.
        """
        near, far = [], []
        for mode in range(self.n_modes()):
            scores, deviations = self._scores(mode, row), self._deviations(mode)
            if max(scores) < STRAY:
                surprise = sum([z * z / 2 + log(s) for z, s in zip(scores, deviations)])
                near.append((surprise, mode))
            else:
                far.append((max(scores), mode))
        return min(near or far)[1], bool(near)

    def _scores(self, mode: int, row: "Values") -> "list[float]":
        """How many deviations each value lies from the mode."""
        columns = zip(row, self._centre(mode), self._deviations(mode))
        return [abs(value - mean) / deviation for value, mean, deviation in columns]

    def _merge(self, mode: int, X: "Matrix", rows: "list[int]") -> None:
        """Chan's rule for joining two sets."""
        before = self.counts[mode]
        share = len(rows) / (before + len(rows))
        for j in range(self.d):
            mean, squares = moments_of(X, rows, j)
            at = mode * self.d + j
            shift = mean - self.means[at]
            self.means[at] += share * shift
            self.squares[at] += squares + before * share * shift * shift
        self.counts[mode] = before + len(rows)

    def _hold_out(self, mode: int, X: "Matrix", rows: "set[int]", n: int) -> None:
        """Record how far each of these rows, which the mode holds, lies from the rest of it."""
        count = self.counts[mode]
        if count < 3 or not rows:
            return
        ratio, deviations = count / (count - 1), self._deviations(mode)
        before: list[float] = []
        for i in range(n):
            if i not in rows:
                continue
            largest, scores = 0.0, []
            for j, value in enumerate(X._row(i)):
                at = mode * self.d + j
                shift = value - self.means[at]
                squares = self.squares[at] - ratio * shift * shift
                rest = deviation_of(self.means[at], squares, count - 1, self.floors[j])
                largest = max(largest, abs(shift) / rest)
                scores.append(shift / deviations[j])
            record(self.histogram, largest * sqrt(ratio), self._freedom(mode, count - 2))
            for j, (a, b) in enumerate(zip(scores, before)):
                self.echoes[j] += a * b
                self.powers[j] += (a * a + b * b) / 2
            before = scores
