from array import array

from tests.matrix.checks import Chance, filled

LEAF = 65535


def results(ops):
    """Three whole trees of depth 3. A leaf's link is a class, or from 3 on a row of shares."""
    chance, features, links = Chance(), array("H"), array("i")
    for root in (0, 15, 30):
        for node in range(15):
            features.append(chance.between(0, 4) if node < 7 else LEAF)
            links.append(root + 2 * node + 1 if node < 7 else chance.between(0, 6))
    roots, shares, sums = array("i", [0, 15, 30]), chance.edgy("B", 12, 0, 255), filled("i", 4)
    values, biases = chance.edgy("h", 21, -32767, 32767), array("i", [-70000, 0, 5])
    for low, high in ((-128, 127), (-1, 1)):
        nodes = roots, features, chance.noise("b", 45, low, high), links
        for _ in range(20):
            row = chance.edgy("b", 5, low, high)
            ops.tree_votes(row, nodes + (shares, 3, 3), sums)
            yield sums
            for k, width in ((1, 1), (2, 1), (3, 3)):
                ops.tree_sums(row, nodes + (values, biases, 3, k, width), sums)
                yield sums
