"""Gradient boosting (Friedman, 2001 and 2002).

    minimise  sum_i loss(y_i, F(x_i)),  where F is a bias plus a sum of trees

In each round, each output gets a tree that is fitted to its residuals, which are minus the loss's
slopes. A leaf then takes `rate` times the step that is best for the loss of its rows.
"""

from tinyml.core.buffers import copy, index_bytes, index_type, view, zeros
from tinyml.core.generator import Generator
from tinyml.ops.vectors import scratch
from tinyml.solvers.trees.binned_splits import BinnedSplitter, binned_splitter_bytes
from tinyml.solvers.trees.forest import Planter, forest_bytes
from tinyml.solvers.trees.growth import Grower, grower_bytes, most_leaves

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Floats, Ints, Values
    from tinyml.core.progress import Progress
    from tinyml.matrix import Matrix
    from tinyml.solvers.trees.splitting import Rules

LARGEST_STEP = 1e16  # beyond which its square would soon overflow 32 bits


class Loss:
    """What boosting minimises. It keeps track of F for every row."""

    weights: "Values | None" = None  # of the rows, unless each weighs 1

    def __init__(self, n: int, n_outputs: int) -> None:
        self.n_outputs = n_outputs
        self.residuals: list[Floats] = [scratch("f", n) for _ in range(n_outputs)]

    def group_of(self, i: int) -> int:
        """Row i's class, if it has one. Each is held out in proportion."""
        return 0

    def start(self, order: "Ints", count: int) -> "list[float]":
        """Set F to the constants that are best for the rows order[:count], and return those."""
        raise NotImplementedError

    def set_residuals(self, order: "Ints", count: int) -> None:
        """Those of the rows order[:count]."""
        raise NotImplementedError

    def best_step(self, order: "Ints", start: int, stop: int, m: int) -> float:
        """What to add to output m of the rows order[start:stop]."""
        raise NotImplementedError

    def move(self, rows: "Sequence[int]", m: int, step: float) -> None:
        """Add the step to output m of these rows."""
        raise NotImplementedError

    def mean(self, rows: "Sequence[int]") -> float:
        """The mean loss of these rows."""
        raise NotImplementedError


class BoostingPlan:
    """At most `n_rounds`, each on the share `subsample` of the rows.

    With a `patience`, the share `held_share` of the rows is held out. Boosting ends at a round
    whose loss on those is not lower, by more than `tol`, than in any of the `patience` before it.
    """

    def __init__(
        self,
        n_rounds: int,
        rate: float,
        subsample: float,
        patience: "int | None",
        held_share: float,
        tol: float,
    ) -> None:
        self.n_rounds = n_rounds
        self.rate = rate
        self.subsample = subsample
        self.patience = patience
        self.held_share = held_share
        self.tol = tol


def boosting_bytes(n: int, d: int, n_outputs: int, rules: "Rules", n_rounds: int) -> int:
    """With a loss that has a number and a residual for each row and output."""
    trees = binned_splitter_bytes(n, d) + grower_bytes(n, d, rules) + forest_bytes(d)
    steps = 8 * most_leaves(n, rules)
    return trees + steps + index_bytes(n) + 8 * n * n_outputs + 8 * n_rounds


class Boosting(Planter):
    """`rows` lists a round's `n_drawn` rows, the rest of the `n_taught`, and those held out."""

    def __init__(
        self,
        X: "Matrix",
        loss: Loss,
        rules: "Rules",
        schedule: BoostingPlan,
        seed: "int | None",
        progress: "Progress",
    ) -> None:
        self.loss = loss
        self.schedule = schedule
        self.seed = seed
        self.rows = zeros(index_type(X.n_rows), X.n_rows)
        self.steps = zeros("f", 2 * most_leaves(X.n_rows, rules))  # by node, in the latest tree
        self.losses = zeros("f", schedule.n_rounds)  # after each round, on its own rows
        self.held_losses = zeros("f", schedule.n_rounds)
        self.splitter = BinnedSplitter(X, rules, loss.weights)
        self.grower = Grower(self.splitter, progress)
        self.splitter.sort_into_bins(progress)

    def restart(self) -> None:
        self.generator, n = Generator(self.seed), len(self.rows)
        for i in range(n):
            self.rows[i] = i
        self.n_taught = self._hold_out() if self.schedule.patience else n
        self.n_drawn = max(1, int(self.schedule.subsample * self.n_taught))
        copy(self.splitter.order, 0, self.rows, 0, n)
        self.biases = self.loss.start(self.splitter.order, self.n_taught)

    def plant(self, tree: int) -> None:
        loss, order, n_drawn = self.loss, self.splitter.order, self.n_drawn
        round_number, m = divmod(tree, loss.n_outputs)
        if m == 0:
            self.generator.shuffle(self.rows, self.n_taught, n_drawn)
        copy(order, 0, self.rows, 0, n_drawn)
        if m == 0:
            loss.set_residuals(order, n_drawn)
        self.splitter.histograms.take(loss.residuals[m])
        self.grower.grow(n_drawn, self.generator)
        self._take_steps(m)
        if m == loss.n_outputs - 1:
            self.losses[round_number] = loss.mean(view(self.rows, 0, n_drawn))
            if self.schedule.patience:
                held = view(self.rows, self.n_taught, len(self.rows))
                self.held_losses[round_number] = loss.mean(held)

    def leaf(self, node: int) -> "list[float]":
        return [self.steps[node]]

    def is_done(self, n_trees: int) -> bool:
        n_rounds, unfinished = divmod(n_trees, self.loss.n_outputs)
        if unfinished:
            return False
        if n_rounds == self.schedule.n_rounds or self.grower.progress.stopped:
            return True
        patience, latest = self.schedule.patience, n_rounds - 1
        if not patience or latest < patience:
            return False
        worst = max(view(self.held_losses, latest - patience, latest))
        return self.held_losses[latest] + self.schedule.tol >= worst

    def importance_unit(self) -> float:
        """A tree has as much say as it gains."""
        return self.n_drawn

    def _take_steps(self, m: int) -> None:
        """Find each leaf's step, and move every row by that of its leaf."""
        grower, loss, order = self.grower, self.loss, self.splitter.order
        for node in range(grower.n_nodes):
            if not grower.links[node]:
                start, stop = grower.starts[node], grower.stops[node]
                step = self.schedule.rate * loss.best_step(order, start, stop, m)
                if not abs(step) < LARGEST_STEP:
                    raise OverflowError("lower learning_rate")
                self.steps[node] = step
                loss.move(view(order, start, stop), m, self.steps[node])
        for i in view(self.rows, self.n_drawn, len(self.rows)):
            loss.move((i,), m, self.steps[grower.leaf_of(i)])

    def _hold_out(self) -> int:
        """Move a share of each class, but never all of it, to the end. Returns the rows left."""
        rows, share, n = self.rows, self.schedule.held_share, len(self.rows)
        sizes: dict[int, int] = {}
        for group in map(self.loss.group_of, rows):
            sizes[group] = sizes.get(group, 0) + 1
        wanted = {group: min(int(share * size + 0.5), size - 1) for group, size in sizes.items()}
        self.generator.shuffle(rows, n)
        n_left = n
        for at in range(n - 1, -1, -1):
            group = self.loss.group_of(rows[at])
            if wanted[group]:
                wanted[group] -= 1
                n_left -= 1
                rows[at], rows[n_left] = rows[n_left], rows[at]
        if n_left == n:
            raise ValueError("validation_fraction holds out none of the %d rows" % n)
        return n_left
