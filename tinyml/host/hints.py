"""Names for the types that pass between the desktop side and the learners."""

from collections.abc import Callable, Iterator
from typing import Any, Protocol, TypeAlias

from tinyml._estimators import Estimator
from tinyml.models import Predictor

Label: TypeAlias = Any  # a class, a regression target, or None for "unknown"
Progress: TypeAlias = Callable[[int], object] | None
Fitted: TypeAlias = Estimator | Predictor


class Rows(Protocol):
    """Something sized that yields rows or labels, which are not yet checked."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Any]: ...
