from array import array

from tinyml.ops.byte_layers import MAX_WEIGHT
from tests.matrix.checks import Chance, filled


def results(ops):
    chance = Chance()
    powers = array("H", [32768 >> i // 8 for i in range(128)])
    for width in (1, 2, 7, 8, 9, 19):
        for n in (1, 3):
            for draw in (chance.noise, chance.edgy):
                weights = draw("i", width * n, 0, MAX_WEIGHT)
                inputs, below = filled("i", width + 1), filled("i", width)
                sums, levels = filled("i", n + 1), filled("i", n + 1)
                ops.widen(draw("b", width + 2, -128, 127), 2, inputs, width)
                ops.forward(weights, 0, inputs, width, sums, n)
                ops.rectify(sums, n, levels)
                yield inputs, sums, levels
                yield ops.output_errors(sums, n, chance.between(0, max(n - 1, 1)), powers), sums
                errors = draw("i", n, -1023, 1023)
                ops.backward(weights, errors, width, n, draw("i", width, 0, 127), below)
                yield below
                for rate in (3, (1 << 19) - 1):
                    ops.descend(weights, rate, inputs, width, draw("i", n, -1023, 1023), n)
                    yield weights

    ids = array("H", [2, 65535, 2, 0, 2, 2])
    for c in (0, 1, 2, 65535):
        yield ops.count_of(ids, 5, c), [ops.place_of(ids, 5, c, skip) for skip in range(4)]
