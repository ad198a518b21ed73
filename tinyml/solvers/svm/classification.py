"""Support vector classification, as two-class problems for the SMO solver.

    maximise    sum_i a_i - (1/2) sum_ij a_i a_j y_i y_j K_ij
    subject to  0 <= a_i <= C_i, and sum_i a_i y_i = 0

With beta_i = a_i y_i this is SMO's problem, for target_i = y_i and limit_i = C_i y_i. There is one
for each pair of classes, or for each class against the rest.
"""

from tinyml.core.buffers import zeros
from tinyml.solvers.svm.dual import DualSolution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints, Values
    from tinyml.solvers.svm.smo import SMO

THE_REST = -1  # as a problem's negative class


def classification_bytes(n: int, k: int, one_vs_rest: bool) -> int:
    """Besides SMO's: each row's coefficients, and each problem's bias and steps."""
    n_problems = k if one_vs_rest and k > 2 else k * (k - 1) // 2
    return 4 * n * _places(k, one_vs_rest) + 8 * n_problems


def _places(k: int, one_vs_rest: bool) -> int:
    """The problems that a row takes part in. For a single one, SMO's own beta serves."""
    return 0 if k == 2 else k if one_vs_rest else k - 1


class ClassSolution(DualSolution):
    """Each problem has a negative and a positive class, and makes one output."""

    def __init__(self, ids: "Ints", k: int, one_vs_rest: bool) -> None:
        if one_vs_rest and k > 2:
            self.problems = [(THE_REST, c) for c in range(k)]
        else:
            self.problems = [(low, high) for low in range(k) for high in range(low + 1, k)]
        self.ids = ids
        self.n_classes = k
        self.steps = zeros("i", len(self.problems))
        coefs: Floats = zeros("f", len(ids) * _places(k, one_vs_rest))
        DualSolution.__init__(self, len(ids), coefs, zeros("f", len(self.steps)), self.steps, True)

    def place(self, m: int, i: int) -> int:
        """Where in `coefs` row i has its beta for problem m; -1 if it takes no part.

        As in LIBSVM, a row keeps its k - 1 pairs in the order of the other class.
        """
        negative, positive = self.problems[m]
        c = self.ids[i]
        if negative == THE_REST:
            return positive * self.n + i if c < self.n_classes else -1
        if c == positive:
            return negative * self.n + i
        return (positive - 1) * self.n + i if c == negative else -1

    def coef(self, m: int, i: int) -> float:
        at = self.place(m, i)
        return self.coefs[at] if at >= 0 else 0.0

    def class_of(self, i: int) -> int:
        return self.ids[i]


def classify(smo: "SMO", ids: "Ints", costs: "Values", one_vs_rest: bool) -> DualSolution:
    """`ids` has each row's class, and `costs` each class's C. A row of no class takes no part."""
    solution = ClassSolution(ids, len(costs), one_vs_rest)
    if len(costs) == 2:  # a single problem leaves its answer in SMO's own buffer
        solution.coefs = smo.beta
    for m in range(len(solution.problems)):
        _solve(smo, solution, m, costs)
    return solution


def _solve(smo: "SMO", solution: ClassSolution, m: int, costs: "Values") -> None:
    """Problem m. SMO's variable v stands for the row index[v]."""
    ids, index = solution.ids, smo.index
    negative, positive = solution.problems[m]
    count = 0
    for i, c in enumerate(ids):
        if c == positive or c == negative or (negative == THE_REST and c < len(costs)):
            index[count] = i
            count += 1

    def y(v: int) -> float:
        return 1.0 if ids[index[v]] == positive else -1.0

    def limit(v: int) -> float:
        c = ids[index[v]]
        return costs[c] if c == positive else -costs[c]

    solution.steps[m] = smo.solve(count, y, limit, 0.0)
    solution.biases[m] = smo.bias()
    solution.converged = solution.converged and smo.converged()
    for v in range(count - 1, -1, -1):  # downwards, since `coefs` may be `beta` itself
        beta, smo.beta[v] = smo.beta[v], 0.0
        solution.coefs[solution.place(m, index[v])] = beta
