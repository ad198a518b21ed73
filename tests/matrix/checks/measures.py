from array import array

from tests.matrix.checks import Chance, Fields, filled

LOW, HIGH = -32768, 32767


def results(ops):
    yield from swings(ops, Chance())
    yield from spikes(ops, Chance())
    yield from floors(ops, Chance())
    yield from magnitudes(ops, Chance())


def swings(ops, chance):
    series = [[LOW], [HIGH, LOW], chance.noise("h", 50, LOW, HIGH), chance.noise("h", 50, -2, 2)]
    for values in series + [range(9, -9, -1)]:
        values, n = array("h", values), len(values)
        for start in (0, n // 2, n - 1):
            yield ops.swing(values, start, n), ops.inner_swing(values, start, n)
            yield ops.greatest(values, start, n)


def spikes(ops, chance):
    for at in (0, 17, 49):
        values = chance.noise("h", 50, -20, 20)
        values[at] = LOW if at % 2 else HIGH
        yield [
            ops.next_spike(values, first, 50, stretch, 3)
            for first in (0, 24)
            for stretch in (4, 12)
        ]


def floors(ops, chance):
    """Noise that rises and stops, at each pace."""
    for mends in (False, True):
        trigger, own = Fields(levels=[10.5, 300.0], span=8, margin=13, mends=mends), [0, 0]
        for k, size in enumerate([3] * 6 + [HIGH] * 6 + [200] * 9 + [0] * 6):
            channels = [chance.noise("h", 12, -size, size) for _ in own]
            series = Fields(channels=channels, length=2 + k % 11, integer=True)
            yield ops.hears(trigger, series, own, (16, 4, 0)[k % 3]), list(own)


def magnitudes(ops, chance):
    """Around each change of the rounding, and around the greatest that fits."""
    rows = [(r, k) for r in (0, 1, 4, 32761, HIGH, LOW) for k in (0, 1, 2, 180, 181, 182, LOW)]
    rows += [chance.noise("h", 3, -20000, 20000) for _ in range(100)] + [[LOW] * 5]
    for row in rows:
        out = filled("h", 3)
        yield ops.magnitudes([array("h", [0, cell]) for cell in row], 2, out), out
