from array import array

from tests.matrix.checks import Chance, filled

ORIGIN, LIMIT = 1 << 29, 1 << 28  # a stored gradient of 0, and the most that one may differ from it


def results(ops):
    """Kernel values of each size up to the largest, with gradients and steps to their limits."""
    chance = Chance()
    for bits in (1, 8, 15, 20, 27) * 4:
        size, peak, reach = chance.between(2, 23), (1 << bits) - 1, LIMIT // 2 - 8
        gradient = chance.edgy("i", size, ORIGIN - reach, ORIGIN + reach)
        can_rise, can_fall = [chance.noise("B", size, 0, 1) for _ in range(2)]
        K_i, K_j, diagonal = [chance.edgy("i", size, -peak, peak) for _ in range(3)]
        active = array("H", [k for k in range(size) if k == 1 or chance.between(0, 4)])
        n, ends = len(active), filled("i", 3)

        pair, down = chance.between(0, 1), (1, 2, 9, 29)[chance.between(0, 3)]
        factor = chance.edgy("i", 1, -LIMIT, LIMIT)[0]
        ops.subtract(gradient, active, n, K_i, K_j, pair, 27 - bits, factor, down)
        yield gradient
        i = ops.extremes(gradient, active, n, can_rise, can_fall, ends)
        yield i, ends
        down = max(bits - 13, 0)
        yield ops.partner(gradient, active, n, can_fall, diagonal, K_i, max(i, 0), 0, down)
        ops.distances(K_j, diagonal, active, n, 1 << 27)
        yield K_j
        yield ops.shrink(gradient, active, n, can_rise, can_fall, ends), active
