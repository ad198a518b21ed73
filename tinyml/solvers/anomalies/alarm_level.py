"""How many deviations from its mode a normal row may lie, for a given rate of false alarms.

Each row is judged against its mode as that would be without it. Its largest deviation is then
Student's t, which depends on the mode's size. So it is turned into the normal deviate u that is as
rare, by Wallace's formula for v degrees of freedom:

    u^2 = (v - 1/2) ln(1 + t^2 / v)

A histogram keeps every row's u. A hundred rows cannot show a level that one in a thousand passes,
so the tail is extended: beyond the highest few, u^2 / 2 is taken to fall off exponentially, as it
does for normal features. The mean excess is measured, so heavier tails get a higher level.
"""

from math import exp, log, sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Values

N_BINS, BIN_WIDTH = 100, 0.1  # of the histogram of u
TAIL_ROWS = 20.0  # the fewest that make up the tail, if that is at most half of all
FEWEST_ROWS = 10.0  # with fewer, the features are taken to be normal
NORMAL_EXCESS, PRIOR_ROWS = 0.9, 10.0  # the mean excess starts as if from so many normal rows
SEEN, BEND = 2.5, 0.4  # see `alarm_level`
LARGEST_T = 1e6


def record(histogram: "Floats", t: float, freedom: float) -> None:
    """Count a row whose largest deviation is t."""
    t = min(t, LARGEST_T)
    u = sqrt((freedom - 0.5) * log(1.0 + t * t / freedom))
    histogram[min(int(u / BIN_WIDTH), N_BINS - 1)] += 1


def students_t(u: float, freedom: float) -> float:
    """Wallace's formula, the other way."""
    return sqrt(freedom * (exp(min(u * u / (freedom - 0.5), 2.0 * log(LARGEST_T))) - 1.0))


def safe_level(rate: float, d: int) -> float:
    """A u that d normal features pass less often than this, since P(|u| > a) < exp(-a^2 / 2)."""
    return sqrt(2.0 * log(d / rate))


def alarm_level(histogram: "Values", rate: float, d: int) -> float:
    """The u that a new normal row of d features passes with this probability."""
    n = sum(histogram)
    if n < FEWEST_ROWS:
        return safe_level(rate, d)
    tail = max(min(TAIL_ROWS, n / 2), min(2.0 * rate * n, 0.75 * n))
    left, total, start = tail, 0.0, 0.0
    for k in range(N_BINS - 1, -1, -1):  # a bin's rows are taken to be spread evenly over it
        if histogram[k] > 0 and left > 0:
            taken, top = min(histogram[k], left), (k + 1) * BIN_WIDTH
            start = top - BIN_WIDTH * taken / histogram[k]
            total += taken * (0.5 * (top + start)) ** 2 / 2
            left -= taken
    start = start * start / 2
    excess = (total - tail * start + PRIOR_ROWS * NORMAL_EXCESS) / (tail + PRIOR_ROWS)
    # An excess that was measured on k rows is passed c times over with chance (1 + c / k)^-k.
    odds = tail / ((n + 1) * rate)
    times = tail * (odds ** (1.0 / tail) - 1.0) if tail < 100 else log(odds)
    times = max(times, 0.0)
    # A tail that is heavy where it can be seen grows heavier still beyond.
    bend = 1.0 + BEND * max(excess - NORMAL_EXCESS, 0.0) * max(times - SEEN, 0.0)
    return sqrt(2.0 * (start + times * excess * bend))
