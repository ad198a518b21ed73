"""Keeping copies within their class.

A turn is harmless to a wave of the hand. But it may change the class where that is a direction, and
make nonsense of channels that are no vector. The examples show which is so: a feature that the
copies move farther than it varies within the classes is one that they should not have moved so far.
So with each feature's spread taken as a root mean square,

    share = min(1, spread of rows about their class's mean / spread of copies about their row)
    copy  = row + share (copy - row)
"""

from math import sqrt

from tinyml.matrix import Matrix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Label, Row


def with_copies(rows: Matrix, y: "Sequence[Label]", copies: Matrix) -> "tuple[Matrix, list[Label]]":
    """The rows and then their copies, restrained; and all their labels.

    Of n rows, copy i is one of row i % n.
    """
    n = len(rows)
    shares = [
        min(1.0, allowed / moved) if moved else 0.0
        for allowed, moved in zip(_spreads_in_classes(rows, y), _spreads_of_copies(rows, copies))
    ]
    together = Matrix(n + len(copies), rows.n_features)
    for row in rows:
        together._append(row)
    for i, copy in enumerate(copies):
        pairs = zip(rows._row(i % n), copy, shares)
        together._append([old + share * (new - old) for old, new, share in pairs])
    return together, [y[i % n] for i in range(len(together))]


def _spreads_in_classes(rows: Matrix, y: "Sequence[Label]") -> "list[float]":
    """Welford's running means and sums of squares. A class of one example adds nothing."""
    means: dict[Label, Row] = {}
    counts: dict[Label, int] = {}
    squares = [0.0] * rows.n_features
    for row, label in zip(rows, y):
        count = counts[label] = counts.get(label, 0) + 1
        mean = means.get(label, row)
        gaps = [value - middle for value, middle in zip(row, mean)]
        means[label] = tuple([middle + gap / count for middle, gap in zip(mean, gaps)])
        squares = [total + gap * gap * (1 - 1 / count) for total, gap in zip(squares, gaps)]
    return [sqrt(total / max(len(rows) - len(means), 1)) for total in squares]


def _spreads_of_copies(rows: Matrix, copies: Matrix) -> "list[float]":
    squares = [0.0] * rows.n_features
    for i, copy in enumerate(copies):
        pairs = zip(rows._row(i % len(rows)), copy, squares)
        squares = [total + (new - old) * (new - old) for old, new, total in pairs]
    return [sqrt(total / len(copies)) for total in squares]
