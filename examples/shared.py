"""What the teaching examples share: seeded points, and drawing where there is a desktop."""

import gc
import sys
from math import sin

# On a board, collect often. Otherwise garbage scatters what stays, and no big block is left.
if hasattr(gc, "threshold"):
    gc.threshold(16384)

HERE = __file__.replace("\\", "/").rpartition("/")[0] or "."
sys.path.append(HERE + "/..")  # so that the examples run from a clone

from tinyml.matrix import Matrix


class Chance:
    """Park and Miller's generator. Unlike `random`, it is the same on every interpreter."""

    def __init__(self, seed):
        self.state = 1 + 7919 * seed

    def uniform(self, low=0.0, high=1.0):
        self.state = self.state * 48271 % 2147483647
        return low + (high - low) * self.state / 2147483647

    def pick(self, options):
        return options[int(self.uniform() * len(options)) % len(options)]


def wavy(n, seed):
    """Points above and below a wave, with one label in six wrong."""
    chance = Chance(seed)
    X = Matrix(n, 2)  # 8 bytes a row, where a list of floats takes 64 or more
    for _ in range(n):
        X.append([chance.uniform(-3, 3), chance.uniform(-2, 2)])
    return X, [
        "above" if (b > 1.4 * sin(1.5 * a)) != (chance.uniform() < 1 / 6) else "below" for a, b in X
    ]


def draw(name, picture, *args, **options):
    """On CPython, save a picture from tinyml.host.plot as NAME.svg."""
    if sys.implementation.name == "cpython":
        from tinyml.host import plot

        with open(name + ".svg", "w", encoding="utf-8") as file:
            file.write(getattr(plot, picture)(*args, **options))
        print("Drew %s.svg" % name)


def regions(name, model, X, y, title):
    draw(name, "decision_regions", model, X, y, names=("x1", "x2"), title=title)
