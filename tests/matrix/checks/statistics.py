from array import array

from tinyml.ops import statistics as exactly
from tests.matrix.checks import Chance, Fields

LOW, HIGH = -32768, 32767
LONG = 8194  # past one run of the twin's


def results(ops):
    """Floats are integers, moved and scaled exactly. So the integers' exact sums judge both."""
    chance = Chance()
    series = [[LOW], [0, 0], [HIGH, LOW], [3, 1, 2, 2, 3, 2, 1], range(9, -9, -1), [5] * 40 + [4]]
    series += [chance.noise("h", 50, LOW, HIGH), chance.noise("h", 50, -2, 2)]
    for values in series:
        values, n = array("h", values), len(values)
        exact = of(exactly, values, n)
        yield is_near(of(ops, values + array("h", [77]), n), exact)
        for shift, scale in ((0, 1.0), (1 << 23, 1.0), (-1 << 20, 2.0**-40), (3, 2.0**40)):
            floats = array("f", [(value + shift) * scale for value in values] + [1e30])
            moves = (shift, 0, shift, shift, 0)
            wanted = [(own + move) * scale for own, move in zip(exact, moves)] + exact[5:]
            yield is_near(of(ops, floats, n), wanted)
    for pair in ([LOW, HIGH], [HIGH, HIGH]):
        size = (pair[1] - pair[0]) / 2
        wanted = [pair[0] + size, size, pair[0], pair[1], 2 * size, LONG - 1 if size else 0]
        yield is_near(of(ops, array("h", pair * (LONG // 2)), LONG), wanted)
        yield is_near(of(ops, array("f", pair * (LONG // 2)), LONG), wanted)


def of(ops, values, n):
    """The statistics of the second of two channels."""
    integer = type(values[0]) is int
    return ops.statistics(Fields(channels=[values, values], length=n, integer=integer))[6:]


def is_near(found, wanted):
    return [type(a) is float and abs(a - b) <= 2e-6 * abs(b) for a, b in zip(found, wanted)]
