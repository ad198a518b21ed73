"""Parting rows into groups that lie clearly apart, whatever the scale of each column.

A group is cut in two along one axis: a column, or the direction in which it spreads most. With m
and s the mean and deviation of each side along that axis, a cut is clear if

    |m_1 - m_2| > (APART + DOUBT / the smaller side's size) (s_1 + s_2)

Halving a bell curve gives 1.33 in place of the bracket, and halving an even spread 1.73. A side too
small to be a mode is cut off only if all of it lies STRAY deviations from the other. The clearest
cut is made, and each side is tried again.

To that test, several groups in a line can look like one even spread. So if no cut is clear, a
column's widest gap is judged by the values next to it alone: see `_wide_gap`.
"""

from math import sqrt

from tinyml.core.buffers import FLOAT_EPSILON, numbered, zeros
from tinyml.ops.sorting import sort_rows
from tinyml.ops.vectors import add, dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values
    from tinyml.matrix import Matrix

SMALLEST_MODE = 6  # rows
APART, DOUBT = 2.0, 8.0
STRAY = 10.0
TAIL, BULK_DEVIATIONS = 0.1, 2.56  # a bell curve is so wide, without that share at each end
POWER_STEPS = 4
LEAST_DEVIATION = 1e-15


def moments_of(X: "Matrix", members: "list[int]", j: int) -> "tuple[float, float]":
    """The mean of column j over these rows, and the sum of the squared deviations from it."""
    data, d = X.data, X.n_features
    first = data[members[0] * d + j]
    shifts = [data[i * d + j] - first for i in members]
    middle = sum(shifts) / len(shifts)
    return first + middle, sum([(shift - middle) * (shift - middle) for shift in shifts])


def deviation_of(mean: float, squares: float, count: float, least: float) -> float:
    """The sample deviation; but no less than `least`, nor than the mean's own rounding error."""
    deviation = sqrt(max(squares, 0.0) / max(count - 1, 1))
    return max(deviation, least, FLOAT_EPSILON * abs(mean), LEAST_DEVIATION)


def groups_of(X: "Matrix", n: int, floors: "Values") -> "list[list[int]]":
    """The first n rows' numbers in groups, the largest first. `floors` are the least deviations."""
    waiting, groups = [list(range(n))], []
    while waiting:
        members = waiting.pop()
        sides = []
        if len(members) > SMALLEST_MODE:
            sides = _clearest_cut(X, members, floors) or _cut_at_gap(X, members, floors)
        waiting += sides
        if not sides:
            groups.append(members)
    groups.sort(key=lambda members: (-len(members), members[0]))
    return groups


def core_of(X: "Matrix", members: "list[int]", floors: "Values") -> "tuple[list[int], list[int]]":
    """A group's usual rows; and the rest, which lie STRAY deviations beyond a column's bulk.

    Knocks of many sizes leave no clear cut. The deviation is judged by the bulk, which they spare.
    """
    data, d, end = X.data, X.n_features, int(TAIL * len(members))
    core = members
    for j in range(d):
        values = sorted([data[i * d + j] for i in members])
        low, high = values[end], values[-1 - end]
        if low < high:
            reach = STRAY * max((high - low) / BULK_DEVIATIONS, floors[j])
            core = [i for i in core if low - reach <= data[i * d + j] <= high + reach] or core
    return core, sorted(set(members) - set(core))


