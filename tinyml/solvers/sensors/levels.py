"""Learning each channel's level from examples, some of which may hold no event at all.

An example has a peak in each channel, which is its widest look. A channel's floor is the swing of
the quietest stretch in the examples that have some rest. If all are tightly cropped, noise still
shows as roughness from sample to sample.

A height is a peak over the floor, so that channels of any unit compare. An example is led by the
channel where it is highest. The levels are 40% of the height of the weak examples, so that an event
may be weaker still; or more, in a channel that leads only far higher ones. Idle and failed takes
have no height to speak of, and so no say. Quantiles keep an odd example from deciding anything.
"""

from tinyml.core.buffers import FLOAT_MAX
from tinyml.signal.adaptive_trigger import look
from tinyml.signal.trigger import SPAN_HOPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Values
    from tinyml.core.progress import Progress
    from tinyml.signal.series import Series

WEAK, QUIET, STRONG = 0.02, 0.25, 0.75  # quantiles of the examples
FEW = 5  # examples
LEAST_STRETCH = 12  # samples, since fewer may be quiet by chance
NOISE_SWING = 2.5  # times its roughness: 4 deviations of white noise
AT_REST = 1 / 8  # of an example's peak: a stretch that swings less is rest
ABOVE_NOISE = 2.5  # how far an event's peak stands out from its own example's noise
TALL = 10  # a height that no noise has, even if it is steady as a tone is
FAINT = 1 / 16  # of a strong example: what is weaker is a failed take
LEVEL, MOST_LEVEL = 0.4, 0.75  # of a weak example
GENTLER = 4  # a new gesture may be this much gentler than those that use its channel now
CLEAR = 2  # the height to which a level rises, if it can, to be clear of the noise


def quantile(values: "Values", share: float) -> float:
    """The value at that share of the way through them in order, rounding the place down."""
    return sorted(values)[int(share * (len(values) - 1))]


def looks(example: "Series", c: int, hop: int, mends: bool) -> "list[float]":
    """Channel c's swing in each look that covers some of the example."""
    span = SPAN_HOPS * hop
    ends = range(hop, example.length + span, hop)
    return [min(look(example, c, end - span, end, mends), FLOAT_MAX) for end in ends]


class Channel:
    """What each example shows of one channel."""

    def __init__(
        self, examples: "Sequence[Series]", c: int, hop: int, mends: bool, progress: "Progress"
    ) -> None:
        self.peaks: list[float] = []
        self.quietest: list[float] = []
        self.noises: list[float] = []
        steps: list[float] = []
        stretch = max(SPAN_HOPS * hop, LEAST_STRETCH)
        for example in examples:
            self.peaks.append(max(looks(example, c, hop, mends)))
            starts = range(0, max(example.length - stretch, 0) + 1, stretch // 2)
            self.quietest.append(min([look(example, c, k, k + stretch, False) for k in starts]))
            x, places = example.channels[c], range(1, example.length - 1, hop)
            roughness = quantile([abs(x[k - 1] - 2 * x[k] + x[k + 1]) for k in places] or [0], 0.5)
            self.noises.append(min(self.quietest[-1], NOISE_SWING * roughness))
            steps += sorted([abs(x[k] - x[k - 1]) for k in places if x[k] != x[k - 1]])[:1]
            progress.tick()
        # A coarse converter that is mostly still flickers by one step.
        self.resolution = min(steps or [max(self.peaks) * FAINT])

    def floor(self, resting: "Sequence[int]") -> float:
        """`resting` has the numbers of the examples with some rest. 0 if it never changes."""
        noises = [self.quietest[i] for i in resting] or self.noises
        return max(quantile(noises, QUIET), self.resolution)

    def heights(self, floor: float) -> "list[float]":
        """0 for an example that shows only noise here."""
        return [
            peak / floor if peak > min(ABOVE_NOISE * max(noise, floor), TALL * floor) else 0
            for peak, noise in zip(self.peaks, self.noises)
        ]


def levels_for(channels: "Sequence[Channel]") -> "list[float] | None":
    """None if no example stands out from the noise."""
    every = range(len(channels[0].peaks))
    resting = [i for i in every if any(c.quietest[i] < AT_REST * c.peaks[i] for c in channels)]
    floors = [channel.floor(resting) for channel in channels]
    heights = [channel.heights(floor) for channel, floor in zip(channels, floors)]
    tops = [max(each) for each in zip(*heights)]
    if not max(tops):
        return None
    faint = min(TALL, 2 * FAINT * _strong(tops))
    led = [_not_faint([h for h, top in zip(own, tops) if h == top > faint]) for own in heights]

    # The few examples that a channel leads may all be odd ones. So it is held between the weak
    # examples of all channels and its own strong ones.
    least, levels = _weak([height for own in led for height in own]), []
    for c, floor in enumerate(floors):
        weak = max(least, min(_weak(led[c]), _strong(heights[c])) / GENTLER)
        levels.append(min(min(max(LEVEL * weak, CLEAR), MOST_LEVEL * weak) * floor, FLOAT_MAX))
    return [level or max(levels) for level in levels]


def common_level(channels: "Sequence[Channel]") -> float:
    """One for all channels, where the examples are steady throughout, as tones are."""
    return LEVEL * _weak(_not_faint([max(each) for each in zip(*[c.peaks for c in channels])]))


def _not_faint(peaks: "Values") -> "list[float]":
    faint = FAINT * _strong(peaks)
    return [peak for peak in peaks if peak > faint]


def _strong(peaks: "Values") -> float:
    return quantile([peak for peak in peaks if peak] or [0], STRONG)


def _weak(peaks: "Values") -> float:
    """Among more than a few, it is never the very weakest."""
    return quantile(sorted(peaks)[1 if len(peaks) > FEW else 0 :] or [0], WEAK)
