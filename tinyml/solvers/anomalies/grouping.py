"""Parting rows into groups that lie clearly apart, whatever the scale of each column.

A group is cut in two along one axis: a column, or the direction in which it spreads most. The first
cut that is PLAIN, or at a column's wide gap, is made; or else the clearest, if it is clear. cuts.py
has those tests. Then each side is tried again, starting with the column that has just served.
"""

from math import sqrt

from tinyml.core.buffers import FLOAT_EPSILON, packed
from tinyml.ops.vectors import add, dot
from tinyml.solvers.anomalies.cuts import SMALLEST_MODE, STRAY, clearest_cut, wide_gap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Values
    from tinyml.matrix import Matrix
    from tinyml.solvers.anomalies.agenda import Agenda

PLAIN = 2.0  # a clarity
TAIL, BULK_DEVIATIONS = 0.1, 2.56  # a bell curve is so wide, without that share at each end
POWER_STEPS = 4
LEAST_DEVIATION = 1e-15

# Efforts: for each value of an axis, of a row, and of a side; and for a step of any size.
AXIS_EFFORT, ROW_EFFORT, SIDE_EFFORT, STEP_EFFORT = 38, 9, 4, 60


def column_of(X: "Matrix", rows: "Sequence[int]", j: int) -> "list[float]":
    data, d = X.data, X.n_features
    return [data[i * d + j] for i in rows]


def moments_of(values: "list[float]") -> "tuple[float, float]":
    """Their mean, and the sum of the squared deviations from it."""
    first = values[0]
    shifts = [value - first for value in values]
    middle = sum(shifts) / len(shifts)
    return first + middle, sum([(shift - middle) * (shift - middle) for shift in shifts])


def least_deviation(mean: float, floor: float) -> float:
    """No deviation is taken to be less than its column's floor, or its mean's rounding error."""
    return max(floor, FLOAT_EPSILON * abs(mean), LEAST_DEVIATION)


def deviation_of(mean: float, squares: float, count: float, floor: float) -> float:
    """The sample deviation, unless that is too small to be believed."""
    return max(sqrt(max(squares, 0.0) / max(count - 1, 1)), least_deviation(mean, floor))


class Group:
    """Rows of X. Its `core` lacks those that lie STRAY deviations beyond a column's bulk.

    Knocks of many sizes leave no clear cut. The deviation is judged by the bulk, which they spare.
    """

    def __init__(self, members: "list[int]") -> None:
        self.members = self.core = members


class Grouping:
    """Once the agenda is done, `groups` has those of all the rows that `part` was given."""

    def __init__(self, agenda: "Agenda", X: "Matrix", floors: "Values") -> None:
        self.agenda, self.X, self.floors = agenda, X, floors
        self.groups: list[Group] = []

    def part(self, rows: "list[int]", first_column: int = 0) -> None:
        if len(rows) > SMALLEST_MODE:
            self.agenda.once(lambda: _CutSearch(self, rows, first_column).plan(), STEP_EFFORT)
        elif rows:
            self.groups.append(Group(rows))


