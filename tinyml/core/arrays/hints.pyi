"""An Array as mypy sees it."""

from collections.abc import Iterable, Iterator
from typing import Protocol, SupportsIndex, TypeVar, overload

from tinyml.core.arrays.methods import Methods
from tinyml.core.hints import Label, T

U = TypeVar("U")

class Figure(Protocol):
    """A method such as `mean`."""

    @overload
    def __call__(self, axis: None = None, *, ddof: int = 0) -> float: ...
    @overload
    def __call__(self, axis: int, *, ddof: int = 0, keepdims: bool = False) -> "Array[Label]": ...

class Array(Methods, list[T]):  # type: ignore[misc]  # its operators are not a list's
    """A table is an `Array[list[float]]`, whose rows come out as Arrays."""

    mean: Figure  # type: ignore[assignment]
    std: Figure  # type: ignore[assignment]
    var: Figure  # type: ignore[assignment]

    @overload  # type: ignore[override]
    def __getitem__(self: "Array[list[U]]", key: int) -> "Array[U]": ...
    @overload
    def __getitem__(self, key: int) -> T: ...
    @overload
    def __getitem__(self, key: slice) -> "Array[T]": ...
    @overload
    def __getitem__(self, key: SupportsIndex | Iterable[object] | None) -> Label: ...
    @overload
    def __iter__(self: "Array[list[U]]") -> "Iterator[Array[U]]": ...
    @overload
    def __iter__(self) -> Iterator[T]: ...
    def __eq__(self, other: object) -> "Array[bool]": ...  # type: ignore[override]
    def __ne__(self, other: object) -> "Array[bool]": ...  # type: ignore[override]
    def __truediv__(self, other: object) -> "Array[Label]": ...
    def tolist(self) -> list[T]: ...
