"""MicroPython's twin of convolution.py, compiled to machine code.

Only a function's first two variables get registers, so those are the ones that its inner loop uses
most. A 64-bit port reads a 32-bit value without its sign. The low 32 bits of sums are right all the
same, so a comparison is made by subtracting and reading bit 31. The constants of the reference
are written out as numbers.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.ops.hints import Boxed, micropython, ptr8, ptr16, ptr32


@micropython.viper
def _mix(
    signal: ptr32, t: int, levels: ptr32, channels: ptr16, first: int, n: int, length: int, d: int
) -> int:
    margin = 4 * d
    signal = ptr32(int(signal) + (margin << 2))
    source = ptr32(int(levels) + (channels[first] * length << 2))
    t = 0
    while t < length:
        signal[t] = source[t]
        t += 1
    for place in range(first + 1, first + n):
        source = ptr32(int(levels) + (channels[place] * length << 2))
        t = 0
        while t < length:
            signal[t] = signal[t] + source[t]
            t += 1
    before = signal[0]
    after = signal[length - 1]
    signal = ptr32(int(signal) - (margin << 2))
    source = ptr32(int(signal) + (margin + length << 2))
    t = 0
    while t < margin:
        signal[t] = before
        source[t] = after
        t += 1
    return 0


@micropython.viper
def _total(signal: ptr32, t: int, totals: ptr32, length: int, d: int) -> int:
    """A total is that of d positions before, with one tap more and one less."""
    for t in range(d):
        total = 0
        for tap in range(9):
            total += signal[t + tap * d]
        totals[t] = total
    entering = ptr32(int(signal) + (9 * d << 2))
    later = ptr32(int(totals) + (d << 2))
    t = 0
    length -= d
    while t < length:
        later[t] = totals[t] + entering[t] - signal[t]
        t += 1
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
            count += ((signal[0] + b[0] + c[0]) * -3 + totals[0] + bias >> 31) & 1
            count += ((signal[1] + b[1] + c[1]) * -3 + totals[1] + bias >> 31) & 1
            count += ((signal[2] + b[2] + c[2]) * -3 + totals[2] + bias >> 31) & 1
            count += ((signal[3] + b[3] + c[3]) * -3 + totals[3] + bias >> 31) & 1
            signal = ptr32(int(signal) + 16)
            b = ptr32(int(b) + 16)
            c = ptr32(int(c) + 16)
            totals = ptr32(int(totals) + 16)
        for t in range(end - end_of_fours >> 2):
            count += ((signal[t] + b[t] + c[t]) * -3 + totals[t] + bias >> 31) & 1
        counts[kernel] = count
    return 0


def load_group(bank: "Boxed", levels: "Boxed", group: int) -> None:
    length, d = bank.length, bank.dilations[group]
    _mix(bank.signal, 0, levels, bank.channels, 3 * group, bank.n_summed[group], length, d)
    _total(bank.signal, 0, bank.totals, length, d)


def count_above(bank: "Boxed", levels: "Boxed", counts: "Boxed") -> None:
    signal, totals, length = bank.signal, bank.totals, bank.length
    taps, biases = bank.taps, bank.biases
    first, n = 0, len(biases)
    for group in range(len(bank.dilations)):
        load_group(bank, levels, group)
        stop = first + 12 if first + 12 < n else n
        _count(signal, totals, length, bank.dilations[group], taps, biases, counts, first, stop)
        first = stop
