from array import array

from tinyml.signal.fourier import bit_reversed
from tests.matrix.checks import Chance, filled


def results(ops):
    """The steps of signal/integer_bands.py, on loud noise and on quiet noise far from 0."""
    chance = Chance()
    for size, width, shift in ((4, 3, 2), (16, 16, 4), (64, 41, 6)):
        sines, taper = filled("H", size // 2 + 1), filled("H", size)
        ops.fill_sines(sines, size // 2 + 1, 0, size)
        ops.fill_taper(taper, width)
        yield sines, taper
        places, edges = bit_reversed(size // 2), array("H", [0, 1, size // 2, size // 2 + 1])
        for low, high in ((-32768, 32767), (-32768, -32767), (-300, 5000)):
            samples = chance.edgy("h", width + 1, low, high)
            ends, points, powers = filled("i", 3), filled("i", size), filled("i", 4)
            ops.find_ends(samples, 1, width + 1, ends)
            gain = 65535 // (high - low)
            ops.load(points, size, places, samples, 1, low, gain, taper, width, shift)
            yield ends, points
            ops.transform(points, size, sines)
            ops.sum_bands(points, size, sines, edges, powers, 3)
            yield points, powers
