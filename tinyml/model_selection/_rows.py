"""Picking rows out of tables and columns, and grouping their numbers."""

from tinyml.core.checks import column, plain, sequence
from tinyml.core.generator import Generator
from tinyml.core.params import check_seed
from tinyml.core.platform import IN_MONTY
from tinyml.matrix import Matrix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Label
    from tinyml.base.inputs import Inputs

    _List = list[object]
else:
    _List = object if IN_MONTY else list  # Monty has no subclasses of list, and no data frames


class NamedRows(_List):
    """A list of a data frame's rows, which keeps its `columns` for a step that goes by name."""

    columns: "list[str]"


def named_like(X: object, rows: "list[object]") -> "list[object]":
    names = list(getattr(X, "columns", ()))
    if IN_MONTY or not (names and all(isinstance(name, str) for name in names)):
        return rows
    named = NamedRows(rows)
    named.columns = names
    return named


def indexable(X: object) -> "Inputs":
    """A Matrix as it is, and anything else as a list."""
    rows, _ = sequence(X)
    if rows is X and isinstance(rows, (Matrix, list)):
        return rows
    return named_like(X, list(plain(rows)))


def listed(y: object, n_rows: int, name: str = "y") -> "list[Label]":
    return list(column(y, n_rows, name))


def take(X: "Inputs", numbers: "Sequence[int]") -> "Inputs":
    """A copy of the rows with these numbers."""
    if not isinstance(X, Matrix):
        return named_like(X, [X[i] for i in numbers])
    part = Matrix(len(numbers), X.n_features, X.typecode)
    for i in numbers:
        part.append(X._row(i))
    return part


def by_label(labels: "Sequence[Label]", order: "Sequence[int]") -> "list[list[int]]":
    """The rows of each label, the labels in the order in which they first appear."""
    place: dict[Label, int] = {}
    groups: list[list[int]] = []
    for i in order:
        if place.setdefault(labels[i], len(groups)) == len(groups):
            groups.append([])
        groups[place[labels[i]]].append(i)
    return groups


def seeded(seed: "int | None") -> Generator:
    check_seed(seed)
    return Generator(seed)
