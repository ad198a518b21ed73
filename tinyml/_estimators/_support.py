"""The fitted attributes of SVC, SVR and OneClassSVM, in scikit-learn's shapes and signs."""

from math import sqrt

from tinyml.core import INFINITY
from tinyml.models import PAIRS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinyml._estimators.kernel_machine import KernelMachine


def derive(machine: "KernelMachine", name: str) -> "Any":
    rows, vectors, (starts, index, coefs, biases), sizes, steps = machine._support
    fitted = machine._predictor()
    pairs = fitted._head is not None and fitted._head.rule == PAIRS
    sign = -1.0 if pairs else 1.0  # among several classes scikit-learn favours a pair's first
    if name == "support_":
        return list(rows)
    if name == "support_vectors_":
        return vectors
    if name == "n_support_":
        return sizes
    if name == "n_iter_":
        return list(steps) if len(sizes) > 1 else steps[0]
    if name == "intercept_":
        return [sign * bias for bias in biases]
    if name == "dual_coef_":
        table = [[0.0] * len(rows) for _ in biases]
        for m, row in enumerate(table):
            for t in range(starts[m], starts[m + 1]):
                row[index[t]] = coefs[t]
        return _packed_pairs(table, sizes) if pairs else table
    model = fitted._stages[0]
    if model.kind != 16:
        raise AttributeError("%s exists only for a linear kernel" % name)
    weights = [[sign * w for w in row] for row in model.listed("coef_")]
    if name == "coef_":
        return weights
    lengths = [sqrt(sum(w * w for w in row)) for row in weights]
    margins = [2.0 / length if length else INFINITY for length in lengths]
    return margins[0] if len(margins) == 1 else margins


def _packed_pairs(table: "list[list[float]]", sizes: "list[int]") -> "list[list[float]]":
    """LIBSVM's layout: each vector's coefficient against each of the k - 1 other classes."""
    from tinyml.models.pairs import pair_number

    k = len(sizes)
    classes = [c for c, size in enumerate(sizes) for _ in range(size)]
    rows: list[list[float]] = [[] for _ in range(k - 1)]
    for position, c in enumerate(classes):
        for r, row in enumerate(rows):
            low, high = (r, c) if r < c else (c, r + 1)
            row.append(0.0 - table[pair_number(low, high, k)][position])
    return rows
