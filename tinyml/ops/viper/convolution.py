"""MicroPython's twin of convolution.py, compiled to machine code.

Only a function's first two variables get registers, so those are the ones that its inner loop uses
most. A 64-bit port reads a 32-bit value without its sign. The low 32 bits of sums are right all the
same, so a comparison is made by subtracting and reading bit 31. The constants of the reference
are written out as numbers.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import Boxed as object
    from tinyml.ops.hints import micropython, ptr8, ptr16, ptr32

_len = len  # its result is an object, until it is cast


@micropython.viper
def _mix(
    signal: ptr32, source: ptr32, channels: ptr16, first: int, n: int, length: int, d: int
) -> int:
    """`source` comes as the levels."""
    levels = int(source)
    margin = 4 * d
    start = int(signal) + (margin << 2)
    end = start + (length << 2)
    kept = 0  # the bits of the signal that a channel is added to: none at first, and then all
    for place in range(first, first + n):
        signal = ptr32(start)
        source = ptr32(levels + (channels[place] * length << 2))
        while int(signal) ^ end:
            signal[0] = (signal[0] & kept) + source[0]
            signal = ptr32(4 + int(signal))
            source = ptr32(4 + int(source))
        kept = -1
    before = ptr32(start)[0]
    after = ptr32(end - 4)[0]
    signal = ptr32(start - (margin << 2))
    source = ptr32(end)
    while int(signal) ^ start:
        signal[0] = before
        source[0] = after
        signal = ptr32(4 + int(signal))
        source = ptr32(4 + int(source))
    return 0


@micropython.viper
def _total(signal: ptr32, totals: ptr32, length: int, d: int) -> int:
    """A total is that of d positions before, with one tap more and one less."""
    for t in range(d):
        total = 0
        for tap in range(9):
            total += signal[t + tap * d]
        totals[t] = total
    entering = 9 * d
    end = int(totals) + (length - d << 2)
    while int(totals) ^ end:
        totals[d] = signal[entering] - signal[0] + totals[0]
        signal = ptr32(4 + int(signal))
        totals = ptr32(4 + int(totals))
    return 0


@micropython.viper
def _count(
    signal: ptr32,
    totals: ptr32,
    length: int,
    d: int,
    taps: ptr8,
    biases: ptr32,
    counts: ptr8,
    first: int,
    stop: int,
) -> int:
    """Four positions at a time, since a constant subscript is cheap. `signal` is the first tap."""
    origin = int(signal)
    start = int(totals)
    end_of_fours = start + (length >> 2 << 4)
    end = start + (length << 2)
    for kernel in range(first, stop):
        signal = ptr32(origin + (taps[3 * kernel] * d << 2))
        b = ptr32(origin + (taps[3 * kernel + 1] * d << 2))
        c = ptr32(origin + (taps[3 * kernel + 2] * d << 2))
        totals = ptr32(start)
        bias = biases[kernel]
        count = 0
        while int(totals) ^ end_of_fours:
            count = ((b[0] + c[0] + signal[0]) * -3 + totals[0] + bias >> 31 & 1) + count
            count = ((b[1] + c[1] + signal[1]) * -3 + totals[1] + bias >> 31 & 1) + count
            count = ((b[2] + c[2] + signal[2]) * -3 + totals[2] + bias >> 31 & 1) + count
            count = ((b[3] + c[3] + signal[3]) * -3 + totals[3] + bias >> 31 & 1) + count
            signal = ptr32(16 + int(signal))
            b = ptr32(16 + int(b))
            c = ptr32(16 + int(c))
            totals = ptr32(16 + int(totals))
        for t in range(end - end_of_fours >> 2):
            count += ((signal[t] + b[t] + c[t]) * -3 + totals[t] + bias >> 31) & 1
        counts[kernel] = count
    return 0


@micropython.viper
def load_group(bank: object, levels: object, group: int) -> int:
    length = bank.length
    d = bank.dilations[group]
    _mix(bank.signal, levels, bank.channels, 3 * group, bank.n_summed[group], length, d)
    _total(bank.signal, bank.totals, length, d)
    return 0


@micropython.viper
def count_above(bank: object, levels: object, counts: object) -> int:
    n = int(_len(bank.biases))
    first = 0
    group = 0
    while first < n:
        load_group(bank, levels, group)
        stop = first + 12
        if stop > n:
            stop = n
        d = bank.dilations[group]
        _count(
            bank.signal, bank.totals, bank.length, d, bank.taps, bank.biases, counts, first, stop
        )
        first = stop
        group += 1
    return 0
