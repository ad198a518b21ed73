from array import array

from tinyml.ops.convolution import KernelBank
from tests.matrix.checks import Chance, filled

N_KERNELS = 27  # two whole groups, and part of a third


def results(ops):
    chance = Chance()
    for length, dilations in ((9, [1, 1, 1]), (20, [2, 1, 2]), (35, [1, 4, 3])):
        taps = [chance.between(3 * j, 3 * j + 2) for _ in range(N_KERNELS) for j in range(3)]
        bank = KernelBank(
            length,
            dilations=array("H", dilations),
            n_summed=array("B", [3, 1, 2]),
            channels=array("H", [0, 1, 3, 2, 0, 0, 3, 1, 0]),
            taps=array("B", taps),
            biases=chance.noise("i", N_KERNELS, -200000, 200000),
        )
        for draw in (chance.noise, chance.edgy):
            levels, counts = draw("i", 4 * length, -65535, 65535), filled("B", N_KERNELS + 1)
            ops.count_above(bank, levels, counts)
            yield counts
            for group in range(3):
                ops.load_group(bank, levels, group)
                yield bank.signal, bank.totals
