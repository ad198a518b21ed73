"""The fitted attributes of SVC, SVR and OneClassSVM, in scikit-learn's shapes and signs."""

from math import sqrt

from tinyml.core.buffers import INFINITY
from tinyml.core.delay import delayed
from tinyml.models.head import PAIRS
from tinyml.models.linear import LinearModel
from tinyml.models.pairs import pair_number
from tinyml.base.families.kernels import KernelState
from tinyml.base.inputs import as_matrix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.solvers.svm import collapse
    from tinyml.solvers.svm.dual import Support
    from tinyml.base.state import State
else:
    collapse = delayed("tinyml.solvers.svm.collapse")

BYTE_LINEAR = 24  # the kind, as models/kinds.py numbers them


def derive(state: "State", name: str) -> object:
    assert isinstance(state, KernelState)
    support, head = state.support, state.predictor.head
    by_pairs = head is not None and head.rule == PAIRS
    sign = -1.0 if by_pairs else 1.0  # among several classes scikit-learn favours a pair's first
    if name == "support_":
        return list(support.rows)
    if name == "support_vectors_":
        return state.vectors
    if name == "n_support_":
        return list(support.class_sizes)
    if name == "n_iter_":
        return list(support.n_steps) if len(support.class_sizes) > 1 else support.n_steps[0]
    if name == "intercept_":
        return [sign * bias for bias in support.terms.biases]
    if name == "dual_coef_":
        table = _dense_coefs(support)
        return _packed_pairs(table, support.class_sizes) if by_pairs else table
    model = state.model
    if model.kind == BYTE_LINEAR:  # its weights before they were rounded, as `intercept_` is
        model = collapse.collapse(as_matrix(state.vectors), support.terms)
    if not isinstance(model, LinearModel):
        raise AttributeError("%s exists only for a linear kernel" % name)
    weights = [[sign * w for w in row] for row in model.coefficients()]
    if name == "coef_":
        return weights
    lengths = [sqrt(sum(w * w for w in row)) for row in weights]
    margins = [2.0 / length if length else INFINITY for length in lengths]
    return margins[0] if len(margins) == 1 else margins


def _dense_coefs(support: "Support") -> "list[list[float]]":
    """For each output, a coefficient for every support vector."""
    terms = support.terms
    table = [[0.0] * len(support.rows) for _ in terms.biases]
    for m, row in enumerate(table):
        for t in range(terms.starts[m], terms.starts[m + 1]):
            row[terms.index[t]] = terms.coefs[t]
    return table


def _packed_pairs(table: "list[list[float]]", sizes: "list[int]") -> "list[list[float]]":
    """LIBSVM's layout: each vector's coefficient against each of the k - 1 other classes."""
    k = len(sizes)
    classes = [c for c, size in enumerate(sizes) for _ in range(size)]
    rows: list[list[float]] = [[] for _ in range(k - 1)]
    for position, c in enumerate(classes):
        for r, row in enumerate(rows):
            low, high = (r, c) if r < c else (c, r + 1)
            row.append(0.0 - table[pair_number(low, high, k)][position])
    return rows
