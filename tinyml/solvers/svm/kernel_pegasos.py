"""Kernel Pegasos on a budget (Wang, Crammer and Vucetic, 2012).

    minimise  alpha |f|^2 / 2 + mean of max(0, 1 - (f_y(x) - max of the other f_c(x)))

with f_c(x) = sum_v coefs[c, v] K(vector_v, x). Step t shrinks every coefficient by 1 - 1 / t, and a
row inside the margin becomes a vector with the coefficients +-1 / (alpha t). To make room for it,
the lightest vector merges with the one of its class that loses least by it.
"""

from math import sqrt

from tinyml.core.buffers import INFINITY, numbered, packed, zeros
from tinyml.core.kernels import RBF, SIGMOID
from tinyml.core.labels import sign_for
from tinyml.core.progress import MAX_STEPS
from tinyml.ops.rows import Rows, Sums
from tinyml.ops.vectors import dot, scale
from tinyml.models.kernel import KernelModel
from tinyml.models.terms import Terms
from tinyml.solvers.primal import PrimalSolution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Ints, Row, Values
    from tinyml.core.kernels import Kernel
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix


def empty_model_bytes(d: int, n_outputs: int, budget: int) -> int:
    return 4 * budget * d + 4 * (n_outputs + 1) + 6 * n_outputs * budget + 4 * n_outputs + 8


def budgeted_bytes(budget: int) -> int:
    """Each vector's kernel value, mass and owner."""
    return 10 * budget


def empty_model(d: int, n_outputs: int, budget: int, kernel: "Kernel") -> KernelModel:
    """A model in which every output has a term for every vector, and all are still 0."""
    vectors = zeros("f", budget * d)
    starts = packed("i", range(0, (n_outputs + 1) * budget, budget))
    index = zeros("H", n_outputs * budget)
    for t in range(len(index)):
        index[t] = t % budget
    coefs = zeros("f", len(index))
    model = KernelModel(d, kernel, vectors, Terms(starts, index, coefs, zeros("f", n_outputs)))
    model.sums = Sums(starts, index, coefs)  # a twin's copy would go out of date
    return model


class Budgeted:
    """Trains a model from `empty_model`. A vector's mass is the length of its coefficients."""

    def __init__(self, model: KernelModel) -> None:
        self.model = model
        self.budget = model.n_vectors
        self.coefs = model.terms.coefs
        self.masses = zeros("f", self.budget)
        self.owners = zeros("H", self.budget)  # the class that each vector speaks for

    def step(self, row: "Row", c: int, alpha: float, t: int) -> None:
        """Learn a row of class c."""
        budget, coefs, n_outputs = self.budget, self.coefs, self.model.n_outputs
        values = self.model.apply(row)
        scores = [dot(coefs, m * budget, values) for m in range(n_outputs)]
        scale(coefs, 0, n_outputs * budget, 1.0 - 1.0 / t)
        if n_outputs == 1:
            signs = [(0, sign_for(0, n_outputs, c))]
        else:
            others = [-INFINITY if m == c else score for m, score in enumerate(scores)]
            signs = [(c, 1.0), (others.index(max(others)), -1.0)]
        if sum([sign * scores[m] for m, sign in signs]) < 1.0:
            v = self._free_slot()
            self.put(v, row)
            for m, sign in signs:
                coefs[m * budget + v] = sign / (alpha * t)

    def put(self, v: int, row: "Values") -> None:
        self.model.vectors[v * len(row) : (v + 1) * len(row)] = packed("f", row)
        self.model.rows.changed(v)

    def _free_slot(self) -> int:
        """A vector whose coefficients are all zero: one not yet used, or one merged away."""
        budget, n_outputs = self.budget, self.model.n_outputs
        coefs, masses = self.coefs, self.masses
        sizes = [0] * max(n_outputs, 2)
        for light in range(budget):
            own = [coefs[at] for at in range(light, n_outputs * budget, budget)]
            masses[light] = sqrt(sum([coef * coef for coef in own]))
            if not masses[light]:
                break
            self.owners[light] = own.index(max(own)) if n_outputs > 1 else int(own[0] > 0)
            sizes[self.owners[light]] += 1
        else:  # a class's only vector is spared, or a new class could never gain weight
            light = min(range(budget), key=lambda v: (sizes[self.owners[v]] < 2, masses[v], v))
            self._merge(light)
        for at in range(light, n_outputs * budget, budget):
            coefs[at] = 0.0
        return light

    def _partner(self, light: int, values: "Values") -> int:
        """The vector of its class that loses least by a merge, or -1. `values` are K with each."""
        rows, kernel, masses = self.model.rows, self.model.kernel, self.masses
        K_xx = rows.diagonal(kernel, light)
        least, partner = INFINITY, -1
        for v in range(self.budget):
            if v != light and self.owners[v] == self.owners[light]:
                apart = abs(K_xx + rows.diagonal(kernel, v) - 2.0 * values[v])
                cost = apart * masses[v] / (masses[light] + masses[v])
                if cost < least:
                    least, partner = cost, v
        return partner

    def _merge(self, light: int) -> None:
        model, coefs, budget = self.model, self.coefs, self.budget
        rows, kernel = model.rows, model.kernel
        x, a = rows.row(light), self.masses[light]
        values = model.apply(x)
        partner = self._partner(light, values)
        if partner < 0:  # the budget is below the number of classes, so it is simply dropped
            return
        # They meet at z = h x + (1 - h) other. Under RBF, K(x, z) = K(x, other) ** (1 - h)^2.
        other, b, K = rows.row(partner), self.masses[partner], values[partner]
        h = a / (a + b)
        for _ in range(4 if kernel.kind == RBF else 0):
            pull = a * K ** ((1.0 - h) * (1.0 - h))
            h = pull / (pull + b * K ** (h * h)) if pull else 0.0
        self.put(light, [h * p + (1.0 - h) * q for p, q in zip(x, other)])
        z, K_zz = rows.row(light), rows.diagonal(kernel, light)
        # The new coefficient is the projection of the two old terms on K(z, .).
        merged_row = Rows(model.vectors, len(z), 1, light * len(z))
        from_x, from_other = [merged_row.kernel_values(kernel, old, [0.0])[0] for old in (x, other)]
        if K_zz < 1e-6 or kernel.kind == SIGMOID:  # a sigmoid is no inner product
            from_x = from_other = K_zz = 1.0
        self.put(partner, z)
        for at in range(0, model.n_outputs * budget, budget):
            merged = coefs[at + light] * from_x + coefs[at + partner] * from_other
            coefs[at + partner] = merged / K_zz


def kernel_pegasos(
    X: "Matrix",
    ids: "Ints",
    model: KernelModel,
    alpha: float,
    n_epochs: int,
    generator: "Generator",
    progress: "Progress",
) -> PrimalSolution:
    """Train a model from `empty_model` in shuffled passes. The weights are its coefficients."""
    learner, order = Budgeted(model), numbered(X.n_rows)
    t = epoch = 0
    while epoch < n_epochs and not progress.stopped:
        generator.shuffle(order, len(order))
        epoch += 1
        for i in order:
            t = min(t + 1, MAX_STEPS)
            learner.step(X._row(i), ids[i], alpha, t)
            if progress.tick():
                break
    return PrimalSolution(model.terms.coefs, epoch, n_steps=t)
