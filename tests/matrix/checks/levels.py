from array import array

from tests.matrix.checks import Chance, filled


def results(ops):
    """Powers of every size, and windows that are silent, flat and deeper than their floor."""
    chance = Chance()
    powers = array("i", list(range(18)) + [chance.between(0, 1 << bits) for bits in range(5, 30)])
    levels = filled("H", len(powers) + 3)
    ops.put_levels(powers, len(powers), 1024, levels, 2)
    yield (levels,)
    for n_frames, n_bands, depth in ((1, 1, 1), (5, 3, 127), (9, 4, 96)):
        for low, high in ((0, 0), (0, 3000), (1000, 1150)):
            count = n_frames * n_bands
            levels, row = chance.edgy("H", count + 3, low, high), filled("b", count + 1)
            ops.fill_window(levels, 2, n_frames, n_bands, depth, row)
            yield (row,)
