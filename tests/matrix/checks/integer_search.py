from tinyml.ops.integer import IntegerOps
from tests.matrix.checks import Chance, filled

reference = IntegerOps()


def results(ops):
    chance = Chance()
    for levels in (chance.edgy("b", 400, -128, 127), chance.noise("b", 400, -1, 1)):  # and ties
        for width in (1, 2, 3, 7, 8, 9, 16, 19, 31):
            for at in range(4):  # rows and queries at every alignment
                rows, query = memoryview(levels)[at:], memoryview(levels)[330 + at :]
                for metric, k in ((0, 1), (0, 4), (0, 10), (at, 3)):
                    found, far = filled("i", k + 1), filled("i", k + 1)
                    ops.nearest(rows, 10, query, width, metric, k, found, far)
                    yield found, far
