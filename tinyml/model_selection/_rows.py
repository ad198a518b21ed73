"""Picking rows out of tables and columns, and grouping their numbers."""

from tinyml.core.checks import column, plain, sequence
from tinyml.core.delay import delayed
from tinyml.core.generator import SPAN, Generator
from tinyml.core.params import check_seed
from tinyml.core.platform import IN_MONTY
from tinyml.matrix import Matrix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.arrays import results
    from tinyml.core.hints import Label
    from tinyml.base.inputs import Inputs

    _List = list[object]
else:
    results = delayed("tinyml.core.arrays.results")
    _List = object if IN_MONTY else list  # Monty has no subclasses of list, and no data frames

_seeds, _upcoming = Generator(), [0]  # the package's only global state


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


def rows_like(X: object, rows: "list[object]") -> object:
    """New rows of X's width, in the form that X has, for a user's own code to take."""
    if hasattr(X, "iloc") and hasattr(X, "columns"):
        frame: Label = type(X)
        return frame(rows, columns=X.columns)
    return in_form_of(X, named_like(X, rows))


def in_form_of(given: object, values: "list[Label]") -> "list[Label]":
    """A part of an array or an Array is one too. Of anything else it is a list."""
    is_array = hasattr(given, "mean") and not isinstance(values, NamedRows)
    return results.result(values, given) if is_array else values


def part_of(given: "Label", numbers: "list[int]") -> "Label":
    """Some rows of what a user gave, in the same type; a plain sequence gives a list."""
    if hasattr(given, "iloc"):
        return given.iloc[numbers]
    if hasattr(given, "mean"):  # any kind of array
        return given[numbers]
    return take(indexable(given), numbers)


def indexable(X: object) -> "Inputs":
    """A Matrix as it is, and anything else as a list."""
    rows, _ = sequence(X)
    if rows is X and (isinstance(rows, (Matrix, NamedRows)) or type(rows) is list):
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
    """Without a seed each call gets another, and each run of a program the same ones in turn."""
    check_seed(seed)
    if seed is None:
        seed = next_seed()
    return Generator(seed)


def next_seed() -> int:
    """0, and after that drawn ones: seeds that merely count up give related draws."""
    seed, _upcoming[0] = _upcoming[0], _seeds.below(SPAN * SPAN)
    return seed
