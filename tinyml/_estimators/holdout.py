"""One split into training and test rows."""

from math import ceil, floor

from tinyml.core import sequence
from tinyml.core.generator import Generator
from tinyml.core.labels import column
from tinyml.core.params import real, whole
from tinyml.matrix import Matrix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def indexable(X: "Data") -> "Data":
    """A Matrix as it is, and anything else as a plain list."""
    X = sequence(X)[0]
    return X if isinstance(X, (Matrix, list)) else X.tolist() if hasattr(X, "tolist") else list(X)


def take(X: "Data", rows: "Data") -> "Data":
    if not isinstance(X, Matrix):
        return [X[i] for i in rows]
    part = Matrix(len(rows), X.n_features, X.typecode)
    for i in rows:
        part.append(X._row(i))
    return part


def by_label(labels: "Data", order: "Data") -> "list[list[int]]":
    """The rows of each label, the labels in the order in which they first appear."""
    place: dict[Data, int] = {}
    groups: list[list[int]] = []
    for i in order:
        if place.setdefault(labels[i], len(groups)) == len(groups):
            groups.append([])
        groups[place[labels[i]]].append(i)
    return groups


def seeded(seed: "int | None") -> Generator:
    return Generator(None if seed is None else whole("random_state", seed, 0, 0xFFFFFFFF))


def _size(name: str, size: "Data", n: int) -> float:
    return n * real(name, size, 0.0, 1.0) if isinstance(size, float) else whole(name, size, 1, n)


def _draw(classes: "list[list[int]]", count: int) -> "list[int]":
    """Take `count` rows out, from each class in proportion; the largest remainders round up."""
    n, drawn = sum([len(rows) for rows in classes]), []
    quotas = [count * len(rows) // n for rows in classes]
    ranking = sorted([(-(count * len(rows) % n), c) for c, rows in enumerate(classes)])
    for _, c in ranking[: count - sum(quotas)]:
        quotas[c] += 1
    for rows, quota in zip(classes, quotas):
        drawn += [rows.pop() for _ in range(quota)]
    return drawn


def train_test_split(
    *arrays: "Data",
    test_size: "float | None" = None,
    train_size: "float | None" = None,
    random_state: "int | None" = None,
    shuffle: bool = True,
    stratify: "Data" = None,
) -> "list[Data]":
    """The training part and the test part of each array in turn: Matrices, or else lists.

    A size is a fraction or a number of rows; by default a quarter are for the test.
    """
    if not arrays:
        raise ValueError("train_test_split needs something to split")
    n = sequence(arrays[0])[1]
    parts = [indexable(column(array, n, "another array")) for array in arrays]
    if test_size is None and train_size is None:
        test_size = 0.25
    n_test = 0 if test_size is None else ceil(_size("test_size", test_size, n) * 0.9999999)
    n_train = n - n_test
    if train_size is not None:
        n_train = floor(_size("train_size", train_size, n) * 1.0000001)
        n_test = n - n_train if test_size is None else n_test
    if min(n_train, n_test) < 1 or n_train + n_test > n:
        raise ValueError("cannot split %d rows into %d and %d" % (n, n_train, n_test))
    order, chance = list(range(n)), seeded(random_state)
    if shuffle:
        chance.shuffle(order, n)
    train, test = order[:n_train], order[n_train : n_train + n_test]
    if stratify is not None:
        if not shuffle:
            raise ValueError("stratify needs shuffle=True")
        classes = by_label(indexable(column(stratify, n, "stratify")), order)
        train, test = _draw(classes, n_train), _draw(classes, n_test)
        chance.shuffle(train, n_train)
        chance.shuffle(test, n_test)
    return [take(part, rows) for part in parts for rows in (train, test)]
