"""Learning what the examples are like. signal/outlines.py says what an outline is.

Among many examples, one that is like hardly any other is an accident, such as a bump in a failed
take. It is left out, or else every bump would get a name. To leave out a true example loses its
like, so one that is not brief needs only a loose likeness: in shift, and roughly in duration.

A few examples may also look like a jolt or a tilt, through a glitch or a careless take, and they
would let in all jolts or all tilts. So unless such examples are common, in all or in one class,
each is taught as just long enough, or as ending just near enough to its start, to keep those out.

An excerpt of a lasting signal, such as a vibration, moves throughout, and starts and ends in
mid-swing. Its shift and lean are then chance. Where many examples are so, only durations count.
"""

from tinyml.signal.outlines import ENDLESS, GRADES, NEAR, Outlines, allows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Label
    from tinyml.signal.outlines import Outline

MANY = 12  # examples, from which each needs another that is like it
BRIEF = 3  # hops. A glitch in the midst of a movement makes any example seem as brief as this.
TILT = GRADES - 1  # the shift of a tilt
COMMON, COMMON_IN_CLASS = 1 / 8, 1 / 2  # shares of the examples
ROUGHLY = 3  # times as long, or as short
THROUGHOUT = 0.6  # of an example's hops
EXCERPTS = 0.25  # of the examples


def fit_outlines(
    examples: "Sequence[Outline | None]", n_hops: "Sequence[float]", labels: "Sequence[Label]"
) -> Outlines:
    """`n_hops` has the length of each example. `labels` may be empty."""
    counts: dict[Outline, int] = {}
    n_excerpts = 0
    for outline, length in zip(examples, n_hops):
        if outline:
            counts[outline] = counts.get(outline, 0) + 1
            shift, duration = outline[0] // GRADES, outline[1]
            n_excerpts += 0 < shift < GRADES - 1 and duration >= THROUGHOUT * length
    n = sum(counts.values())
    has_jolts = _are_common([bool(own and own[1] <= BRIEF) for own in examples], labels)
    has_tilts = _are_common(
        [bool(own and own[0] // GRADES >= TILT - 1) for own in examples], labels
    )
    outlines = Outlines()
    for outline in counts:
        alike = [count for other, count in counts.items() if _is_like(outline, other)]
        if n_excerpts > EXCERPTS * n:
            for cell in range(ENDLESS):
                outlines.teach((cell, outline[1]))
        elif n < MANY:
            outlines.teach(outline)
        elif sum(alike) > 1:  # it counts itself
            shift, lean = divmod(outline[0], GRADES)
            shift = shift if has_tilts else min(shift, TILT - NEAR - 1)
            duration = outline[1] if has_jolts else max(outline[1], BRIEF + 1)
            outlines.teach((shift * GRADES + lean, duration))
    return outlines


def _is_like(outline: "Outline", other: "Outline") -> bool:
    (cell, duration), (other_cell, other_duration) = outline, other
    if duration <= BRIEF:
        return allows(other_cell, other_duration, other_duration, outline)
    is_near = abs(cell // GRADES - other_cell // GRADES) <= NEAR
    return is_near and max(duration, other_duration) <= ROUGHLY * min(duration, other_duration)


def _are_common(marked: "Sequence[bool]", labels: "Sequence[Label]") -> bool:
    """Whether the marked examples are, among all or within a class. One alone never is."""
    classes: dict[str, list[bool]] = {}
    for label, mark in zip(labels, marked):  # a regressor's targets may be lists
        classes.setdefault(repr(label), []).append(mark)
    groups = [(marked, COMMON)] + [(marks, COMMON_IN_CLASS) for marks in classes.values()]
    return any(sum(marks) >= max(share * len(marks), 2) for marks, share in groups)
