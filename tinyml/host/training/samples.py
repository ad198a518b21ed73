"""The growing samples of a large table, on which `tune` races its families."""

import math
import random
from collections import Counter

from tinyml.host.data import Dataset
from tinyml.host.training.folds import Folds, Split

LARGE_ROWS = 2000
LARGE_CELLS = 200_000  # which make a table of half as many rows large too
FIRST_CELLS, FIRST_ROWS = 50_000, (300, 1000)  # the first sample's size, and the limits of its rows
TESTED_CELLS, TESTED_ROWS = 200_000, (1000, 4000)  # likewise for the rows that test each model
RARE_TO_LEARN, RARE_TO_TEST = 30, 100  # rows outside the commonest class
FOLD_COUNTS = (3, 10)
GROWTH = 3.5  # about, from one sample to the next


def is_large(data: Dataset) -> bool:
    """Whether it is a table on which to cross-validate every family would take too long."""
    n = len(data.X)
    is_wide = n * data.X.n_features > LARGE_CELLS
    return not data.cuts and n > (LARGE_ROWS // 2 if is_wide else LARGE_ROWS)


def fold_count(data: Dataset) -> int:
    """So many that, if the rows allow, a single fold has enough of them to test on."""
    return _within(len(data.X) // _rows_to_test(data), FOLD_COUNTS)


def thinned(data: Dataset, folds: Folds, seed: int) -> Folds:
    """No more folds and test rows than it takes to compare models. Each group stays tested."""
    wanted, splits = _rows_to_test(data), folds.splits
    if not (data.groups or data.files):
        splits = splits[: max(1, round(wanted / len(splits[0].test)))]
    each = math.ceil(1.5 * wanted / len(splits))
    kept = [Split(train, sorted(_mixed(data, test, seed)[:each])) for train, test in splits]
    return folds._replace(splits=kept)


def growing_samples(data: Dataset, folds: Folds, seed: int) -> list[Folds]:
    """The same tests, after ever more of each fold's training rows, and at last all of them."""
    most = max(len(split.train) for split in folds.splits)
    first = _within(FIRST_CELLS // data.X.n_features, FIRST_ROWS)
    first = min(most, max(first, _rows_with_rare(data, RARE_TO_LEARN)))
    n_steps = round(math.log(most / first, GROWTH))
    sizes = [round(first * (most / first) ** (step / n_steps)) for step in range(n_steps)]
    mixed = [Split(_mixed(data, train, seed), test) for train, test in folds.splits]
    samples = [
        folds._replace(splits=[Split(sorted(train[:size]), test) for train, test in mixed])
        for size in sizes
    ]
    return [*samples, folds]


def _mixed(data: Dataset, rows: list[int], seed: int) -> list[int]:
    """The rows in a random order, any start of which has every class at about its share."""
    shuffled = random.Random(seed).sample(rows, len(rows))
    if data.regression:
        return shuffled
    sizes, seen, place = Counter(data.y[i] for i in rows), Counter[object](), {}
    for i in shuffled:
        label = data.y[i]
        place[i] = seen[label] / sizes[label]
        seen[label] += 1
    return sorted(shuffled, key=place.__getitem__)


def _rows_to_test(data: Dataset) -> int:
    usual = _within(TESTED_CELLS // data.X.n_features, TESTED_ROWS)
    return max(usual, _rows_with_rare(data, RARE_TO_TEST))


def _rows_with_rare(data: Dataset, n_rare: int) -> int:
    """How many rows hold so many that are not of the commonest class."""
    if data.regression:
        return 0
    n = len(data.y)
    return n_rare * n // max(1, n - max(Counter(data.y).values()))


def _within(value: int, limits: tuple[int, int]) -> int:
    low, high = limits
    return max(low, min(value, high))
