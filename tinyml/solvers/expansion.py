"""From a solver's dual coefficients to the arrays of a kernel model."""

from tinyml.core import packed, zeros
from tinyml.matrix import Matrix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Buffer, Data, Duals, Support


def expand(job: "Data", duals: "Duals") -> "tuple[Data, Support]":
    """The model, and its support. `duals` is emptied, to make room."""
    support = _support(job.X, job.kernel, duals)
    duals.clear()
    return _model(job.X, job.kernel, support), support


def _support(X: "Data", kernel: "Data", duals: "Duals") -> "Support":
    """Pool the rows that have a coefficient, class by class, and list each output's terms."""
    dual, biases, steps, problems, y = duals
    n = len(X) if isinstance(X, list) else X.n_rows
    used = zeros("B", n)
    n_terms = 0
    for at, value in enumerate(dual):
        if value:
            used[at % n] = 1
            n_terms += 1
    count = sum(used)
    vectors: Data = None
    if isinstance(kernel, tuple):  # the one big buffer goes first; a model has at least a vector
        typecode, d = "b" if X.typecode == "b" else "f", X.n_features
        vectors = Matrix(count, d, typecode, zeros(typecode, max(count, 1) * d))
    rows, sizes = zeros("H", count), [0] * (problems[-1][1] + 1 if problems else 1)
    position = 0
    for c in range(len(sizes)):
        for i in range(n):
            if used[i] and (not problems or y[i] == c):
                rows[position] = i
                if vectors is not None:
                    vectors.data[position * d : position * d + d] = packed(typecode, X._row(i))
                sizes[c] += 1
                position += 1
    if vectors is None:
        vectors = [] if kernel == "precomputed" else [X[i] for i in rows]

    starts, index, coefs = zeros("i", len(biases) + 1), zeros("H", n_terms), zeros("f", n_terms)
    t = 0
    for m in range(len(biases)):
        negative, positive = problems[m] if problems else (-1, m)
        for position, i in enumerate(rows):
            if negative < 0 or y[i] == positive:
                value = dual[(positive if negative < 0 else negative) * n + i]
            else:
                value = dual[(positive - 1) * n + i] if y[i] == negative else 0.0
            if value:
                index[t], coefs[t] = position, value
                t += 1
        starts[m + 1] = t
    total = sum(coefs) + sum(biases)
    if total - total != 0:
        raise OverflowError("a coefficient overflowed; scale the data")
    terms: list[Buffer] = [starts, index, coefs, biases]
    return rows, vectors, terms, sizes, steps


def _model(X: "Data", kernel: "Data", support: "Support") -> "Data":
    rows, vectors, terms = support[:3]
    if not isinstance(kernel, tuple):
        from tinyml.models.object_kernel import object_model

        return object_model(X, kernel, rows, vectors, terms)
    kind, gamma, coef0, degree = kernel
    if not kind:
        from tinyml.solvers.collapse import collapse

        return collapse(vectors, terms)
    from tinyml.models.kernel import KernelModel

    sizes = [X.n_features, len(terms[3]), max(len(rows), 1), len(terms[1])]
    sizes += [kind, degree, int(X.typecode == "b")]
    return KernelModel(sizes, [vectors.data] + terms + [packed("f", [gamma, coef0])])
