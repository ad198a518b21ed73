"""An Array's subscripts and operators, which are NumPy's: they go element by element."""

from tinyml.core.arrays.indexing import cells, entry, set_entry
from tinyml.core.arrays.list_base import ListBase
from tinyml.core.arrays.shapes import common_shape, flattened, folded, stretched
from tinyml.core.checks import plain
from tinyml.core.platform import IN_MONTY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    from typing_extensions import Self

    from tinyml.core.hints import Label, T

    Operation: TypeAlias = Callable[[Label, Label], object]


def nested(kind: "Callable[[list[Label]], T]", rows: "list[Label]") -> "T":
    """A copy of a list in this class, as is each of its rows."""
    levels = [[rows]]  # all the lists at each depth
    while levels[-1][0] and isinstance(levels[-1][0][0], list):
        levels.append([row for table in levels[-1] for row in table])
    made = [kind(row) for row in levels.pop()]
    while levels:
        inner = iter(made)
        made = [kind([next(inner) for _ in table]) for table in levels.pop()]
    return made[0]


class Operators(ListBase):
    """Unlike NumPy's, a slice is a copy, and `a == b` has a truth, which is that of two lists."""

    _truth: "bool | None" = None  # if it is the result of a comparison

    def tolist(self) -> "list[Label]":
        """Plain lists, all the way down."""
        return [plain(row) for row in self] if self.ndim > 1 else list(self)

    def __getitem__(self, key: "Label") -> "Label":
        if type(key) is int:
            return entry(self, key)
        found, shape = cells(self, self.shape, key, False)
        picked = [entry(row, i) for row, i in found]
        return self._shown(folded([plain(each) for each in picked], shape)) if shape else picked[0]

    def __setitem__(self, key: object, new: object) -> None:
        found, shape = cells(self, self.shape, key, True)
        values, own = flattened(plain(new))
        for (row, i), value in zip(found, stretched(values, own, shape)):
            set_entry(row, i, value)
        self._truth = None

    def __contains__(self, value: object) -> bool:
        value = plain(value)
        return value in (self.tolist() if isinstance(value, list) else self._values())

    def __bool__(self) -> bool:
        if self._truth is not None:
            return self._truth
        first: object = self
        for _ in self.shape if self.size else ():
            first = entry(first, 0)
        if self.size == 1:
            return bool(first)
        if isinstance(first, bool):
            raise ValueError("several truths are not one: use any() or all()")
        return self.shape[0] > 0

    def __eq__(self, other: object) -> "Label":
        return self._matched(other, True)

    def __ne__(self, other: object) -> "Label":
        return self._matched(other, False)

    def __lt__(self, other: object) -> "Label":
        return self._compared(other, lambda a, b: a < b)

    def __le__(self, other: object) -> "Label":
        return self._compared(other, lambda a, b: a <= b)

    def __gt__(self, other: object) -> "Label":
        return self._compared(other, lambda a, b: a > b)

    def __ge__(self, other: object) -> "Label":
        return self._compared(other, lambda a, b: a >= b)

    def __add__(self, other: object) -> "Self":
        return self._with(other, lambda a, b: a + b)

    def __radd__(self, other: object) -> "Self":
        return self._with(other, lambda a, b: b + a)

    def __iadd__(self, other: object) -> "Self":
        return self._become(self + other)

    def __sub__(self, other: object) -> "Self":
        return self._with(other, lambda a, b: a - b)

    def __rsub__(self, other: object) -> "Self":
        return self._with(other, lambda a, b: b - a)

    def __isub__(self, other: object) -> "Self":
        return self._become(self - other)

    def __mul__(self, other: object) -> "Self":
        return self._with(other, lambda a, b: a * b)

    def __rmul__(self, other: object) -> "Self":
        return self._with(other, lambda a, b: b * a)

    def __imul__(self, other: object) -> "Self":
        return self._become(self * other)

    def __truediv__(self, other: object) -> "Self":
        return self._with(other, lambda a, b: a / b)

    def __rtruediv__(self, other: object) -> "Self":
        return self._with(other, lambda a, b: b / a)

    def __itruediv__(self, other: object) -> "Self":
        return self._become(self / other)

    def __pow__(self, other: object) -> "Self":
        return self._with(other, lambda a, b: a**b)

    def __rpow__(self, other: object) -> "Self":
        return self._with(other, lambda a, b: b**a)

    def __floordiv__(self, other: object) -> "Self":
        return self._with(other, lambda a, b: a // b)

    def __mod__(self, other: object) -> "Self":
        return self._with(other, lambda a, b: a % b)

    def __and__(self, other: object) -> "Self":
        return self._with(other, lambda a, b: _logical(a, b, a & b))

    def __or__(self, other: object) -> "Self":
        return self._with(other, lambda a, b: _logical(a, b, a | b))

    def __xor__(self, other: object) -> "Self":
        return self._with(other, lambda a, b: _logical(a, b, a ^ b))

    def __neg__(self) -> "Self":
        return self._each(lambda a: -a)

    def __abs__(self) -> "Self":
        return self._each(abs)

    def __invert__(self) -> "Self":
        return self._each(lambda a: not a if isinstance(a, bool) else ~a)

    def _each(self, function: "Callable[[Label], object]") -> "Self":
        values, shape = flattened(self.tolist())
        return self._made(folded([function(value) for value in values], shape))

    def _with(self, other: object, operation: "Operation") -> "Self":
        """The operation on each pair of values, once both sides are stretched to one shape."""
        if _is_foreign(other):
            declined: Self = NotImplemented
            return declined
        (left, own), (right, theirs) = flattened(self.tolist()), flattened(plain(other))
        shape = common_shape(own, theirs)
        if shape is None or (left and not right):
            raise ValueError(
                "the shapes %r and %r do not match. A result calculates by element: to join it "
                "to a list, use extend or tolist" % (own, theirs)
            )
        pairs = zip(stretched(left, own, shape), stretched(right, theirs, shape))
        return self._made(folded([operation(a, b) for a, b in pairs], shape))

    def _become(self, new: "Label") -> "Self":
        """The last step of `+=` and its like, which change it in place."""
        self[:] = new
        return self

    def _compared(self, other: object, operation: "Operation") -> "Label":
        """Beside another list it has the truth that lists have, so that rows can be sorted."""
        if not isinstance(other, list):
            return self._with(other, operation)
        truth = bool(operation(self.tolist(), plain(other)))
        try:
            mask = self._with(other, operation)
        except (TypeError, ValueError):
            return _Unlike(truth)
        mask._truth = truth
        return mask

    def _matched(self, other: object, equal: bool) -> "Label":
        theirs: Label = other if _is_foreign(other) else plain(other)
        is_sequence = isinstance(theirs, (list, tuple, range))
        if not (is_sequence or theirs is None or isinstance(theirs, (bool, int, float, str))):
            return NotImplemented  # it may know how to compare itself with a list
        are_equal = is_sequence and self.tolist() == list(theirs)
        if IN_MONTY and not isinstance(theirs, (int, float)):  # where every instance is true
            return are_equal
        try:
            mask = self._with(theirs, lambda a, b: bool(a == b) == equal)
        except ValueError:
            return _Unlike(are_equal == equal)
        if not is_sequence:
            are_equal = mask.size > 0 and all(each == equal for each in mask._values())
        mask._truth = are_equal == equal
        return mask

    def _values(self) -> "list[Label]":
        return flattened(self.tolist())[0]

    def _made(self, values: "list[Label]") -> "Self":
        return nested(type(self), values)

    def _shown(self, value: object) -> "Label":
        """One value as it is, and a list as an Array."""
        return self._made(value) if isinstance(value, list) else value


class _Unlike:
    """What a comparison gives where the shapes differ: a truth, but nothing to count or average."""

    def __init__(self, truth: bool) -> None:
        self.truth = truth

    def __bool__(self) -> bool:
        return self.truth

    def __repr__(self) -> str:
        return "<%r: the shapes differ>" % self.truth


def _logical(a: object, b: object, bits: int) -> int:
    """Two truths give a truth. MicroPython gives a number, which in a mask would be an index."""
    return bool(bits) if isinstance(a, bool) and isinstance(b, bool) else bits


def _is_foreign(other: object) -> bool:
    """Whether it is NumPy's or pandas' own sequence, which then does the work and sets the type."""
    return hasattr(other, "__array__") and bool(getattr(other, "shape", ()))
