from array import array

from tests.matrix.checks import Chance, filled

# Each layer's rows, run, line, count, n_down, n_across, down, across and shift.
PICTURE = (
    [2, 4, 10, 9, 2, 2, 20, 4, 7],
    [2, 9, 18, 16, 1, 2, 0, 9, 8],
    [1, 16, 32, 3, 1, 2, 0, 16, 0],
)
SERIES = ([1, 3, 40, 1, 1, 5, 0, 2, 0], [1, 5, 5, 8, 1, 1, 0, 0, 0])
ALONE = ([4, 10, 10, 11, 1, 1, 0, 0, 0],)


def results(ops):
    chance = Chance()
    for layers in (PICTURE, SERIES, ALONE):
        plan = array("i", [size for layer in layers for size in layer])
        weights = chance.edgy("B", sum(rows * run * n for rows, run, _, n, *_ in layers), 0, 255)
        biases = chance.noise("i", 28, -9000, 9000)
        biases[2], biases[3] = 1 << 28, -1 << 28
        network = (plan, len(layers), weights, biases, filled("b", 37), filled("b", 33))
        for low, high in ((-128, 127), (0, 0), (-1, 1), (0, 40)):
            sums = filled("i", 12)
            ops.filter_sums(chance.edgy("b", 40, low, high), network + (filled("i", 60),), sums)
            yield sums
