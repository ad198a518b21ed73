"""Class numbers for labels."""

from tinyml.core.checks import plain, sequence
from tinyml.core.delay import delayed
from tinyml.core.params import is_number
from tinyml.models.cells import as_cell, shown
from tinyml.models.raw_rows import NAN
from tinyml.base.parameters import Parameters
from tinyml.preprocessing._categories import in_order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Self

    from tinyml.core.arrays import Array, results
    from tinyml.core.hints import Cell, Column, Label
else:
    results = delayed("tinyml.core.arrays.results")


class LabelEncoder(Parameters):
    """Each label as its place among the sorted `classes_`. A gap is the last class, as NaN.

    It takes one column, not rows, so it is no step of a pipeline: that is `OrdinalEncoder`.
    """

    classes_: "Array[Label]"

    def fit(self, y: "Column") -> "Self":
        """Find the classes."""
        classes = in_order(set(_cells(y)), "y")
        self.classes_ = results.result([NAN if label is None else label for label in classes], y)
        return self

    def transform(self, y: "Column") -> "Array[int]":
        """The number of each label."""
        numbers = {as_cell(label): c for c, label in enumerate(self._classes())}
        cells = _cells(y)
        unseen = {cell for cell in cells if cell not in numbers}
        if unseen:
            raise ValueError("y contains previously unseen labels: " + shown(list(unseen)))
        return results.result([numbers[cell] for cell in cells], y)

    def fit_transform(self, y: "Column") -> "Array[int]":
        """`fit`, and then `transform` the same labels."""
        return self.fit(y).transform(y)

    def inverse_transform(self, y: "Column") -> "Array[Label]":
        """The label of each number."""
        classes, labels = self._classes(), []
        for i, c in enumerate(_cells(y)):
            if c is None or not is_number(c, 0, len(classes) - 1) or c != int(c):
                raise ValueError("y, row %d: none of the %d classes is %r" % (i, len(classes), c))
            labels.append(classes[int(c)])
        return results.result(labels, y)

    def _classes(self) -> "list[Label]":
        if not hasattr(self, "classes_"):
            raise RuntimeError("this LabelEncoder is not fitted: call fit first")
        return list(plain(self.classes_))


def _cells(y: "Column") -> "list[Cell]":
    """Its entries, each of which may be alone in a row."""
    cells = []
    for i, given in enumerate(sequence(y, "y")[0]):
        entry = plain(given)
        try:
            is_alone = isinstance(entry, (list, tuple)) and len(entry) == 1
            cells.append(as_cell(entry[0] if is_alone else entry))
        except ValueError as error:
            raise ValueError("y, row %d: %s" % (i, error))
    return cells
