"""What a kernel solver finds, and the terms of the model that follow from it."""

from math import isfinite

from tinyml.core.buffers import zeros
from tinyml.models.terms import Terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Floats, Ints


class DualSolution:
    """Output m is biases[m] + sum_i coef(m, i) K(x_i, x).

    `coefs` holds one or more numbers for each of the n rows: all rows' first, then their second,
    and so on. `n_steps` has the steps that each problem took.
    """

    n_classes = 1

    def __init__(
        self, n: int, coefs: "Floats", biases: "Floats", n_steps: "Sequence[int]", converged: bool
    ) -> None:
        self.n = n
        self.coefs = coefs
        self.biases = biases
        self.n_steps = n_steps
        self.converged = converged

    def coef(self, m: int, i: int) -> float:
        return self.coefs[m * self.n + i]

    def class_of(self, i: int) -> int:
        return 0


class Support:
    """The `rows` that have a coefficient, class by class; how many in each; and their `terms`."""

    def __init__(
        self, rows: "Ints", class_sizes: "list[int]", terms: Terms, solution: DualSolution
    ) -> None:
        self.rows = rows
        self.class_sizes = class_sizes
        self.terms = terms
        self.n_steps = solution.n_steps
        self.converged = solution.converged


def support_of(solution: DualSolution) -> Support:
    used, n_terms = zeros("B", solution.n), 0
    for at, coef in enumerate(solution.coefs):
        if coef:
            used[at % solution.n] = 1
            n_terms += 1
    rows, class_sizes = zeros("H", sum(used)), [0] * solution.n_classes
    position = 0
    for c in range(solution.n_classes):
        for i in range(solution.n):
            if used[i] and solution.class_of(i) == c:
                rows[position] = i
                class_sizes[c] += 1
                position += 1
    return Support(rows, class_sizes, _terms(solution, rows, n_terms), solution)


def _terms(solution: DualSolution, rows: "Ints", n_terms: int) -> Terms:
    n_outputs = len(solution.biases)
    starts, index, coefs = zeros("i", n_outputs + 1), zeros("H", n_terms), zeros("f", n_terms)
    t = 0
    for m in range(n_outputs):
        for position, i in enumerate(rows):
            coef = solution.coef(m, i)
            if coef:
                index[t], coefs[t] = position, coef
                t += 1
        starts[m + 1] = t
    if not isfinite(sum(coefs) + sum(solution.biases)):
        raise OverflowError("a coefficient overflowed; scale the data")
    return Terms(starts, index, coefs, solution.biases)
