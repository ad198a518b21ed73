"""Which labels were taken for which."""

from tinyml.core.params import check_choice
from tinyml.core.scoring import paired_labels
from tinyml.metrics._by_label import _labels

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import overload

    from tinyml.core.hints import Column

if TYPE_CHECKING:

    @overload
    def confusion_matrix(
        y_true: Column, y_pred: Column, *, labels: Column | None = None, normalize: None = None
    ) -> list[list[int]]: ...
    @overload
    def confusion_matrix(
        y_true: Column, y_pred: Column, *, labels: Column | None = None, normalize: str
    ) -> list[list[float]]: ...


def confusion_matrix(
    y_true: "Column",
    y_pred: "Column",
    *,
    labels: "Column | None" = None,
    normalize: "str | None" = None,
) -> "list[list[int]] | list[list[float]]":
    """Entry [i][j] counts the rows of the i-th label that were given the j-th.

    `normalize` makes it a share: of its row with "true", of its column with "pred", or of "all".
    """
    check_choice("normalize", normalize, "true", "pred", "all", None)
    true, predicted = paired_labels(y_true, y_pred)
    place = {label: at for at, label in enumerate(_labels(true, predicted, labels))}
    counts = [[0] * len(place) for _ in place]
    for a, b in zip(true, predicted):
        if a in place and b in place:
            counts[place[a]][place[b]] += 1
    if normalize is None:
        return counts
    by_row, by_column = [sum(row) for row in counts], [sum(column) for column in zip(*counts)]
    total = sum(by_row)

    def share(i: int, j: int) -> float:
        whole = by_row[i] if normalize == "true" else by_column[j] if normalize == "pred" else total
        return counts[i][j] / (whole or 1)

    return [[share(i, j) for j in range(len(counts))] for i in range(len(counts))]
