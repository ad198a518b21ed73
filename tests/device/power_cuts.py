"""Cut the power at every block write of a save, and of the save after it. Runs on MicroPython."""

import os

import vfs

from tinyml.linear_model import Perceptron
from tinyml.modelfile import load, save

BLOCK, N_BLOCKS = 512, 96
PATH = "/disk/model.tml"


class Disk:
    """Blocks in RAM. `moments` has its content before each write: all that a cut could leave."""

    def __init__(self, blocks):
        self.blocks, self.moments = list(blocks), []

    def readblocks(self, number, buffer, offset=0):
        for at in range(0, len(buffer), BLOCK):
            size = min(BLOCK, len(buffer) - at)
            buffer[at : at + size] = self.blocks[number + at // BLOCK][offset : offset + size]

    def writeblocks(self, number, buffer, offset=0):
        for at in range(0, len(buffer), BLOCK):
            self.moments.append(tuple(self.blocks))
            old, part = self.blocks[number + at // BLOCK], bytes(buffer[at : at + BLOCK])
            self.blocks[number + at // BLOCK] = old[:offset] + part + old[offset + len(part) :]

    def ioctl(self, operation, number):
        if operation == 6:  # erase
            self.writeblocks(number, b"\xff" * BLOCK)
        return {4: N_BLOCKS, 5: BLOCK}.get(operation, 0)


def found(system, blocks, n_others):
    """The number of the model that a restart finds, or 0 if there is no file."""
    vfs.mount(system(Disk(blocks)), "/disk")
    try:
        for i in range(n_others):
            with open("/disk/F%d.TXT" % i) as other:
                assert other.read() == str(i)
        if not {"model.tml", "model.tml.new"} & set(os.listdir("/disk")):
            return 0
        return load(PATH).classes_[1]
    finally:
        vfs.umount("/disk")


def saving(system, blocks, model):
    """What a cut at each write would leave, and last what the whole save leaves."""
    disk = Disk(blocks)
    vfs.mount(system(disk), "/disk")
    save(model, PATH)
    vfs.umount("/disk")
    return disk.moments + [tuple(disk.blocks)]


def sweep(system, n_others, first_save):
    """Returns the number of cuts. Each model takes two blocks."""
    models = {n: Perceptron().fit([[0] * 140, [n] * 140], [0, n]) for n in (1, 2, 3, 4)}
    disk = Disk([bytes(BLOCK)] * N_BLOCKS)
    system.mkfs(disk)
    vfs.mount(system(disk), "/disk")
    for i in range(n_others):
        with open("/disk/F%d.TXT" % i, "w") as other:
            other.write(str(i))
    if not first_save:
        save(models[1], PATH)
    vfs.umount("/disk")
    count, seen = 0, set()
    for once in saving(system, disk.blocks, models[2]):
        kept = found(system, once, n_others)
        seen.add(kept)
        for twice in saving(system, once, models[3]):
            last = found(system, twice, n_others)
            assert last in (kept, 3), (n_others, kept, last)
            assert found(system, saving(system, twice, models[4])[-1], n_others) == 4
            count += 1
        assert last == 3
    assert seen == {0 if first_save else 1, 2}
    return count
