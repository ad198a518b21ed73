"""Under a linear kernel, sum_i coef_i K(x_i, x) is w . x with w = sum_i coef_i x_i."""

from tinyml.core import packed, zeros
from tinyml.core.storage import copy
from tinyml.models.linear import LinearModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer
    from tinyml.matrix import Matrix


def collapse(vectors: "Matrix", terms: "list[Buffer]") -> LinearModel:
    starts, index, coefs, biases = terms
    d = vectors.n_features
    weights = zeros("f", len(biases) * (d + 1))
    for m, bias in enumerate(biases):
        w = [0.0] * d
        for t in range(starts[m], starts[m + 1]):
            w = [w_j + coefs[t] * x_j for w_j, x_j in zip(w, vectors._row(index[t]))]
        copy(weights, m * (d + 1), packed("f", w + [bias]), 0, d + 1)
    return LinearModel([d, len(biases)], [weights])
