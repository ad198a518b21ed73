"""The feature `kernels`: MiniRocket (Dempster, Schmidt and Webb, 2021), in integers.

Each channel is resampled to `bank.length` whole levels, on a scale of its own. Small kernels slide
along sums of the channels, and a feature is the share of the positions at which one kernel's result
exceeds its bias. A kernel's weights add up to 0, so it sees patterns and not a channel's level.
solvers/sensors/minirocket.py chooses the scales, the kernels and the biases.
"""

from tinyml.core.buffers import zeros
from tinyml.ops.convolution import MAX_SUMMED, N_HEAVY, N_TAPS, KernelBank, count_groups
from tinyml.ops.twins import fastest
from tinyml.signal.resampling import MAX_EXPONENT, resample_levels
from tinyml.models.features.feature import Feature
from tinyml.models.stage import Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints, Layout
    from tinyml.ops import convolution as ops
    from tinyml.signal.series import Series
else:
    ops = fastest("convolution")

MAX_LENGTH = 255  # so that a count fits a byte
MAX_LEVELS = 1 << 20  # of all the channels
MAX_BIAS = 1 << 22  # no result is so far from 0


class Kernels(Feature):
    """Channel c is multiplied by 2**exponents[c] on its way to levels."""

    kind = 51

    def __init__(self, exponents: "Ints", bank: KernelBank) -> None:
        self.n_inputs = len(exponents)
        self.n_outputs = len(bank.biases)
        self.exponents = exponents
        self.bank = bank
        self.levels = zeros("i", self.n_inputs * bank.length)
        self.counts = zeros("B", self.n_outputs)

    def load(self, series: "Series") -> None:
        """Fill `levels`."""
        for channel, exponent in enumerate(self.exponents):
            resample_levels(series, channel, exponent, self.levels, self.bank.length)

    def extract(self, series: "Series") -> "list[float]":
        self.load(series)
        ops.count_above(self.bank, self.levels, self.counts)
        length = self.bank.length
        shares = [count / length for count in range(length + 1)]  # a board allocates each float
        row = [0.0] * len(self.counts)  # a list that grew would need twice the room
        for j, count in enumerate(self.counts):
            row[j] = shares[count]
        return row

    def record(self) -> Record:
        bank = self.bank
        groups = [bank.dilations, bank.n_summed, bank.channels]
        arrays = [self.exponents] + groups + [bank.taps, bank.biases]
        return Record(self.kind, [self.n_inputs, self.n_outputs, bank.length], arrays)

    def check(self) -> None:
        bank = self.bank
        require(min(self.exponents) >= -MAX_EXPONENT, "kernels")
        require(max(self.exponents) <= MAX_EXPONENT, "kernels")
        require(min(bank.dilations) > 0, "kernels")
        require(max(bank.dilations) <= widest_dilation(bank.length), "kernels")
        require(min(bank.n_summed) > 0 and max(bank.n_summed) <= MAX_SUMMED, "kernels")
        require(max(bank.channels) < self.n_inputs, "kernels")
        require(min(bank.biases) >= -MAX_BIAS and max(bank.biases) <= MAX_BIAS, "kernels")
        for at in range(0, len(bank.taps), N_HEAVY):
            require(bank.taps[at] < bank.taps[at + 1] < bank.taps[at + 2] < N_TAPS, "kernels")

    def nbytes(self) -> int:
        stored = self.n_inputs + 8 * len(self.bank.dilations) + 7 * self.n_outputs
        return stored + 4 * (self.n_inputs + 3) * self.bank.length + self.n_outputs


def widest_dilation(length: int) -> int:
    """That at which a kernel still fits within the series."""
    return (length - 1) // (N_TAPS - 1)


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 3, "kernels")
    n_channels, n_kernels, length = sizes
    require(N_TAPS <= length <= MAX_LENGTH and n_channels * length <= MAX_LEVELS, "kernels")
    n_groups = count_groups(n_kernels)
    groups = [("B", n_groups), ("B", n_groups), ("H", MAX_SUMMED * n_groups)]
    return [("b", n_channels)] + groups + [("B", N_HEAVY * n_kernels), ("i", n_kernels)]


def from_record(record: Record) -> Kernels:
    _, _, length = record.sizes
    exponents, dilations, n_summed, channels, taps, biases = record.arrays
    return Kernels(exponents, KernelBank(length, dilations, n_summed, channels, taps, biases))
