"""Learning what the examples are like. signal/outlines.py says what an outline is.

Among many examples, one that is like hardly any other is an accident, such as a bump in a failed
take. It is left out, or else every bump would get a name.

An excerpt of a lasting signal, such as a vibration, moves throughout, and starts and ends in
mid-swing. Its shift and lean are then chance. Where many examples are so, only durations count.
"""

from tinyml.signal.outlines import ENDLESS, GRADES, Outlines, allows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.signal.outlines import Outline

MANY = 12  # examples, from which each needs another that is like it
BRIEF = 3  # hops. A glitch in the midst of a movement makes any example seem as brief as this.
BRIEF_SHARE = 1 / 16  # of the examples: how many more a brief one needs
THROUGHOUT = 0.6  # of an example's hops
EXCERPTS = 0.25  # of the examples


def fit_outlines(examples: "Sequence[Outline | None]", n_hops: "Sequence[float]") -> Outlines:
    """`n_hops` has the length of each example."""
    counts: dict[Outline, int] = {}
    n_excerpts = 0
    for outline, length in zip(examples, n_hops):
        if outline:
            counts[outline] = counts.get(outline, 0) + 1
            shift, duration = outline[0] // GRADES, outline[1]
            n_excerpts += 0 < shift < GRADES - 1 and duration >= THROUGHOUT * length
    n = sum(counts.values())
    outlines = Outlines()
    for outline in counts:
        alike = [count for (c, own), count in counts.items() if allows(c, own, own, outline)]
        n_needed = 1 + (int(BRIEF_SHARE * n) if outline[1] <= BRIEF else 0)
        if n_excerpts > EXCERPTS * n:
            for cell in range(ENDLESS):
                outlines.teach((cell, outline[1]))
        elif n < MANY or sum(alike) > n_needed:  # it counts itself
            outlines.teach(outline)
    return outlines
