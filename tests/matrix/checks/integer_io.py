from array import array

from tinyml.ops.integer import IntegerOps
from tests.matrix.checks import Chance, filled

reference = IntegerOps()


def results(ops):
    rows = [array(code, [1, 127, 5]) for code in "bBhi"] + [array("b", [1, -128, -1]), (1, -2, 3)]
    rows += [array("B", [1, 128, 0]), array("h", [1, 2, 256]), array("f", [1, 2, 3]), {1, 2, 3}]
    for row in rows + [bytearray([0, 0, 200]), [1, 2, 1 << 70], [1, 2, None], [0, 0, 128], "abc"]:
        out = filled("b", 3)
        yield out if ops.take(row, out, 3) else None

    chance = Chance()
    for reach in (2, 1000, 1 << 28) * 3:
        values = chance.edgy("i", 7, -reach, reach)
        yield [ops.largest(values, 6, floor) for floor in (-1 << 30, 1, 99999)]
