"""Sliding MiniRocket's kernels along a series of integers.

`levels` holds the channels one after another, each of `bank.length` points. A group's `signal` is
the sum of its channels, with the first and the last point repeated so that a kernel can be centred
on every point. With the dilation d, tap j at position t reads signal[t + j d]. Three taps weigh 2
and six weigh -1, so a result is 3 x (the heavy taps) - (all nine), and a group shares the latter.

Levels lie within 2**16 of 0, so results lie within 2**22.
"""

from tinyml.ops.kernel_bank import N_HEAVY, N_TAPS, REACH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints
    from tinyml.ops.kernel_bank import KernelBank


def load_group(bank: "KernelBank", levels: "Ints", group: int) -> None:
    """Fill the bank's `signal`, and its `totals` of all nine taps."""
    length, dilation, signal = bank.length, bank.dilations[group], bank.signal
    channels, margin = bank.channels_of(group), REACH * dilation
    for t in range(length):
        total = 0
        for channel in channels:
            total += levels[channel * length + t]
        signal[margin + t] = total
    for t in range(margin):
        signal[t] = signal[margin]
        signal[margin + length + t] = signal[margin + length - 1]
    for t in range(length):
        total = 0
        for at in range(t, t + N_TAPS * dilation, dilation):
            total += signal[at]
        bank.totals[t] = total


def results(bank: "KernelBank", group: int, kernel: int) -> "list[int]":
    """The kernel's result at each position, once its group is loaded."""
    signal, totals, dilation = bank.signal, bank.totals, bank.dilations[group]
    a, b, c = [tap * dilation for tap in bank.taps[N_HEAVY * kernel : N_HEAVY * (kernel + 1)]]
    return [
        3 * (signal[t + a] + signal[t + b] + signal[t + c]) - totals[t] for t in range(bank.length)
    ]


def count_above(bank: "KernelBank", levels: "Ints", counts: "Ints") -> None:
    """For each kernel, count the positions at which its result exceeds its bias."""
    for group in range(len(bank.dilations)):
        load_group(bank, levels, group)
        for kernel in bank.kernels_of(group):
            bias, count = bank.biases[kernel], 0
            for result in results(bank, group, kernel):
                if result > bias:
                    count += 1
            counts[kernel] = count
