"""Names for annotations. Only type checkers read this file."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, MutableSequence, Sequence
    from typing import Any, TypeAlias, TypeVar

    T = TypeVar("T")

    Buffer: TypeAlias = MutableSequence[Any]  # an array, or a list where arrays are missing
    Floats: TypeAlias = MutableSequence[float]
    Ints: TypeAlias = MutableSequence[int]
    Row: TypeAlias = tuple[float, ...]  # a row that has passed its checks
    Values: TypeAlias = Sequence[float]
    Kernel: TypeAlias = tuple[int, float, float, int]  # see kernels.py
    Label: TypeAlias = int | str
    Layout: TypeAlias = list[tuple[str, int]]  # the typecode and length of each array
    Data: TypeAlias = Any  # whatever a user passes as X, y or a row, before its checks
    Progress: TypeAlias = Callable[[int], object] | None
    Pairwise: TypeAlias = Callable[[Any, Any], float]  # a kernel or distance on two objects
    # What a kernel solver finds: coefficients (n rows for each place), biases, its step counts,
    # and for classification the problems and each row's class.
    Duals: TypeAlias = list[Any]
    # The rows that have a coefficient, their vectors, a kernel model's starts, index, coefs and
    # biases, the number of vectors in each class, and the step counts.
    Support: TypeAlias = tuple[Ints, Any, list[Buffer], list[int], Any]
