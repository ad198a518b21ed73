from tinyml.signal.resampling import MAX_LEVEL, box_area, box_width
from tests.matrix.checks import Chance, Fields, filled


def box_areas(samples, n, exponent, out, start, m, divisor):
    """What signal/resampling.py does where it has no twin."""
    levels = [x << exponent if exponent > 0 else x >> -exponent for x in samples]
    rises = [min(max(level - levels[0], -MAX_LEVEL), MAX_LEVEL) for level in levels]
    for point in range(m):
        out[start + point] = box_area(lambda i: rises[i], n, m, point) // divisor


reference = Fields(box_areas=box_areas)


def results(ops):
    chance = Chance()
    for n, m in ((1, 1), (1, 5), (7, 1), (7, 7), (5, 16), (50, 9)):
        for exponent, reach in ((0, 32767), (14, 32767), (5, 3000), (-3, 3000), (-14, 32767)):
            samples, out = chance.edgy("h", n, -reach - 1, reach), filled("i", m + 3)
            for divisor in (1, box_width(n, m)):
                ops.box_areas(samples, n, exponent, out, 2, m, divisor)
                yield out
