"""CPython's twin of convolution.py.

A signal is one big integer with a 32-bit lane for each point, so that one addition serves every
position. Each lane of a result is raised until its top bit says whether it exceeds the bias.
"""

from struct import pack

from tinyml.ops.convolution import N_HEAVY, N_TAPS, REACH, KernelBank, load_group

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints

__all__ = ("count_above", "load_group")

LANE = 32
LIFT = 1 << 16  # keeps levels above 0. A kernel's weights add up to 0, so it changes no result.
BELOW_TOP = (1 << LANE - 1) - 1


def _ones(n_lanes: int) -> int:
    return int.from_bytes(b"\1\0\0\0" * n_lanes, "little")


def count_above(bank: KernelBank, levels: "Ints", counts: "Ints") -> None:
    length, taps, biases = bank.length, bank.taps, bank.biases
    ones = _ones(length)
    tops, whole = ones << LANE - 1, (1 << LANE * length) - 1
    channels = []
    for start in range(0, len(levels), length):
        lanes = int.from_bytes(pack("<%di" % length, *levels[start : start + length]), "little")
        channels.append((lanes ^ tops) - tops + LIFT * ones)
    for group, dilation in enumerate(bank.dilations):
        middle = sum(channels[channel] for channel in bank.channels_of(group))
        margin = REACH * dilation
        before = (middle & (1 << LANE) - 1) * _ones(margin)
        after = (middle >> LANE * (length - 1)) * _ones(margin)
        signal = before | (middle | after << LANE * length) << LANE * margin
        shifted = [signal >> LANE * dilation * tap & whole for tap in range(N_TAPS)]
        base = BELOW_TOP * ones - sum(shifted)
        tripled = [3 * lanes for lanes in shifted]
        for kernel in bank.kernels_of(group):
            at = N_HEAVY * kernel
            raised = base + tripled[taps[at]] + tripled[taps[at + 1]] + tripled[taps[at + 2]]
            counts[kernel] = (raised - biases[kernel] * ones & tops).bit_count()
