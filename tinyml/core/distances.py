"""Distances between two rows x and z. A metric is one of the numbers below."""

from math import sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values

EUCLIDEAN, MANHATTAN, CHEBYSHEV, HAMMING, MINKOWSKI, COSINE = 0, 1, 2, 3, 4, 5


def distance(metric: int, p: float, x: "Values", data: "Values", k: int) -> float:
    """From x to the row z that starts at data[k]. Only MINKOWSKI reads p."""
    total = 0.0
    if metric == EUCLIDEAN:
        for value in x:
            value -= data[k]  # subtract first: expanding the square cancels
            total += value * value
            k += 1
        return sqrt(total)
    if metric == COSINE:
        xx = zz = 0.0
        for value in x:
            total += value * data[k]
            xx += value * value
            zz += data[k] * data[k]
            k += 1
        lengths = sqrt(xx) * sqrt(zz)
        return max(0.0, 1.0 - total / lengths) if lengths else 1.0
    gaps = [abs(value - data[k + j]) for j, value in enumerate(x)]
    if metric == MANHATTAN:
        return sum(gaps)
    if metric == HAMMING:
        return (len(gaps) - gaps.count(0)) / len(gaps)
    largest = max(gaps)
    if metric == CHEBYSHEV or not largest:
        return largest
    for gap in gaps:  # relative to the largest, so that no power overflows
        total += (gap / largest) ** p
    length: float = largest * total ** (1.0 / p)
    return length
