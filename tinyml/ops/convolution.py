"""Sliding MiniRocket's kernels along a series of integers.

`levels` holds the channels one after another, each of `bank.length` points. A group's `signal` is
the sum of its channels, with the first and the last point repeated so that a kernel can be centred
on every point. With the dilation d, tap j at position t reads signal[t + j d]. Three taps weigh 2
and six weigh -1, so a result is 3 x (the heavy taps) - (all nine), and a group shares the latter.

Levels lie within 2**16 of 0, so results lie within 2**22.
"""

from tinyml.core.buffers import zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints

N_TAPS = 9
N_HEAVY = 3  # the taps that weigh 2. The other six weigh -1.
REACH = 4  # the taps on each side of the middle one
GROUP_SIZE = 12  # kernels that share a dilation and channels, and so most of their work
MAX_SUMMED = 3  # channels in a group


def count_groups(n_kernels: int) -> int:
    return (n_kernels + GROUP_SIZE - 1) // GROUP_SIZE


class KernelBank:
    """Kernels for channels of `length` points. Kernel k is in group k // GROUP_SIZE.

    dilations  for each group, the points from one tap to the next
    n_summed   for each group, how many channels it adds up
    channels   for each group, MAX_SUMMED places, of which the first `n_summed` name those
    taps       for each kernel, its N_HEAVY heavy taps, as rising numbers from 0 to 8
    biases     for each kernel, the number that its results are compared with
    """

    def __init__(
        self,
        length: int,
        dilations: "Ints",
        n_summed: "Ints",
        channels: "Ints",
        taps: "Ints",
        biases: "Ints",
    ) -> None:
        self.length = length
        self.dilations = dilations
        self.n_summed = n_summed
        self.channels = channels
        self.taps = taps
        self.biases = biases
        # Scratch, for the group at hand. Its padding is less than its length.
        self.signal = zeros("i", 2 * length)
        self.totals = zeros("i", length)

    def channels_of(self, group: int) -> "Ints":
        first = MAX_SUMMED * group
        return self.channels[first : first + self.n_summed[group]]

    def kernels_of(self, group: int) -> range:
        return range(GROUP_SIZE * group, min(GROUP_SIZE * (group + 1), len(self.biases)))


def load_group(bank: KernelBank, levels: "Ints", group: int) -> None:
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


def results(bank: KernelBank, group: int, kernel: int) -> "list[int]":
    """The kernel's result at each position, once its group is loaded."""
    signal, totals, dilation = bank.signal, bank.totals, bank.dilations[group]
    a, b, c = [tap * dilation for tap in bank.taps[N_HEAVY * kernel : N_HEAVY * (kernel + 1)]]
    return [
        3 * (signal[t + a] + signal[t + b] + signal[t + c]) - totals[t] for t in range(bank.length)
    ]


def count_above(bank: KernelBank, levels: "Ints", counts: "Ints") -> None:
    """For each kernel, count the positions at which its result exceeds its bias."""
    for group in range(len(bank.dilations)):
        load_group(bank, levels, group)
        for kernel in bank.kernels_of(group):
            bias, count = bank.biases[kernel], 0
            for result in results(bank, group, kernel):
                if result > bias:
                    count += 1
            counts[kernel] = count
