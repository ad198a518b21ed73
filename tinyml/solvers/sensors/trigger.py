"""Learning a trigger from examples of events. signal/trigger.py says what its numbers mean.

Each example is looked over as a stream would be, and levels.py finds the levels. The examples need
no rest in them, so they may be tightly cropped.

At those levels, `lead` and `tail` are those of the median example, so that a found event is cropped
as the examples were, and `pause` outlasts the pauses within them. Lone wild samples are taken for
glitches, unless the examples hold nothing else, as taps may.
"""

from tinyml.signal.adaptive_trigger import AdaptiveTrigger, look
from tinyml.signal.trigger import SPAN_HOPS, swing
from tinyml.solvers.sensors.levels import (
    LEAST_STRETCH,
    Channel,
    common_level,
    levels_for,
    looks,
    quantile,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.progress import Progress
    from tinyml.signal.series import Series

HOPS_IN_EXAMPLE = 24  # one of the typical length
LONG = 0.95  # the quantile of the examples that count as longest
MARGIN = 1.5  # on the longest pauses and examples, for events that are slower still
LEAST_PAUSE = 0.5  # of the median example's movement, since a new gesture may halt on its way
LONE = 0.25  # of a tap's swing: what is left of it without its two most extreme samples


class TriggerSolution:
    """A trigger, the samples that a stream should hold for it, and the typical example's length."""

    def __init__(self, trigger: AdaptiveTrigger, capacity: int, length: int) -> None:
        self.trigger = trigger
        self.capacity = capacity
        self.length = length


def fit_trigger(
    examples: "Sequence[Series]", level: "float | None", progress: "Progress"
) -> TriggerSolution:
    """A `level` that is given is every channel's, and the rest is learned to suit it."""
    typical = int(quantile([example.length for example in examples], 0.5))
    hop = max(1, (typical + HOPS_IN_EXAMPLE // 2) // HOPS_IN_EXAMPLE)
    span, numbers = SPAN_HOPS * hop, range(len(examples[0].channels))
    channels = [Channel(examples, c, hop, True, progress) for c in numbers]
    levels = levels_for(channels)
    mends = typical >= LEAST_STRETCH and bool(
        levels or 2 * sum(map(_is_tap, examples)) <= len(examples)
    )
    if not mends:
        channels = [Channel(examples, c, hop, False, progress) for c in numbers]
        levels = levels_for(channels)
    if level is not None or not levels:
        levels = [common_level(channels) if level is None else level] * len(channels)

    leads, tails, movements, pauses = [], [], [], []
    for example in examples:
        ends = _ends_of_movement(example, levels, hop, mends)
        if ends:
            leads.append(ends[0])
            tails.append(example.length - (ends[-1] - span))
            movements.append(ends[-1] - ends[0] + hop)
            pauses.append(max([0] + [after - end - hop for end, after in zip(ends, ends[1:])]))
        progress.tick()
    if not leads:  # nothing moves, so events get the usual length
        leads, tails, movements, pauses = [span], [span], [typical], [0]
    pause = max(MARGIN * quantile(pauses, LONG) + hop, LEAST_PAUSE * quantile(movements, 0.5))
    lead, tail = int(quantile(leads, 0.5)), int(quantile(tails, 0.5))
    trigger = AdaptiveTrigger(levels, hop, lead, tail, int(pause), _margin(span), mends)
    capacity = lead + int(MARGIN * quantile(movements, LONG)) + max(tail - span, 0)
    return TriggerSolution(trigger, max(capacity, trigger.least_capacity()), typical)


def _margin(span: int) -> int:
    """In quarters, how far a look at noise may pass their mean. Short looks vary the most."""
    return 7 + 48 // span


def _is_tap(example: "Series") -> bool:
    inner = [look(example, c, 0, example.length, True) for c in range(len(example.channels))]
    return max(inner) < LONE * swing(example, 0, example.length)


def _ends_of_movement(
    example: "Series", levels: "Sequence[float]", hop: int, mends: bool
) -> "list[int]":
    """Where each look that sees movement ends."""
    ends = set()
    for c, level in enumerate(levels):
        for k, own in enumerate(looks(example, c, hop, mends)):
            if own > level:
                ends.add((k + 1) * hop)
    return sorted(ends)
