"""One split into training and test rows."""

from math import ceil, floor

from tinyml.core.checks import column, sequence
from tinyml.core.params import check_integer, check_real
from tinyml.model_selection._rows import by_label, listed, part_of, seeded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinyml.core.generator import Generator
    from tinyml.core.hints import Column, Table


def train_test_split(
    *arrays: "Table",
    test_size: "float | None" = None,
    train_size: "float | None" = None,
    random_state: "int | None" = None,
    shuffle: bool = True,
    stratify: "Column | None" = None,
) -> "list[Any]":
    """The training part and the test part of each array in turn, each of the type that it had.

    A size is a fraction or a number of rows; by default a quarter are for the test. With
    `stratify`, a column of labels, both parts have about the same share of each.
    """
    if not arrays:
        raise ValueError("train_test_split needs something to split")
    _, n = sequence(arrays[0])
    for array in arrays:
        column(array, n, "another array")  # which checks its length
    n_train, n_test = split_sizes(n, train_size, test_size, 0.25)
    generator = seeded(random_state)
    if shuffle:
        train, test = draw_split(n, n_train, n_test, stratify, generator)
    elif stratify is None:
        train, test = list(range(n_train)), list(range(n_train, n_train + n_test))
    else:
        raise ValueError("stratify needs shuffle=True")
    return [part_of(array, rows) for array in arrays for rows in (train, test)]


def draw_split(
    n: int, n_train: int, n_test: int, stratify: "Column | None", generator: "Generator"
) -> "tuple[list[int], list[int]]":
    """The numbers of some training rows and of some test rows, out of n."""
    order = list(range(n))
    generator.shuffle(order, n)
    if stratify is None:
        return order[:n_train], order[n_train : n_train + n_test]
    classes = by_label(listed(stratify, n, "stratify"), order)
    train, test = _draw(classes, n_train), _draw(classes, n_test)
    generator.shuffle(train, n_train)
    generator.shuffle(test, n_test)
    return train, test


def split_sizes(
    n: int, train_size: "float | None", test_size: "float | None", usual_test_size: float
) -> "tuple[int, int]":
    """The test part rounds up and the training part down, but not for a float's own error."""
    if test_size is None and train_size is None:
        test_size = usual_test_size
    n_test = 0 if test_size is None else ceil(_in_rows("test_size", test_size, n) * 0.9999999)
    n_train = n - n_test
    if train_size is not None:
        n_train = floor(_in_rows("train_size", train_size, n) * 1.0000001)
        n_test = n - n_train if test_size is None else n_test
    if min(n_train, n_test) < 1 or n_train + n_test > n:
        raise ValueError("cannot split %d rows into %d and %d" % (n, n_train, n_test))
    return n_train, n_test


def _in_rows(name: str, size: float, n: int) -> float:
    if isinstance(size, float):
        check_real(name, size, 0, 1)
        return n * size
    check_integer(name, size, 1, n)
    return size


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
