"""Learning a trigger from examples of events. signal/trigger.py says what its numbers mean.

Each example is looked over as a stream would be. Its peak is its widest swing. The level is half
the peak of the weakest examples, so that an event may be weaker still. It needs no rest in the
examples, so they may be tightly cropped.

A sensor's noise shows even in the midst of a smooth movement, as roughness from sample to sample.
If noise so rough could pass the level, the level rises, though not to the weakest peak. Roughness
that could pass that peak too is taken for the events' own, as in a sound or a vibration.

At that level, `lead` and `tail` are those of the median example, so that a found event is cropped
as the examples were, and `pause` outlasts the pauses within them. Quantiles keep an odd example
from deciding anything.
"""

from tinyml.core.buffers import FLOAT_MAX, packed
from tinyml.signal.trigger import SPAN_HOPS, Trigger, swing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Values
    from tinyml.core.progress import Progress
    from tinyml.signal.series import Series

HOPS_IN_EXAMPLE = 24  # one of the typical length
WEAK, LONG = 0.02, 0.95  # the quantiles of the examples that count as weakest and as longest
LEAST_LEVEL, MOST_LEVEL = 0.5, 0.75  # of the weakest peak
SMOOTH = 0.25  # the quantile of the examples whose roughness is taken for noise
NOISE_SWING = 4.25  # times its roughness: 7 deviations of white noise, which a look seldom spans
MARGIN = 1.5  # on the longest pauses and examples, for events that are slower still
LEAST_PAUSE = 0.5  # of the median example's movement, since a new gesture may halt on its way


class TriggerSolution:
    """A trigger, the samples that a stream should hold for it, and the typical example's length."""

    def __init__(self, trigger: Trigger, capacity: int, length: int) -> None:
        self.trigger = trigger
        self.capacity = capacity
        self.length = length


def quantile(values: "Values", share: float) -> float:
    """The value at that share of the way through them in order, rounding the place down."""
    return sorted(values)[int(share * (len(values) - 1))]


def fit_trigger(
    examples: "Sequence[Series]", level: "float | None", progress: "Progress"
) -> TriggerSolution:
    """A `level` that is given is kept, and the rest is learned to suit it."""
    lengths = [example.length for example in examples]
    typical = int(quantile(lengths, 0.5))
    hop = max(1, (typical + HOPS_IN_EXAMPLE // 2) // HOPS_IN_EXAMPLE)
    span = SPAN_HOPS * hop
    profiles = []
    for example in examples:
        profiles.append(_swings(example, hop))
        progress.tick()
    if level is None:
        level = _level(examples, [max(profile) for profile in profiles], hop)

    leads, tails, movements, pauses = [], [], [], []
    for length, profile in zip(lengths, profiles):
        ends = [(k + 1) * hop for k, own in enumerate(profile) if own > level]
        if ends:  # of the looks that see movement
            leads.append(ends[0])
            tails.append(length - (ends[-1] - span))
            movements.append(ends[-1] - ends[0] + hop)
            pauses.append(max([0] + [after - end - hop for end, after in zip(ends, ends[1:])]))
    if not leads:  # nothing moves, so events get the usual length
        leads, tails, movements, pauses = [span], [span], [typical], [0]
    pause = max(MARGIN * quantile(pauses, LONG) + hop, LEAST_PAUSE * quantile(movements, 0.5))
    lead, tail = int(quantile(leads, 0.5)), int(quantile(tails, 0.5))
    trigger = Trigger(level, hop, lead, tail, int(pause))
    capacity = lead + int(MARGIN * quantile(movements, LONG)) + max(tail - span, 0)
    return TriggerSolution(trigger, max(capacity, trigger.least_capacity()), typical)


def _level(examples: "Sequence[Series]", peaks: "Values", hop: int) -> float:
    if not max(peaks):
        return 0.0
    weakest = quantile([peak for peak in peaks if peak > 0], WEAK)
    noise = NOISE_SWING * quantile([_roughness(example, hop) for example in examples], SMOOTH)
    if noise >= weakest:
        return LEAST_LEVEL * weakest
    return min(max(noise, LEAST_LEVEL * weakest), MOST_LEVEL * weakest)


def _roughness(example: "Series", hop: int) -> float:
    """The median size of a second difference, taken once a hop, in the channel where it is most."""
    places = range(1, example.length - 1, hop)
    roughest = 0.0
    for x in example.channels if places else ():
        bends = [abs(x[k - 1] - 2 * x[k] + x[k + 1]) for k in places]
        roughest = max(roughest, quantile(bends, 0.5))
    return roughest


def _swings(example: "Series", hop: int) -> "Values":
    """That of each look that covers some of the example."""
    span = SPAN_HOPS * hop
    ends = range(hop, example.length + span, hop)
    return packed("f", [min(swing(example, end - span, end), FLOAT_MAX) for end in ends])
