"""`Matrix`: rows of numbers in one flat buffer."""

from tinyml.core import ITEM_BYTES, checked_row, packed, view, zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Row

__all__ = ("Matrix",)


class Matrix:
    """Room for `capacity` rows of `n_features` numbers, allocated at once.

    `typecode` is "f" (32-bit floats), "d" (64-bit floats) or "b" (integers from -128 to 127).
    Estimators train on a Matrix without copying it. Row i is `data[i * n_features:]`.
    """

    def __init__(
        self, capacity: int, n_features: int, typecode: str = "f", _data: "Buffer | None" = None
    ) -> None:
        try:
            sound = capacity | 0 >= 0 < n_features | 0 and capacity * n_features < 1 << 30
        except TypeError:
            sound = False
        if not sound or typecode not in ("f", "d", "b"):
            from tinyml.core.faults import bad_shape

            raise bad_shape(capacity, n_features, typecode)
        self.capacity, self.n_features, self.typecode = capacity, n_features, typecode
        self.data = zeros(typecode, capacity * n_features) if _data is None else _data
        self.n_rows = 0 if _data is None else capacity

    def append(self, row: "Data") -> None:
        """Add a row. A bad one, or one too many, raises ValueError and changes nothing."""
        if self.n_rows == self.capacity:
            raise ValueError("the Matrix is full: its capacity is %d rows" % self.capacity)
        self._store(self.n_rows, row)
        self.n_rows += 1

    def clear(self) -> None:
        """Forget the rows and keep the buffer."""
        self.n_rows = 0

    def tolist(self) -> "list[list[float]]":
        return list(self)

    def nbytes(self) -> int:
        return len(self.data) * ITEM_BYTES[self.typecode]

    def __len__(self) -> int:
        return self.n_rows

    def __getitem__(self, i: "int | slice") -> "list[Data]":
        """A copy of row i, or a list of the rows in a slice."""
        if isinstance(i, slice):
            return [self[k] for k in range(self.n_rows)[i]]
        return list(self._row(range(self.n_rows)[i]))

    def __setitem__(self, i: int, row: "Data") -> None:
        self._store(range(self.n_rows)[i], row)

    def __iter__(self) -> "Data":
        return iter(map(self.__getitem__, range(self.n_rows)))

    def _row(self, i: int) -> "Row":
        return tuple(view(self.data, i * self.n_features, (i + 1) * self.n_features))

    def _store(self, i: int, row: "Data") -> None:
        width = self.n_features
        values = checked_row(row, width, i, "f" if self.typecode == "f" else "d")
        if self.typecode == "b":
            reals, values = values, tuple(map(int, values))
            if values != reals or min(values) < -128 or max(values) > 127:
                from tinyml.core.faults import bad_byte

                raise bad_byte(reals, i)
        self.data[i * width : (i + 1) * width] = packed(self.typecode, values)
