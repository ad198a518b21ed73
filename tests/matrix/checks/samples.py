from array import array

from tests.matrix.checks import Chance, Fields, filled

RANGES = (
    ("b", -128, 127),
    ("B", 0, 255),
    ("h", -32768, 32767),
    ("H", 0, 34000),
    ("i", -34000, 34000),
    ("I", 0, 34000),
    ("q", -34000, 34000),
)


def results(ops):
    """The twin must tell 16-bit items from all others without being told the typecode."""
    chance = Chance()
    for typecode, low, high in RANGES:
        cases = [chance.noise(typecode, n, low, high) for n in (6, 66, 66)]
        cases += [[0] * 66, [1] * 63 + [high] * 3]
        if typecode in "Iq":
            cases.append([5] * 30 + [(1 << 31) + 5] + [5] * 5)
        for values in cases:
            for block in (array(typecode, values[:63]), memoryview(array(typecode, values))[3:]):
                yield ops.holds_integers(block), taken(ops, block)
    for other in (array("f", [1, 2, 3]), array("h"), [1, 2, 3], b"abc", None):
        yield ops.holds_integers(other), ops.take_one(series(), other)
    lists = [[1, -32768, 32767], (4, 5, 6), [1, 2], [1, 2, 3.0], [1, True, 3], [1, None, 3]]
    for sample in lists + [[1, 2, 32768], [1, 2, (1 << 32) + 5], []]:
        own = series(True)
        yield ops.take_one(own, sample), [channel[: own.length] for channel in own.channels]


def series(takes_lists=False):
    channels = [filled("h", 20) for _ in range(3)]
    return Fields(capacity=20, length=0, integer=True, takes_lists=takes_lists, channels=channels)


def taken(ops, block):
    """What a block leaves in three channels: at once, and a sample at a time."""
    whole, singly = series(), series()
    took = [ops.take(whole, block, 1, len(block) // 3 - 1)]
    took += [ops.take_one(singly, block[at : at + 3]) for at in range(0, len(block), 3)]
    for channel in singly.channels if singly.length else ():
        ops.move(channel, 1, singly.length - 1)
    return took, [[channel[: own.length] for channel in own.channels] for own in (whole, singly)]
