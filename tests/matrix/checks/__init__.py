"""For each twin, the calls that compare it with its reference. All of this runs on the cores."""

from array import array


class Chance:
    """Seeded numbers. The package's generator would take most of a cell's time."""

    def __init__(self, seed=0):
        self.state = seed + 1

    def bits(self):
        """16 of them, from Lehmer's generator."""
        self.state = self.state * 4093 % 65537
        return self.state - 1

    def between(self, low, high):
        """From `low` to `high`, which are at most 2**30 apart."""
        wide = self.bits() << 14 ^ self.bits() if high - low >> 12 else self.bits()
        return low + wide % (high - low + 1)

    def noise(self, typecode, count, low, high):
        return array(typecode, [self.between(low, high) for _ in range(count)])

    def edgy(self, typecode, count, low, high):
        """Half are `low` or `high`."""
        drawn = self.noise(typecode, count, low, high)
        for at in range(count):
            drawn[at] = (low, high, drawn[at], drawn[at])[self.bits() >> 14]
        return drawn


class Fields:
    """Stands for a model or a series."""

    def __init__(self, **fields):
        for name in fields:
            setattr(self, name, fields[name])


def filled(typecode, count, value=7):
    """A buffer for results. It is not zeros, so that a missing store shows."""
    return array(typecode, [value] * count)