def _clearest_cut(X: "Matrix", members: "list[int]", floors: "Values") -> "list[list[int]]":
    """The two sides, each in the order of the rows; or none, if no cut is clear."""
    n, d = len(members), X.n_features
    means, deviations = zeros("f", d), zeros("f", d)
    for j in range(d):
        mean, squares = moments_of(X, members, j)
        means[j], deviations[j] = mean, deviation_of(mean, squares, n, floors[j])

    def standardised(i: int) -> "list[float]":
        return [(x - m) / s for x, m, s in zip(X._row(i), means, deviations)]

    direction = zeros("f", d)  # it starts at the farthest row, and turns by power iteration
    lengths = [sum([z * z for z in standardised(i)]) for i in members]
    add(direction, 0, 1.0, standardised(members[lengths.index(max(lengths))]))
    for _ in range(POWER_STEPS):
        turned = zeros("f", d)
        for row in map(standardised, members):
            add(turned, 0, dot(direction, 0, row), row)
        length = sqrt(dot(turned, 0, turned)) or 1.0
        for j in range(d):
            direction[j] = turned[j] / length

    best, sides = 1.0, []
    values, order = zeros("f", n), numbered(n)
    shares = [deviation_of(m, 0.0, n, floor) / s for m, s, floor in zip(means, deviations, floors)]
    for axis in range(d + 1):
        for k, i in enumerate(members):
            if axis < d:
                values[k] = (X.data[i * d + axis] - means[axis]) / deviations[axis]
            else:
                values[k] = dot(direction, 0, standardised(i))
        floor = shares[axis] if axis < d else max([abs(a * b) for a, b in zip(direction, shares)])
        sort_rows(order, 0, n, values, 0, 1)
        in_steps = axis == d or floors[axis] > 0
        line = [values[k] for k in order]
        clarity, size = _clearest_place(line, max(floor, FLOAT_EPSILON), in_steps)
        if clarity > best:
            best, low = clarity, set(order[:size])
            sides = [
                [i for k, i in enumerate(members) if k in low],
                [i for k, i in enumerate(members) if k not in low],
            ]
    return sides


def _clearest_place(values: "list[float]", floor: float, in_steps: bool) -> "tuple[float, int]":
    """How clear the best cut of sorted values is, where over 1 is clear; and how many lie below.

    Unless the values move in steps, equal ones count once: they are one peak, in several windows.
    """
    n, best, place = len(values), 0.0, 0
    low_means, low_deviations = _running_moments(values, floor)
    high_means, high_deviations = _running_moments(values[::-1], floor)
    places = [k for k in range(1, n) if values[k] > values[k - 1]]
    for rank, below in enumerate(places):
        above = n - below
        n_low, n_high = (below, above) if in_steps else (rank + 1, len(places) - rank)
        low, high = low_means[below], high_means[above]
        if min(n_low, n_high) >= SMALLEST_MODE:
            needed = APART + DOUBT / min(n_low, n_high)
            clarity = (high - low) / (needed * (low_deviations[below] + high_deviations[above]))
        elif n_low >= SMALLEST_MODE:
            clarity = (values[below] - low) / (STRAY * low_deviations[below])
        elif n_high >= SMALLEST_MODE:
            clarity = (high - values[below - 1]) / (STRAY * high_deviations[above])
        else:
            continue
        if clarity > best:
            best, place = clarity, below
    return best, place


def _cut_at_gap(X: "Matrix", members: "list[int]", floors: "Values") -> "list[list[int]]":
    """The two sides of the first column that has a wide gap; or none."""
    data, d = X.data, X.n_features
    for j in range(d):
        edge = _wide_gap(sorted({data[i * d + j] for i in members}), floors[j])
        if edge is not None:
            return [
                [i for i in members if data[i * d + j] <= edge],
                [i for i in members if data[i * d + j] > edge],
            ]
    return []


def _wide_gap(values: "list[float]", floor: float) -> "float | None":
    """The value below the widest gap among sorted, distinct values, if that gap parts two modes.

    On each side, a run of values reaches to the next gap that is at least 1 / STRAY as wide. Each
    run must be long enough for a mode, and the widest gap must be STRAY of its deviations.
    """
    if len(values) < 2 * SMALLEST_MODE:
        return None
    gaps = [high - low for low, high in zip(values, values[1:])]
    widest = max(gaps)
    place = gaps.index(widest) + 1
    ends = [0] + [k for k, gap in enumerate(gaps, 1) if gap >= widest / STRAY] + [len(values)]
    at = ends.index(place)
    for run in (values[ends[at - 1] : place], values[place : ends[at + 1]]):
        _, deviations = _running_moments(run, floor)
        if len(run) < SMALLEST_MODE or widest < STRAY * deviations[-1]:
            return None
    return values[place - 1]


def _running_moments(values: "list[float]", floor: float) -> "tuple[Values, Values]":
    """Entry k of each is the mean, or the deviation, of the first k values (Welford)."""
    means, deviations = zeros("f", len(values) + 1), zeros("f", len(values) + 1)
    mean = squares = 0.0
    for k, value in enumerate(values, 1):
        shift = value - mean
        mean += shift / k
        squares += shift * shift * (k - 1) / k
        means[k], deviations[k] = mean, max(sqrt(squares / max(k - 1, 1)), floor)
    return means, deviations
