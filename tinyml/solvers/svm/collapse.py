"""Under a linear kernel, sum_i coef_i K(x_i, x) is w . x with w = sum_i coef_i x_i."""

from tinyml.core.buffers import copy, packed, zeros
from tinyml.models.linear import LinearModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.matrix import Matrix
    from tinyml.models.terms import Terms


def collapse(vectors: "Matrix", terms: "Terms") -> LinearModel:
    d = vectors.n_features
    weights = zeros("f", len(terms.biases) * (d + 1))
    for m, bias in enumerate(terms.biases):
        w = [0.0] * d
        for t in range(terms.starts[m], terms.starts[m + 1]):
            coef, x = terms.coefs[t], vectors._row(terms.index[t])
            w = [w_j + coef * x_j for w_j, x_j in zip(w, x)]
        copy(weights, m * (d + 1), packed("f", w + [bias]), 0, d + 1)
    return LinearModel(d, len(terms.biases), weights)
