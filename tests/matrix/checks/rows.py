from array import array

from tinyml.ops import rows as reference
from tests.matrix.checks import Chance, filled

EDGES = [0.0, -0.0, 1.0, -1.0, 1 - 2.0**-24, 2.0**-25, 3 * 2.0**-26, 4097.0, 2.0**-63, 2.0**63]
EXTREMES = [2.0**-126, 2.0**-140, 3e38, -3e38, 2.0**127, float("inf"), float("nan")]


def tables():
    """Each has 12 rows of 5: of like sizes, of unlike, of few digits, which tie, and of edges."""
    chance = Chance()
    for bits, spread in ((24, 0), (24, 2), (24, 14), (13, 1), (13, 6), (2, 13)):
        digits = chance.noise("i", 60, -1 << bits, 1 << bits)
        yield array("f", [n * 2.0 ** (chance.between(-spread, spread) - bits) for n in digits])
    for pool in (EDGES, EDGES * 3 + EXTREMES):
        yield array("f", [pool[chance.between(0, len(pool) - 1)] for _ in range(60)])
    yield chance.noise("b", 60, -128, 127)
    yield chance.noise("i", 60, -128, 127)
    yield array("d", range(60))


def same(ours, theirs):
    return all(a == b or (a != a and b != b) for a, b in zip(ours, theirs))


def results(ops):
    """Single precision rounds at each step, so the judge is the reference on the same core."""
    for data in tables():
        pair = [kind(data, 5, 1, 5) for kind in (ops.Rows, reference.Rows)]
        for i in range(11):
            query = tuple(data[5 * i : 5 * i + 5])
            for index in ([i], [10 - i, 3]):
                for rows in pair:
                    rows.select(array("H", index), len(index))
                yield same(*[rows.dots(query, filled("f", 2)) for rows in pair])
                yield same(*[rows.gaussians(query, 0.25, filled("f", 2)) for rows in pair])
