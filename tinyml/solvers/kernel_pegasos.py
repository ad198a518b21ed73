"""Kernel Pegasos on a budget (Wang, Crammer and Vucetic, 2012).

    minimise  alpha |f|^2 / 2 + mean of max(0, 1 - (f_y(x) - max of the other f_c(x)))

with f_c(x) = sum_v coefs[c, v] K(vector_v, x). Step t shrinks every coefficient by 1 - 1 / t, and a
row inside the margin becomes a vector with the coefficients +-1 / (alpha t). To make room for it,
the lightest vector merges with the one of its class that loses least by it.
"""

from math import sqrt

from tinyml.core import INFINITY, packed, view, zeros
from tinyml.core.storage import numbered
from tinyml.ops.linear import dot, scale
from tinyml.solvers import MAX_STEPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Buffer, Data, Row


class BudgetRule:
    """Trains a kernel model in which every output has a term for every vector."""

    def __init__(self, model: "Data") -> None:
        self.model, self.budget, self.coefs = model, model.sizes[2], model.arrays[3]
        self.masses, self.owners = zeros("f", self.budget), zeros("H", self.budget)
        self.m, self.steps = 1, 0
        self.state: list[Buffer] = []

    def resize(self, m: int) -> None:
        self.m = m
        self.model.sizes[3] = m * self.budget

    def step(self, row: "Row", c: int, settings: "Data") -> None:
        t = self.steps = min(self.steps + 1, MAX_STEPS)
        budget, coefs, values = self.budget, self.coefs, self.model.apply(row)
        scores = [dot(coefs, m * budget, values) for m in range(self.m)]
        scale(coefs, 0, self.m * budget, 1.0 - 1.0 / t)
        if self.m == 1:
            signs = [(0, 1.0 if c else -1.0)]
        else:
            own, scores[c] = scores[c], -INFINITY
            signs = [(c, 1.0), (scores.index(max(scores)), -1.0)]
            scores[c] = own
        if sum([sign * scores[m] for m, sign in signs]) < 1.0:
            v = self._free_slot()
            self._put(v, row)
            for m, sign in signs:
                coefs[m * budget + v] = sign / (settings.alpha * t)

    def train(self, job: "Data", chance: "Generator", settings: "Data") -> int:
        order, passes = numbered(job.X.n_rows), 0
        while passes < settings.max_iter and not job.stopped:
            chance.shuffle(order, len(order))
            passes += 1
            for i in order:
                self.step(job.X._row(i), job.y[i], settings)
                if job.tick():
                    break
        return passes

    def _put(self, v: int, row: "Data") -> None:
        self.model.arrays[0][v * len(row) : (v + 1) * len(row)] = packed("f", row)
        self.model.rows.changed(v)

    def _free_slot(self) -> int:
        """A vector whose coefficients are all zero: one not yet used, or one merged away."""
        budget, coefs, masses = self.budget, self.coefs, self.masses
        sizes = [0] * max(self.m, 2)
        for light in range(budget):
            own = [coefs[at] for at in range(light, self.m * budget, budget)]
            masses[light] = sqrt(sum([coef * coef for coef in own]))
            if not masses[light]:
                break
            self.owners[light] = own.index(max(own)) if self.m > 1 else int(own[0] > 0)
            sizes[self.owners[light]] += 1
        else:  # a class's only vector is spared, or a new class could never gain weight
            light = min(range(budget), key=lambda v: (sizes[self.owners[v]] < 2, masses[v], v))
            self._merge(light)
        for at in range(light, self.m * budget, budget):
            coefs[at] = 0.0
        return light

    def _merge(self, light: int) -> None:
        model, masses, budget = self.model, self.masses, self.budget
        rows, kernel = model.rows, model.kernel
        x, a = rows.row(light), masses[light]
        values, K_xx = model.apply(x), rows.diagonal(kernel, light)
        least, partner = INFINITY, -1
        for v in range(budget):
            if v != light and self.owners[v] == self.owners[light]:
                apart = abs(K_xx + rows.diagonal(kernel, v) - 2.0 * values[v])
                cost = apart * masses[v] / (a + masses[v])
                if cost < least:
                    least, partner = cost, v
        if partner < 0:  # the budget is below the number of classes, so it is simply dropped
            return
        # They meet at z = h x + (1 - h) other. Under RBF, K(x, z) = K(x, other) ** (1 - h)^2.
        other, b, K = rows.row(partner), masses[partner], values[partner]
        h = a / (a + b)
        for _ in range(4 if kernel[0] == 2 else 0):
            pull = a * K ** ((1.0 - h) * (1.0 - h))
            h = pull / (pull + b * K ** (h * h)) if pull else 0.0
        self._put(light, [h * p + (1.0 - h) * q for p, q in zip(x, other)])
        z, K_zz = rows.row(light), rows.diagonal(kernel, light)
        # The new coefficient is the projection of the two old terms on K(z, .).
        from_other = model.apply(z)[partner]
        from_x = model.apply(x)[light]
        if K_zz < 1e-6 or kernel[0] == 3:  # a sigmoid is no inner product
            from_x = from_other = K_zz = 1.0
        self._put(partner, view(model.arrays[0], light * len(x), (light + 1) * len(x)))
        coefs = self.coefs
        for at in range(0, self.m * budget, budget):
            merged = coefs[at + light] * from_x + coefs[at + partner] * from_other
            coefs[at + partner] = merged / K_zz
