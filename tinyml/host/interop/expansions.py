"""Kernel machines as LIBSVM lays them out, which is also how scikit-learn does."""

from collections.abc import Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

from tinyml.core.buffers import packed
from tinyml.core.kernels import LINEAR, Kernel
from tinyml.models.kernel import KernelModel
from tinyml.models.linear import LinearModel
from tinyml.models.terms import Terms
from tinyml.host.interop.assembly import integers


class Expansion(NamedTuple):
    """One output: the bias, plus each coefficient times the kernel of the row and its vector."""

    coefs: dict[int, float]  # by the vector's number
    bias: float


def pair_expansions(
    labels: Sequence[int],
    counts: Sequence[int],
    coefs: Sequence[Sequence[float]],
    biases: Sequence[float],
) -> list[Expansion]:
    """An output for each pair of classes, in sorted order, which is positive for the later one.

    LIBSVM's classes come in any order, with `counts` vectors each, and a pair favours its first.
    A vector has a row of `coefs` for each class but its own.
    """
    starts = [0, *accumulate(counts)]
    expansions = {}
    for (a, b), bias in zip(combinations(range(len(labels)), 2), biases):
        sign = 1.0 if labels[a] > labels[b] else -1.0
        of_a = {v: sign * coefs[b - 1][v] for v in range(starts[a], starts[a + 1])}
        of_b = {v: sign * coefs[a][v] for v in range(starts[b], starts[b + 1])}
        pair = min(labels[a], labels[b]), max(labels[a], labels[b])
        expansions[pair] = Expansion(of_a | of_b, sign * bias)
    return [expansions[pair] for pair in sorted(expansions)]


def kernel_model(
    vectors: list[list[float]], outputs: list[Expansion], kernel: Kernel, n_features: int
) -> KernelModel | LinearModel:
    """The model with these outputs. With a linear kernel, it collapses to weights."""
    if kernel.kind == LINEAR:
        return _collapsed(vectors, outputs, n_features)
    vectors = vectors or [[0.0] * n_features]  # a model file needs at least one
    starts = [0]
    index: list[int] = []
    coefs: list[float] = []
    for output in outputs:
        nonzero = {v: coef for v, coef in output.coefs.items() if coef}
        index += nonzero.keys()
        coefs += nonzero.values()
        starts.append(len(index))
    biases = packed("f", [output.bias for output in outputs])
    terms = Terms(integers("i", starts), integers("H", index), packed("f", coefs), biases)
    flat = packed("f", [value for vector in vectors for value in vector])
    return KernelModel(n_features, kernel, flat, terms)


def _collapsed(
    vectors: list[list[float]], outputs: list[Expansion], n_features: int
) -> LinearModel:
    weights = []
    for output in outputs:
        for j in range(n_features):
            weights.append(sum(coef * vectors[v][j] for v, coef in output.coefs.items()))
        weights.append(output.bias)
    return LinearModel(n_features, len(outputs), packed("f", weights))