class _CutSearch:
    """The search for one group's cut, which is at `edge` along `axis`. Axis d is the direction."""

    def __init__(self, whole: Grouping, rows: "list[int]", first_column: int) -> None:
        self.whole, self.agenda, self.X, self.floors = whole, whole.agenda, whole.X, whole.floors
        self.group, d = Group(rows), whole.X.n_features
        self.columns = [(first_column + k) % d for k in range(d)]  # emptied once the cut is sure
        self.clarity, self.axis, self.edge = 1.0, -1, 0.0
        self.means, self.deviations = packed("f", [0] * d), packed("f", [0] * d)
        self.direction: list[float] = []
        self.turned: list[float] = []
        self.farthest = -1.0  # the greatest squared length of a standardised row
        self.projections = packed("f", ())  # a list would leave floats all over a board's heap

    def plan(self) -> None:
        n = len(self.group.members)
        self.agenda.each(self._try_column, self.columns, STEP_EFFORT + AXIS_EFFORT * n)
        self.agenda.once(self._plan_direction, STEP_EFFORT)
        self.agenda.once(self._cut, STEP_EFFORT + SIDE_EFFORT * n)

    def _try_column(self, j: int) -> None:
        line, floor = sorted(column_of(self.X, self.group.members, j)), self.floors[j]
        mean, squares = moments_of(line)
        deviation = deviation_of(mean, squares, len(line), floor)
        self.means[j], self.deviations[j] = mean, deviation
        self._try_axis(j, line, max(least_deviation(mean, floor), FLOAT_EPSILON * deviation))
        if self.clarity <= PLAIN:
            edge = wide_gap(line, floor)
            if edge is None:
                self._trim_core(j, line)
                return
            self.axis, self.edge = j, edge
        self.columns.clear()

    def _try_axis(self, axis: int, line: "list[float]", floor: float) -> None:
        in_steps = axis == self.X.n_features or self.floors[axis] > 0
        clarity, edge = clearest_cut(line, floor, in_steps)
        if clarity > self.clarity:
            self.clarity, self.axis, self.edge = clarity, axis, edge

    def _trim_core(self, j: int, line: "list[float]") -> None:
        end, core = int(TAIL * len(line)), self.group.core
        low, high = line[end], line[-1 - end]
        reach = STRAY * max((high - low) / BULK_DEVIATIONS, self.floors[j])
        if low < high and (line[0] < low - reach or line[-1] > high + reach):
            cells = zip(core, column_of(self.X, core, j))
            self.group.core = [i for i, x in cells if low - reach <= x <= high + reach] or core

    def _plan_direction(self) -> None:
        """The direction starts at the farthest row, and turns by power iteration."""
        if not self.columns:
            return
        agenda, members, effort = self.agenda, self.group.members, ROW_EFFORT * self.X.n_features
        agenda.each(self._start_at, members, effort)
        for _ in range(POWER_STEPS):
            agenda.once(self._turn, effort)
            agenda.each(self._pull, members, effort)
        agenda.once(self._turn, effort)
        agenda.each(self._project, members, effort)
        agenda.once(self._try_direction, STEP_EFFORT + effort + AXIS_EFFORT * len(members))

    def _standardised(self, i: int) -> "list[float]":
        data, means, deviations = self.X.data, self.means, self.deviations
        at = i * len(means)
        return [(data[at + j] - means[j]) / deviations[j] for j in range(len(means))]

    def _start_at(self, i: int) -> None:
        row = self._standardised(i)
        square = dot(row, 0, row)
        if square > self.farthest:
            self.farthest, self.turned = square, row

    def _turn(self) -> None:
        length = sqrt(dot(self.turned, 0, self.turned)) or 1.0
        self.direction = [value / length for value in self.turned]
        self.turned = [0.0] * len(self.turned)

    def _pull(self, i: int) -> None:
        row = self._standardised(i)
        add(self.turned, 0, dot(self.direction, 0, row), row)

    def _project(self, i: int) -> None:
        self.projections.append(dot(self.direction, 0, self._standardised(i)))

    def _try_direction(self) -> None:
        columns = zip(self.direction, self.means, self.deviations, self.floors)
        shares = [abs(part) * least_deviation(m, floor) / s for part, m, s, floor in columns]
        self._try_axis(self.X.n_features, sorted(self.projections), max(shares + [FLOAT_EPSILON]))

    def _cut(self) -> None:
        X, members = self.X, self.group.members
        if self.axis < 0:
            self.whole.groups.append(self.group)
            return
        values = self.projections if self.axis == X.n_features else column_of(X, members, self.axis)
        low = [i for i, value in zip(members, values) if value <= self.edge]
        high = [i for i, value in zip(members, values) if value > self.edge]
        for side in (low, high):
            self.whole.part(side, self.axis)
