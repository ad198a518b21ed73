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
        yield ops.holds_integers(other), ops.take_one(series(), other, 20)
    lists = [[1, -32768, 32767], (4, 5, 6), [1, 2], [1, 2, 3.0], [1, True, 3], [1, None, 3]]
    for sample in lists + [[1, 2, 32768], [1, 2, (1 << 32) + 5], []]:
        own = series(True)
        yield ops.take_one(own, sample, 20), [channel[: own.length] for channel in own.channels]
    others = [[0.5, -1, True], [1, 2, float("nan")], [1e39, 2, 3], [1, "2", 3], [1, 2, 3, 4], "123"]
    for sample in lists + others:
        own, channels = series(), [array("f", [0, 0]) for _ in range(3)]
        own.integer, own.has_floats, own.channels = False, True, channels
        yield (
            [ops.take_one(own, sample, 1) for _ in range(2)],
            ops.take_one(series(True), sample, 1),
        )
        yield [channel[: own.length] for channel in channels]
    own.channels = [array("f", [0.5, -1.25, 3.75])]
    ops.move_all(own, 1, 2)
    yield own.channels


def series(takes_lists=False):
    channels = [filled("h", 20) for _ in range(3)]
    kinds = {"integer": True, "has_floats": False, "takes_lists": takes_lists}
    return Fields(n_channels=3, length=0, channels=channels, **kinds)


def taken(ops, block):
    """What a block leaves in three channels: at once, and a sample at a time."""
    whole, singly = series(), series()
    took = [ops.take(whole, block, 1, len(block) // 3 - 1)]
    took += [ops.take_one(singly, block[at : at + 3], 20) for at in range(0, len(block), 3)]
    ops.move_all(singly, 1, max(singly.length - 1, 0))
    ops.move(whole.channels[0], 1, max(whole.length - 1, 0))
    return took, [[channel[: own.length] for channel in own.channels] for own in (whole, singly)]
