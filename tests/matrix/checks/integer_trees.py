from array import array

from tinyml.ops.integer import IntegerOps
from tests.matrix.checks import Chance, Fields, filled

reference = IntegerOps()
LEAF = 65535


def results(ops):
    """Three whole trees of depth 3. A leaf's link is a class, or from 3 on a row of shares."""
    chance, features, links = Chance(), array("H"), array("i")
    for root in (0, 15, 30):
        for node in range(15):
            features.append(chance.between(0, 4) if node < 7 else LEAF)
            links.append(root + 2 * node + 1 if node < 7 else chance.between(0, 6))
    model = Fields(n_outputs=3, n_trees=3, roots=array("i", [0, 15, 30]), votes=filled("i", 4))
    model.features, model.links, model.shares = features, links, chance.edgy("B", 12, 0, 255)
    for low, high in ((-128, 127), (-1, 1)):
        model.thresholds = chance.noise("b", 45, low, high)
        for _ in range(20):
            yield ops.tree_votes(model, chance.edgy("b", 5, low, high))
