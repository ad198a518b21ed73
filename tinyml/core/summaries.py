"""What an Array tells of one line of its values. As in NumPy, one NaN makes a figure NaN."""

from math import sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Label, Values


def mean(values: "Values") -> float:
    return sum(values) / len(values) if values else float("nan")


def variance(values: "Values", ddof: int = 0) -> float:
    centre = mean(values)
    return sum([(value - centre) ** 2 for value in values]) / (len(values) - ddof)


def deviation(values: "Values", ddof: int = 0) -> float:
    square = variance(values, ddof)
    return sqrt(square) if square == square else square


def place_of(extreme: "Callable[[list[Label]], Label]", values: "list[Label]") -> int:
    """That of the first NaN, or else of the first `min` or `max`."""
    for at, value in enumerate(values):
        if value != value:
            return at
    return values.index(extreme(values))


def ascending(values: "list[Label]") -> "list[int]":
    """The places of the values from the least up, with NaN last. Equal ones keep their order."""
    known = sorted([(value, at) for at, value in enumerate(values) if value == value])
    return [at for _, at in known] + [at for at, value in enumerate(values) if value != value]


def running_sums(values: "Values") -> "list[float]":
    sums: list[float] = []
    for value in values:
        sums.append((sums[-1] if sums else 0) + value)
    return sums
