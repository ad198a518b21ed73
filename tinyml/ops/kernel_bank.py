"""MiniRocket's kernels, as the loops of convolution.py and its twins read them."""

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
