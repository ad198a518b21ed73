"""On MicroPython: the stream's machine code against its references, and pushes under a lock."""

import gc
from array import array

import micropython

from tinyml.core.generator import Generator
from tinyml.ops import measures, samples
from tinyml.ops.twins import twin_of
from tinyml.signal.buffer import SampleBuffer
from tinyml.modelfile import load

LOW, HIGH = -32768, 32767
chance = Generator(0)


def noise(n, low=LOW, high=HIGH):
    return [low + chance.below(high - low + 1) for _ in range(n)]


def check_sums(twin):
    """Among them are the widest sums that a run can have."""
    longest = measures.MAX_RUN
    assert twin.MAX_RUN == longest
    series = [[LOW], [HIGH, LOW], noise(50), noise(50, -2, 2), list(range(9, -9, -1))]
    series += [[LOW, HIGH] * (longest // 2), [HIGH] * longest]
    for values in series:
        values, n = array("h", values), len(values)
        for start, centre in ((0, LOW), (n // 2, 0), (n - 1, HIGH)):
            ours, theirs = array("i", [0] * 4), array("i", [0] * 4)
            twin.totals(values, start, n, ours)
            measures.totals(values, start, n, theirs)
            assert ours == theirs
            twin.spread(values, start, n, centre, ours)
            measures.spread(values, start, n, centre, theirs)
            assert (ours[0] << 16) + ours[1] == (theirs[0] << 16) + theirs[1]
            assert ours[2] == theirs[2]
            assert twin.swing(values, start, n) == measures.swing(values, start, n)


def check_magnitudes(twin):
    """Around each change of the rounding, and around the greatest that fits."""
    rows = [(r, k) for r in (0, 1, 4, 32761, HIGH, LOW) for k in (0, 1, 2, 180, 181, 182, LOW)]
    rows += [noise(3, -20000, 20000) for _ in range(100)] + [[LOW] * 5]
    for row in rows:
        channels = [array("h", [0, cell]) for cell in row]
        ours, theirs = array("h", [7, 7]), array("h", [7, 7])
        assert twin.magnitudes(channels, 2, ours) == measures.magnitudes(channels, 2, theirs)
        assert ours == theirs, row


def taken(ops, block):
    """What a block leaves in a buffer of three channels: at once, and a sample at a time."""
    whole, singly = SampleBuffer(3, 20), SampleBuffer(3, 20)
    ops.take(whole, block, 1, len(block) // 3 - 1)
    took = [ops.take_one(singly, block[at : at + 3]) for at in range(0, len(block), 3)]
    for channel in singly.channels if singly.length else ():
        ops.move(channel, 1, singly.length - 1)
    return took, [[list(c[: own.length]) for c in own.channels] for own in (whole, singly)]


def check_taking(twin):
    """The twin must tell 16-bit items from all others without being told the typecode."""
    ranges = {"b": (-128, 127), "B": (0, 255), "h": (LOW, HIGH), "H": (0, 34000)}
    ranges.update({"i": (-34000, 34000), "I": (0, 34000), "q": (-34000, 34000)})
    for typecode, (low, high) in ranges.items():
        cases = [noise(n, low, high) for n in (6, 66, 66, 66)] + [[0] * 66, [1] * 63 + [high] * 3]
        if typecode in "Iq":
            cases.append([5] * 30 + [(1 << 31) + 5] + [5] * 5)
        for values in cases:
            for block in (array(typecode, values[:63]), memoryview(array(typecode, values))[3:]):
                assert twin.holds_integers(block)
                assert taken(twin, block) == taken(samples, block), typecode
    for other in (array("f", [1, 2, 3]), array("h"), [1, 2, 3], b"abc", None):
        assert not (twin.holds_integers(other) or twin.take_one(SampleBuffer(3, 2), other))


def check_twins():
    check_sums(twin_of("measures"))
    check_magnitudes(twin_of("measures"))
    check_taking(twin_of("samples"))


def check_no_allocation(push, given, count):
    """A locked heap raises on any allocation that is needed, and the count shows any other."""
    gc.collect()
    before = gc.mem_alloc()
    for _ in range(count):
        push(given)
    assert gc.mem_alloc() == before
    micropython.heap_lock()
    try:
        for _ in range(count):
            assert not push(given)
    finally:
        micropython.heap_unlock()


def check_pushes(window, events):
    """Windows of at least 100 samples, and events, which rest never completes."""
    sample, block = array("h", [3, -4, 1000]), array("h", [3, -4, 1000] * 8)
    for model in (window, events):
        model.reset()
        check_no_allocation(model.push, sample, 10)
        check_no_allocation(model.push_block, block, 4)
    check_no_allocation(events.push, sample, 200)  # long enough to fill its buffer
    for floats in ([0.5, -4, 1000.25], (1, 2, 3)):
        window.reset()
        window.push(floats)  # which turns the buffers into floats
        check_no_allocation(window.push, floats, 20)


def check_files():
    check_pushes(load("window.tml"), load("events.tml"))
