"""The seeded generator, which gives the same numbers on every interpreter.

It is L'Ecuyer's combination of three 16-bit congruential generators (1988), with a period of
about 8e12. No step reaches 2**30, where a 32-bit board would start to allocate.
"""

from math import cos, log, pi, sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Ints

SPAN = 32362


class Generator:
    def __init__(self, seed: "int | None" = None) -> None:
        """None is the seed 0: the package has no source of chance besides its seeds."""
        seed = int(seed or 0)
        self.state = [1 + seed % 32362, 1 + seed % 31726, 1 + seed % 31656]
        for _ in range(8):  # small seeds give small first draws
            self.draw()

    def draw(self) -> int:
        """An integer from 0 to SPAN - 1."""
        state = self.state
        a = state[0] = state[0] * 157 % 32363
        b = state[1] = state[1] * 146 % 31727
        c = state[2] = state[2] * 142 % 31657
        return (a - b + c) % SPAN

    def below(self, n: int) -> int:
        """An integer from 0 to n - 1, each equally likely, for n up to SPAN**2."""
        span = SPAN if n <= SPAN else SPAN * SPAN
        while True:
            value = self.draw() if n <= SPAN else self.draw() * SPAN + self.draw()
            if value < span - span % n:
                return value % n

    def uniform(self) -> float:
        """A real number strictly between 0 and 1."""
        return (self.draw() + 0.5) / SPAN

    def normal(self) -> float:
        """A standard normal number (Box and Muller)."""
        radius = sqrt(-2.0 * log(self.uniform()))
        return radius * cos(2.0 * pi * self.uniform())

    def shuffle(self, items: "Ints", count: int, n_left: int = 1) -> None:
        """Permute the first `count` items (Fisher and Yates), from the last one down.

        It stops with `n_left` to go, so those after them are a draw without replacement.
        """
        for i in range(count - 1, n_left - 1, -1):
            j = self.below(i + 1)
            items[i], items[j] = items[j], items[i]
