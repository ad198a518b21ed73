"""`Matrix`: rows of numbers in one flat buffer."""

from tinyml.core.buffers import ITEM_BYTES, SMALL_INT_MAX, packed, view, zeros
from tinyml.core.checks import checked_row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from tinyml.core.hints import Floats, Row

__all__ = ("Matrix",)


class Matrix:
    """Room for a fixed number of rows, allocated at once. Estimators train on it without a copy.

    capacity    the most rows that it can hold; `n_rows` says how many it does
    n_features  the numbers in a row
    typecode    "f" (32-bit floats), "d" (64-bit floats) or "b" (integers from -128 to 127)
    _data       private: a full buffer to take over, in place of a new one

    Row i starts at `data[i * n_features]`.
    """

    _n_lent = 0  # the first rows, which a model shares

    def __init__(
        self, capacity: int, n_features: int, typecode: str = "f", _data: "Floats | None" = None
    ) -> None:
        try:
            whole = (capacity | n_features) >= 0  # only integers have |
            sound = whole and n_features > 0 and capacity * n_features <= SMALL_INT_MAX
        except TypeError:
            sound = False
        if not sound or typecode not in ("f", "d", "b"):
            raise ValueError(
                "a Matrix needs an integer capacity and n_features, under 2**30 cells, and "
                "typecode f, d or b, not %r" % ((capacity, n_features, typecode),)
            )
        self.capacity = capacity
        self.n_features = n_features
        self.typecode = typecode
        self.data: Floats = zeros(typecode, capacity * n_features) if _data is None else _data
        self.n_rows = 0 if _data is None else capacity

    def append(self, row: "Iterable[float]") -> None:
        """Add a row. A bad one, or one too many, raises ValueError and changes nothing."""
        self._append(row)

    def clear(self) -> None:
        """Forget the rows and keep the buffer. A model that was fitted on them keeps them."""
        self.n_rows = 0

    def tolist(self) -> "list[list[float]]":
        """A copy of the rows as lists, which take eleven times the memory."""
        return list(self)

    def nbytes(self) -> int:
        """The bytes of the buffer."""
        return len(self.data) * ITEM_BYTES[self.typecode]

    def __len__(self) -> int:
        return self.n_rows

    def __getitem__(self, i: "int | slice") -> "list[Any]":
        """A copy of row i, or a list of the rows in a slice."""
        if isinstance(i, slice):
            return [list(self._row(k)) for k in range(self.n_rows)[i]]
        return list(self._row(range(self.n_rows)[i]))

    def __setitem__(self, i: int, row: "Iterable[float]") -> None:
        self._store(range(self.n_rows)[i], row)

    def __iter__(self) -> "Iterator[list[float]]":
        return iter(map(list, map(self._row, range(self.n_rows))))

    def __repr__(self) -> str:
        typecode = "" if self.typecode == "f" else ", %r" % self.typecode
        return "Matrix(%d, %d%s)" % (self.capacity, self.n_features, typecode)

    def _row(self, i: int) -> "Row":
        return tuple(view(self.data, i * self.n_features, (i + 1) * self.n_features))

    def _append(self, row: object) -> None:
        if self.n_rows == self.capacity:
            raise ValueError("the Matrix is full: its capacity is %d rows" % self.capacity)
        self._store(self.n_rows, row)
        self.n_rows += 1

    def _lend(self) -> "Floats":
        """Its buffer, for a model to keep. Before one of today's rows changes, it takes a copy."""
        self._n_lent = max(self._n_lent, self.n_rows)
        return self.data

    def _store(self, i: int, row: object) -> None:
        width = self.n_features
        values = checked_row(row, width, i, "f" if self.typecode == "f" else "d")
        if self.typecode == "b":
            values = checked_bytes(values, i)
        if i < self._n_lent:
            self.data, self._n_lent = self.data[:], 0
        self.data[i * width : (i + 1) * width] = packed(self.typecode, values)


def checked_bytes(row: "Row", number: int) -> "tuple[int, ...]":
    """A checked row as integers, all of which must be signed bytes."""
    whole = tuple(map(int, row))
    if whole != row or min(whole) < -128 or max(whole) > 127:
        j = [value == int(value) and -128 <= value <= 127 for value in row].index(False)
        raise ValueError(
            "row %d, column %d: %r is not an integer from -128 to 127" % (number, j, row[j])
        )
    return whole
