"""The combinations of parameters that a search may try."""

from tinyml.core.checks import plain, sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import TypeAlias

    Grid: TypeAlias = Mapping[str, object]  # each name has a list of values, or a distribution
    Params: TypeAlias = dict[str, object]


def each_grid(grids: "Grid | Sequence[Grid]", argument: str) -> "list[Params]":
    """The dicts in a search's `argument`, which is one or a list of them."""
    found = []
    for grid in grids if isinstance(grids, (list, tuple)) else [grids]:
        if not isinstance(grid, dict):
            raise ValueError("%s must be a dict of lists, or a list of such dicts" % argument)
        found.append(grid)
    if not found:
        raise ValueError("%s has nothing to try" % argument)
    return found


def choices(grid: "Params", name: str, argument: str) -> "Sequence[object]":
    """The values that a grid lists for one name."""
    values = plain(sequence(grid[name], "%s[%r]" % (argument, name))[0])
    return values if isinstance(values, range) else list(values)


class Combinations:
    """All `count` of them, by number: grid after grid, the names in order and the last fastest."""

    def __init__(self, grids: "list[Params]", argument: str) -> None:
        self.grids = [{name: choices(grid, name, argument) for name in grid} for grid in grids]
        self.counts = []
        for grid in self.grids:
            size = 1
            for values in grid.values():
                size *= len(values)
            self.counts.append(size)
        self.count = sum(self.counts)
        if not self.count:
            raise ValueError("%s has nothing to try" % argument)

    def numbered(self, number: int) -> "Params":
        at = 0
        while number >= self.counts[at]:
            number -= self.counts[at]
            at += 1
        grid, stride, params = self.grids[at], self.counts[at], {}
        for name in sorted(grid):
            stride //= len(grid[name])
            params[name] = grid[name][number // stride]
            number %= stride
        return params

    def every(self) -> "list[Params]":
        return [self.numbered(number) for number in range(self.count)]
