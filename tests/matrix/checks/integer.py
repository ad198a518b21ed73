from array import array

from tinyml.ops.integer import IntegerOps
from tests.matrix.checks import Chance, Fields, filled

reference = IntegerOps()


def results(ops):
    yield from sums_of_rows(ops, Chance())
    yield from models(ops, Chance())


def sums_of_rows(ops, chance):
    levels, index = chance.edgy("b", 400, -128, 127), array("H", [4, 3, 0, 3, 2])
    for width in list(range(1, 20)) + [31, 64]:
        for at in range(4):  # rows and queries at every alignment
            query, out = memoryview(levels)[330 + at : 330 + at + width], filled("i", 4)
            for how in range(4):
                ops.row_sums(levels, at % 3 if how & 2 else at, index, query, width, out, 3, how)
                yield out
    ops.row_sums(levels, 0, index, levels, 5, out, 0, 0)  # no rows
    yield out
    for how in range(2):  # the widest rows, and the largest sums
        ops.row_sums(filled("b", 8192, -128), 0, index, filled("b", 8192, 127), 8192, out, 1, how)
        yield out


def models(ops, chance):
    knots, byte_knots = chance.edgy("h", 257, -32768, 32767), chance.noise("h", 514, -128, 127)
    for low, shift, squared in ((0, 0, 1), (0, 6, 1), (0, 29, 1), (900, 5, 1), (-40000, 4, 0)):
        rows, query = chance.edgy("b", 90, -128, 127), chance.edgy("b", 9, -128, 127)
        machine = Fields(n_inputs=9, n_vectors=6, squared=squared, vectors=rows, knots=knots)
        machine.low, machine.shift, machine.values = low, shift, filled("i", 7)
        values = ops.kernel_values(machine, query)
        yield values
        coefs, index = chance.edgy("h", 4, -8000, 8000), array("H", [5, 0, 2, 2])
        yield [ops.weighted(coefs, index, values, *span) for span in ((0, 0), (0, 1), (1, 4))]

        network = Fields(widths=[9, 6, 4, 3], weights=rows, knots=byte_knots)
        network.lows, network.shifts = [low, -30000], [shift, 4]
        network.biases = array("i", [1 << 28, -1 << 28] + list(chance.noise("i", 11, -999, 999)))
        network.sums, network.levels = filled("i", 7), filled("b", 7)
        yield ops.network_sums(network, query), network.levels
