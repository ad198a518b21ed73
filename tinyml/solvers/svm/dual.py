"""What a kernel solver finds, and the terms of the model that follow from it."""

from math import isfinite

from tinyml.core.buffers import packed, tidy, zeros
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
        self.n_steps = packed("i", solution.n_steps)
        self.converged = solution.converged


def support_of(solution: DualSolution) -> Support:
    """It shares no buffer with the solution, all of whose room can so go to the model."""
    used, n_terms = zeros("B", solution.n), 0
    for at, coef in enumerate(solution.coefs):
        if coef:
            used[at % solution.n] = 1
            n_terms += 1
    tidy()
    rows, biases = zeros("H", sum(used)), packed("f", solution.biases)
    terms = Terms(zeros("i", len(biases) + 1), zeros("H", n_terms), zeros("f", n_terms), biases)
    support = Support(rows, [0] * solution.n_classes, terms, solution)
    position = 0
    for c in range(solution.n_classes):
        for i in range(solution.n):
            if used[i] and solution.class_of(i) == c:
                rows[position] = i
                support.class_sizes[c] += 1
                position += 1
    _fill(terms, solution, rows)
    tidy()  # the model's vectors come next
    return support


def _fill(terms: Terms, solution: DualSolution, rows: "Ints") -> None:
    t = 0
    for m in range(len(terms.biases)):
        for position, i in enumerate(rows):
            coef = solution.coef(m, i)
            if coef:
                terms.index[t], terms.coefs[t] = position, coef
                t += 1
        terms.starts[m + 1] = t
    if not isfinite(sum(terms.coefs) + sum(terms.biases)):
        raise OverflowError("a coefficient overflowed; scale the data")
