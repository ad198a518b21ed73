"""The data sets that tests and benchmarks share."""

import csv
import functools
import random
from pathlib import Path

from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SETS = ("iris", "wine", "breast_cancer", "digits")
GAMMA = {"breast_cancer": 1 / 30, "digits": 0.11}


@functools.cache
def split(name, seed=0):
    """Training rows, test rows and their labels: standardised, or for digits divided by 16."""
    X, y = getattr(datasets, "load_" + name)(return_X_y=True)
    strata = None if name == "diabetes" else y
    a, b, ya, yb = train_test_split(X, y, test_size=0.25, random_state=seed, stratify=strata)
    if name == "digits":
        return a / 16, b / 16, ya, yb
    if name == "diabetes":
        ya, yb = (ya - ya.mean()) / ya.std(), (yb - ya.mean()) / ya.std()
    scaler = StandardScaler().fit(a)
    return scaler.transform(a), scaler.transform(b), ya, yb


def blobs(n=60, d=3, k=3, seed=0, spread=0.6):
    """Class c lies around 3 times the c-th axis, on the negative side once the axes run out."""
    chance = random.Random(seed)
    y = [i % k for i in range(n)]
    X = [[chance.gauss(3 * (j == c % d) * (-1) ** (c // d), spread) for j in range(d)] for c in y]
    return X, y


@functools.cache
def watch():
    """The samples; and each one's exercise, subject and recording."""
    with open(EXAMPLES / "data/watch.csv") as file:
        rows = list(csv.DictReader(file))
    axes = [name for name in rows[0] if name not in ("exercise", "subject", "recording")]
    samples = [[float(row[axis]) for axis in axes] for row in rows]
    return samples, *([row[name] for row in rows] for name in ("exercise", "subject", "recording"))


def write_rows(path, X, y):
    """A line for each row, its label first, as the scripts for MicroPython read them."""
    path.write_text("".join(",".join(map(str, [label, *row])) + "\n" for row, label in zip(X, y)))


def lists(value):
    """The value with plain lists in place of any arrays, so that `==` compares it whole."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return type(value)(map(lists, value)) if type(value) in (list, tuple) else value
