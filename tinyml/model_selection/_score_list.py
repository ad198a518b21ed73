"""The list in which a cross-validation gives its scores, since scripts ask that for its mean."""

from math import isnan, sqrt

from tinyml.core.delay import import_module
from tinyml.core.platform import IN_MONTY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import SupportsIndex

    from tinyml.core.hints import Values

    Base = list[float]
else:
    Base = object if IN_MONTY else list  # Monty cannot subclass a list, and so never makes one


def mean(values: "Values") -> float:
    return sum(values) / len(values)


def deviation(values: "Values", ddof: int = 0) -> float:
    centre = mean(values)
    variance = sum([(value - centre) ** 2 for value in values]) / (len(values) - ddof)
    return variance if isnan(variance) else sqrt(variance)


class ScoreList(Base):
    """A list with a few methods of an array. As there, one NaN makes each of its figures NaN.

    `numpy.mean(scores)` calls `scores.mean(out=None, ...)`, and so on. Such a call is handed back,
    so that NumPy answers just as it does for a plain list.
    """

    def mean(self, **options: object) -> float:
        """The mean."""
        return self._by_numpy("mean", options) if options else mean(self)

    def std(self, ddof: int = 0, **options: object) -> float:
        """The standard deviation, whose sum of squares is divided by n - ddof."""
        return self._by_numpy("std", dict(options, ddof=ddof)) if options else deviation(self, ddof)

    def min(self, **options: object) -> float:
        """The lowest."""
        return self._by_numpy("min", options) if options else min(self._nans() or self)

    def max(self, **options: object) -> float:
        """The highest."""
        return self._by_numpy("max", options) if options else max(self._nans() or self)

    def tolist(self) -> "list[float]":
        """A plain list."""
        return list(self)

    def __neg__(self) -> "ScoreList":
        return ScoreList([-score for score in self])

    def __mul__(self, factor: "float | SupportsIndex") -> "ScoreList":
        """A count repeats it, as it does any list. Another factor scales it, as in -1 * scores."""
        if isinstance(factor, int) and factor >= 0:
            return ScoreList(list(self) * factor)
        return ScoreList([float(factor) * score for score in self])

    def __rmul__(self, factor: "float | SupportsIndex") -> "ScoreList":
        return self * factor

    def __radd__(self, other: "list[float]") -> "list[float]":
        """MicroPython needs this to add it to a list."""
        return other + list(self)

    def __reduce__(self) -> "tuple[object, ...]":
        """It is pickled as a plain list, which opens without tinyml."""
        return list, (list(self),)

    def _nans(self) -> "list[float]":
        return [score for score in self if isnan(score)]

    def _by_numpy(self, name: str, options: "dict[str, object]") -> float:
        figure: float = getattr(import_module("numpy"), name)(list(self), **options)
        return figure


def score_list(values: "list[float]") -> ScoreList:
    """In Monty, the plain list."""
    if not TYPE_CHECKING and IN_MONTY:
        return values
    return ScoreList(values)
