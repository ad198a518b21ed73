from array import array

from tests.matrix.checks import Chance, filled


def results(ops):
    """Whole numbers, which often lie on or beside a tie; then far centres, and the extremes."""
    chance = Chance()
    cases = [(list(range(-2, 19)), centre, 16 / 254) for centre in (8, 0, -4)]
    cases += [([11, 9, 7, 300, -300, 0, -0.0, 1e-40], 10, 2), ([0.5, -0.5, 1e-9, -1.5], 0, 1)]
    cases.append(([3e38, -3e38, 1, 0, 2.0**-100], 2.0**-101, 2.0**-104))
    cases.append(([3e38, -3e38, 1, 2.0**100], -(2.0**101), 2.0**96))
    for centre in (0, 3, -700, 101325, -(1 << 23)):
        for reach in (4, 200, 60000):
            row = [centre + chance.between(-reach, reach) for _ in range(12)]
            cases.append((row, centre, chance.between(1, 4000) / 1024))
    for power in range(-30, 30, 3):  # floats, up to and past the last level, and beside ties
        scale = chance.between(1 << 23, (1 << 24) - 1) * 2.0 ** (power - 23)
        steps = [chance.between(-300, 300) / 2 for _ in range(12)] + [-128.5, 126.5, 127.5, 4000]
        cases.append((list(array("f", [scale * each for each in steps])), 0, scale))
        centre, unit = chance.between(-9000, 9000), 2.0**power
        row = [(centre + chance.between(-600, 600)) * unit for _ in range(12)]
        cases.append((tuple(row), centre * unit, chance.between(2, 12) * unit / 2))
    cases.append(([(1 << 24) + 3, 1 << 24, -1 << 24], 1 << 24, 8))
    cases.append(([(1 << 25) + 4095, 1 << 25], 1 << 25, 8192))  # which a float rounds to a tie
    for row, centre, scale in cases:
        n = len(row)
        for typecode, limit in (("b", 128), ("h", 32768)):
            grid = filled("f", n, centre), filled("f", n, scale), filled("f", 5), n, limit
            out = filled(typecode, n)
            yield ops.round_row(row, grid, out), out

    grid, out = (filled("f", 2, 1), filled("f", 2, 1), filled("f", 5), 2, 128), filled("b", 2)
    rows = [[0, bad] for bad in (float("inf"), -float("inf"), float("nan"), 1 << 140, None, "1")]
    for row in rows + [[1], [1, 2, 3], {1, 2}, "12", 7, (True, 2.5), array("h", [-3, 300])]:
        yield out if ops.round_row(row, grid, out) else None
