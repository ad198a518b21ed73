"""The features `kernels` and `shape` of one gesture: their instructions on the emulated chip.

Run it with `python -m tests.benchmark.chip_kernels`.
"""

import shutil
import tempfile
from pathlib import Path

from tests.runtimes import chip
from tests.runtimes.tools import compiled

GESTURE = """
from array import array
from instructions import count
from tinyml.core.generator import Generator
from tinyml.core.progress import Progress
from tinyml.models.features.shape import Shape
from tinyml.signal.series import Series
from tinyml.solvers.sensors.minirocket import fit_kernels

chance = Generator(1)

def gesture(typecode):
    channels = [array(typecode, (chance.below(2000) for _ in range(120))) for _ in range(3)]
    return Series(channels, 120, typecode == "h")

examples, fitted = [gesture("h") for _ in range(9)], []
fit = count(lambda: fitted.append(fit_kernels(examples, 3, 120, None, chance, Progress())))
for feature in (fitted[0], Shape(3, 8)):
    print(count(feature.extract, gesture("h")), count(feature.extract, gesture("f")))
print(fit)
"""
WORKS = (
    "Kernels of a gesture (3 channels of 120 samples), from 16-bit integers",
    "The same, from floats",
    "Its shape in 8 points, from 16-bit integers",
    "The same, from floats",
    "Fitting the kernels to 9 gestures",
)


def instructions(machine_code):
    with tempfile.TemporaryDirectory() as scratch:
        files, library = Path(scratch, "files"), Path(scratch, "library")
        files.mkdir()
        left_out = None if machine_code else shutil.ignore_patterns("viper")
        shutil.copytree(compiled("armv7m"), library, ignore=left_out)
        return [int(word) for word in chip.run(GESTURE, files, path=library).split()]


def rows():
    """The work, and its thousands of instructions with machine code and without."""
    counts = zip(WORKS, instructions(True), instructions(False), strict=True)
    return [(work, round(fast / 1000), round(slow / 1000)) for work, fast, slow in counts]


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ")
