"""Where to cut sorted values in two, if anywhere.

With m and s the mean and deviation of each side, a cut is clear if

    |m_1 - m_2| > (APART + DOUBT / the smaller side's size) (s_1 + s_2)

Halving a bell curve gives 1.33 in place of the bracket, and halving an even spread 1.73. A side too
small to be a mode is cut off only if all of it lies STRAY deviations from the other. A cut's
clarity is how many times over it meets its test.

To that test, several groups in a line can look like one even spread. So the widest gap can also be
judged by the values next to it alone: see `wide_gap`.
"""

from math import sqrt

from tinyml.core.buffers import packed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values

SMALLEST_MODE = 6  # rows
APART, DOUBT = 2.0, 8.0
STRAY = 10.0


def clearest_cut(values: "list[float]", floor: float, in_steps: bool) -> "tuple[float, float]":
    """The best cut's clarity, where over 1 is clear; and the value below it.

    Unless the values move in steps, equal ones count once: they are one peak, in several windows.
    """
    n, best, edge = len(values), 0.0, values[0]
    low_means, low_deviations = _running_moments(values, floor)
    high_means, high_deviations = _running_moments(values[::-1], floor)
    places = [k for k in range(1, n) if values[k] > values[k - 1]]
    for rank, below in enumerate(places):
        low, high = below - 1, n - 1 - below  # the entries for the two sides
        n_low, n_high = (below, n - below) if in_steps else (rank + 1, len(places) - rank)
        fewest = n_low if n_low < n_high else n_high
        if fewest >= SMALLEST_MODE:
            spread = low_deviations[low] + high_deviations[high]
            clarity = (high_means[high] - low_means[low]) / ((APART + DOUBT / fewest) * spread)
        elif n_low >= SMALLEST_MODE:
            clarity = (values[below] - low_means[low]) / (STRAY * low_deviations[low])
        elif n_high >= SMALLEST_MODE:
            clarity = (high_means[high] - values[below - 1]) / (STRAY * high_deviations[high])
        else:
            continue
        if clarity > best:
            best, edge = clarity, values[below - 1]
    return best, edge


def wide_gap(values: "list[float]", floor: float) -> "float | None":
    """The value below the widest gap, if that gap parts two modes. Equal values count once.

    On each side, a run of values reaches to the next gap that is at least 1 / STRAY as wide. Each
    run must be long enough for a mode, and the widest gap must be STRAY of its deviations.
    """
    values = distinct(values)
    if len(values) < 2 * SMALLEST_MODE:
        return None
    gaps = gaps_of(values)
    widest = max(gaps)
    place, wide = gaps.index(widest) + 1, widest / STRAY
    ends = [0] + [k for k, gap in enumerate(gaps, 1) if gap >= wide] + [len(values)]
    at = ends.index(place)
    for run in (values[ends[at - 1] : place], values[place : ends[at + 1]]):
        if len(run) < SMALLEST_MODE or widest < STRAY * _running_moments(run, floor)[1][-1]:
            return None
    return values[place - 1]


def distinct(values: "list[float]") -> "list[float]":
    """Sorted values, each once. In a board's `set`, floats near each other share one slot."""
    return values[:1] + [values[k] for k in range(1, len(values)) if values[k] > values[k - 1]]


def gaps_of(values: "list[float]") -> "list[float]":
    return [values[k] - values[k - 1] for k in range(1, len(values))]


def _running_moments(values: "list[float]", floor: float) -> "tuple[Values, Values]":
    """Entry k of each is the mean, or the deviation, of values 0 to k (Welford)."""
    means = packed("f", values)
    deviations = means[:]
    mean = squares = 0.0
    for k, value in enumerate(values):
        shift = value - mean
        means[k] = mean = mean + shift / (k + 1)
        squares += shift * (value - mean)
        deviation = sqrt(squares / k) if squares > 0 else floor
        deviations[k] = deviation if deviation > floor else floor
    return means, deviations
