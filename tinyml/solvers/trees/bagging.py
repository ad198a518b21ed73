"""A random forest (Breiman, 2001): trees grown on resampled rows, each from its own seed."""

from tinyml.core.generator import Generator
from tinyml.solvers.trees.forest import Planter, forest_bytes
from tinyml.solvers.trees.growth import Grower, grower_bytes
from tinyml.solvers.trees.splitting import splitter_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.progress import Progress
    from tinyml.solvers.trees.splitting import Leaf, Rules, SortingSplitter

SEEDS = 1 << 29


def bagging_bytes(n: int, d: int, rules: "Rules") -> int:
    return splitter_bytes(n, d) + n + grower_bytes(n, d, rules) + forest_bytes(d)


class Bagging(Planter):
    """Each tree has `n_drawn` rows, drawn with replacement; or with None, every row once."""

    def __init__(
        self,
        splitter: "SortingSplitter",
        n_trees: int,
        n_drawn: "int | None",
        seed: "int | None",
        progress: "Progress",
    ) -> None:
        self.splitter = splitter
        self.grower = Grower(splitter, progress)
        self.n_trees = n_trees
        self.n_drawn = n_drawn
        self.seed = seed

    def restart(self) -> None:
        self.seeds = Generator(self.seed)

    def plant(self, tree: int) -> None:
        generator = Generator(self.seeds.below(SEEDS))
        self.grower.grow(self._draw(generator), generator, may_stop=self.n_trees == 1)

    def leaf(self, node: int) -> "Leaf":
        return self.splitter.leaf(self.grower.starts[node], self.grower.stops[node])

    def _draw(self, generator: Generator) -> int:
        """Put a tree's rows first in the splitter's order. Returns how many differ."""
        order, copies = self.splitter.order, self.splitter.copies
        n = len(order)
        for i in range(n):
            copies[i] = 0 if self.n_drawn else 1
        for _ in range(self.n_drawn or 0):
            drawn = generator.below(n)
            copies[drawn] += 1
        count = 0
        for i in range(n):
            if copies[i]:
                order[count] = i
                count += 1
        return count
