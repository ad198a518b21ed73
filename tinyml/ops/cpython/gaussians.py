"""CPython's short cut to the scores of models/gaussians.py, which subtracts two sums of squares."""

from math import hypot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values

FAR = 100.0  # deviations from every class, past which that difference would lose digits


def scores(row: "Values", means: "Values", deviations: "Values", biases: "Values") -> list[float]:
    """One for each bias; or none, for a far row."""
    d, k = len(row), len(biases)
    flat = [abs(x - mean) / width for x, mean, width in zip(tuple(row) * k, means, deviations)]
    gaps = [flat[at : at + d] for at in range(0, k * d, d)]
    least = gaps[0]
    for own in gaps[1:]:
        least = [a if a < b else b for a, b in zip(least, own)]
    shared = hypot(*least)
    if not shared < FAR:
        return []
    return [bias - 0.5 * (hypot(*own) ** 2 - shared**2) for bias, own in zip(biases, gaps)]
