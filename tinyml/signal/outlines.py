"""Telling whether an event is at all like the examples, whatever its strength and direction.

A channel's strength is its swing, measured in its level. An event's outline has three numbers:

    shift     how far from its start a channel ends, as a share of its swing. A tilt has 1.
    lean      how much farther it goes to one side of its start than to the other, likewise
    duration  the hops in which the strongest swings by at least a fifth of its busiest hop

A share is the greatest of any channel, but one under half as strong as the strongest counts less.
The two shares are each cut into GRADES, and so name a cell of a table. The cell holds the shortest
and longest durations that have been taught. An event is known if a cell near its own allows for
its duration. That keeps out jolts, tilts and noise, and lets in another person's gestures.
"""

from tinyml.core.buffers import view, zeros
from tinyml.ops import measures
from tinyml.ops.twins import fastest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TypeAlias

    from tinyml.core.hints import Ints
    from tinyml.ops import measures as integer_measures
    from tinyml.signal.series import Series

    Outline: TypeAlias = tuple[int, int]  # a cell and a duration
else:
    integer_measures = fastest("measures")

GRADES = 6
NEAR = 2  # grades
ENDLESS = GRADES * GRADES  # the cell of movement that outlasts the stream's buffer
N_CELLS = ENDLESS + 1
MAX_DURATION = 65535


def outline_of(series: "Series", levels: "Sequence[float]", hop: int) -> "Outline | None":
    """None if no channel swings by more than its level."""
    ops = integer_measures if series.integer else measures
    length, count = series.length, min(hop, series.length)
    ranges = [ops.swing(x, 0, length) for x in series.channels]
    strengths = [own / (level or 1) if own > level else 0 for own, level in zip(ranges, levels)]
    if not max(strengths):
        return None
    strongest = strengths.index(max(strengths))
    shift = lean = 0
    for x, own, strength in zip(series.channels, ranges, strengths):
        if strength:
            weight = min(2 * strength / strengths[strongest], 1)
            start = sum(view(x, 0, count)) / count
            end = sum(view(x, length - count, length)) / count
            above = ops.greatest(x, 0, length) - start
            shift = max(shift, _grade(weight * abs(end - start), own))
            lean = max(lean, _grade(weight * abs(above - (own - above)), own))
    x = series.channels[strongest]
    swings = [ops.swing(x, k, min(k + hop + 1, length)) for k in range(0, length, hop)]
    busiest = max(swings)
    duration = len([swing for swing in swings if 5 * swing >= busiest])
    return shift * GRADES + lean, min(duration, MAX_DURATION)


def _grade(part: float, whole: float) -> int:
    return min(int(GRADES * (part / whole)), GRADES - 1) if part < whole else GRADES - 1


class Outlines:
    """Those that have been taught. An empty cell's `longest` is 0."""

    def __init__(self, shortest: "Ints | None" = None, longest: "Ints | None" = None) -> None:
        self.shortest = zeros("H", N_CELLS) if shortest is None else shortest
        self.longest = zeros("H", N_CELLS) if longest is None else longest

    def teach(self, outline: "Outline | None") -> None:
        if outline:
            cell, duration = outline
            if not self.longest[cell] or duration < self.shortest[cell]:
                self.shortest[cell] = duration
            self.longest[cell] = max(self.longest[cell], duration)

    def knows(self, outline: "Outline | None") -> bool:
        """What has no outline is left to the model, which may have a class for rest."""
        if not outline:
            return True
        cells = range(N_CELLS)
        return any(allows(c, self.shortest[c], self.longest[c], outline) for c in cells)


def allows(cell: int, shortest: int, longest: int, outline: "Outline") -> bool:
    """Whether it is near the cell, and lasts from 2/3 of the shortest to 3 times the longest."""
    own, duration = outline
    if ENDLESS in (cell, own):
        return cell == own and longest > 0
    apart = max(abs(cell // GRADES - own // GRADES), abs(cell % GRADES - own % GRADES))
    return apart <= NEAR and (2 * shortest + 1) // 3 <= duration <= 3 * longest
