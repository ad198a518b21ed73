"""Which candidate `tune` tries next: each family's start, then the neighbours of what did best."""

import heapq
from collections import Counter
from typing import NamedTuple

from tinyml.host.tuning.families import Family

# Each turn costs a family this much merit, so that a close second is explored too.
TURN_COST = 0.001
FIRST_TURNS = 4  # as many as a start has neighbours along two axes
TURNS_BEFORE_LATE = 12  # that the quick families have before a slow one starts


class GridPoint(NamedTuple):
    """A family, by its number, and a position along each of its axes."""

    family: int
    position: tuple[int, ...]


class Waiting(NamedTuple):
    """A candidate in a queue. Its loss is minus the merit of the neighbour that led to it."""

    loss: float
    tie_break: tuple[int, ...]
    candidate: GridPoint


class GridWalk:
    """A best-first walk over each family's grid. Several candidates may be out at once."""

    def __init__(
        self, families: list[Family], starts: list[GridPoint] | None = None, upwards: bool = False
    ) -> None:
        """With `starts`, it searches only from those. `upwards` tries larger values first."""
        self.upwards = upwards
        self.families = families
        self.starts = starts or [
            GridPoint(f, tuple(axis.values.index(axis.start) for axis in family.axes.values()))
            for f, family in enumerate(families)
        ]
        self.queues: list[list[Waiting]] = [[] for _ in families]  # a heap for each family
        self.tried = set(self.starts)
        self.turns = Counter[int]()

    def model(self, candidate: GridPoint) -> str:
        """Its name in the catalogue."""
        return self.families[candidate.family].model

    def params(self, candidate: GridPoint) -> dict[str, object]:
        """Its parameters: those that vary, and then the fixed ones."""
        family = self.families[candidate.family]
        varied = {
            name: axis.values[at]
            for (name, axis), at in zip(family.axes.items(), candidate.position)
        }
        return {**varied, **family.fixed}

    def next(self) -> GridPoint | None:
        """The most promising one that is untried, or None if none is waiting."""
        if self.starts and not self._must_wait(self.starts[0]):
            return self.starts.pop(0)
        while open_families := [f for f, queue in enumerate(self.queues) if queue]:
            family = min(open_families, key=self._next_loss)
            candidate = heapq.heappop(self.queues[family]).candidate
            if candidate not in self.tried:
                self.tried.add(candidate)
                self.turns[family] += 1
                return candidate
        return self.starts.pop(0) if self.starts else None

    def is_under_way(self) -> bool:
        """Whether each quick family's start has been handed out, and some neighbours too."""
        return self.turns.total() >= FIRST_TURNS

    def report(self, candidate: GridPoint, merit: float) -> None:
        """Queue the candidates one step away, on this one's merit."""
        family, position = candidate.family, candidate.position
        for a, axis in enumerate(self.families[family].axes.values()):
            for at in (position[a] - 1, position[a] + 1):
                if 0 <= at < len(axis.values):
                    neighbor = GridPoint(family, (*position[:a], at, *position[a + 1 :]))
                    tie_break = (position[a] - at, a) if self.upwards else ()
                    heapq.heappush(self.queues[family], Waiting(-merit, tie_break, neighbor))

    def _must_wait(self, start: GridPoint) -> bool:
        return self.families[start.family].is_late and self.turns.total() < TURNS_BEFORE_LATE

    def _next_loss(self, family: int) -> float:
        return self.queues[family][0].loss + TURN_COST * self.turns[family]
