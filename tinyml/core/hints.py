"""Names for annotations. A board never imports this file."""

from collections.abc import Callable, Iterator, MutableSequence, Sequence
from typing import Any, Literal, Protocol, TypeAlias, TypeVar

T = TypeVar("T")


class Table(Protocol):
    """An X as users pass it: something sized that yields rows, which are not yet checked."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[object]: ...


Column: TypeAlias = Table  # a y: a label or a target for each row
Label: TypeAlias = Any  # an integer or a string, whichever the user's y held
Cell: TypeAlias = str | float | None  # of a table, once checked. None is a gap.

IntCode: TypeAlias = Literal["b", "B", "h", "H", "i"]
FloatCode: TypeAlias = Literal["f", "d"]
Floats: TypeAlias = MutableSequence[float]  # an array, or a list where arrays are missing
Ints: TypeAlias = MutableSequence[int]
Values: TypeAlias = Sequence[float]  # numbers that are only read
Row: TypeAlias = tuple[float, ...]  # a row that has passed its checks
Layout: TypeAlias = list[tuple[str, int]]  # the typecode and length of each of some arrays
Scores: TypeAlias = list[Any]  # for each row a float, or a list of them, as the data decide

Callback: TypeAlias = Callable[[int], object]  # a user's `progress`
Pairwise: TypeAlias = Callable[[Any, Any], float]  # a user's kernel or distance on two objects
ClassWeight: TypeAlias = dict[Label, float] | str | None
