"""Events whose trigger follows the noise, whose glitches are mended, and which may be unknown."""

from tinyml.core.buffers import packed, view
from tinyml.ops.measures import QUICKLY, SLOWLY
from tinyml.signal.adaptive_trigger import MAX_MARGIN, AdaptiveTrigger
from tinyml.signal.glitches import mend
from tinyml.signal.outlines import ENDLESS, N_CELLS, Outlines, outline_of
from tinyml.signal.series import Series
from tinyml.models import events
from tinyml.models.features import summary
from tinyml.models.stage import Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Layout
    from tinyml.signal.outlines import Outline

N_OWN_SIZES = events.N_OWN_SIZES + 2


class AdaptiveEvents(events.Events):
    """They start and end as `Events` do. `outlines` holds what the examples were like."""

    kind = 9
    trigger: AdaptiveTrigger

    def __init__(
        self,
        n_channels: int,
        length: int,
        trigger: AdaptiveTrigger,
        features: summary.Summary,
        outlines: Outlines,
    ) -> None:
        self.outlines = outlines
        events.Events.__init__(self, n_channels, length, trigger, features)

    def reset(self) -> None:
        events.Events.reset(self)
        self.floors: list[float] = [0] * self.n_inputs
        self.latest_outline: Outline | None = None
        self.latest_is_known = True

    def sees_movement(self) -> bool:
        """Movement that has outlasted its event is taken for a new noise."""
        pace = 0 if self.in_event else QUICKLY if self.rest < self.trigger.pause else SLOWLY
        return self.trigger.hears(self.samples, self.floors, pace)

    def report(self, end: int, is_endless: bool) -> "list[float]":
        samples, trigger = self.samples, self.trigger
        if trigger.mends:
            mend(samples.channels, end, samples.integer, trigger.span)
        event = Series(samples.channels, end, samples.integer)
        outline = (ENDLESS, 1) if is_endless else outline_of(event, trigger.levels, trigger.hop)
        row = self.summary.extract(event)
        is_known = self.outlines.knows(outline) and trigger.stands_out(event, self.floors)
        self.latest_outline, self.latest_is_known = outline, is_known
        return row

    def summarise(self, series: Series) -> "list[float]":
        return self.summary.extract(mended(series, self.trigger))

    def knows(self, series: Series) -> bool:
        outline, trigger = self._outline(series), self.trigger
        if outline is None:  # it is at rest, unless mending has taken away all that moved
            return outline_of(series, trigger.levels, trigger.hop) is None
        return self.outlines.knows(outline)

    def teach(self, series: "Series | None") -> None:
        self.outlines.teach(self.latest_outline if series is None else self._outline(series))

    def _outline(self, series: Series) -> "Outline | None":
        return outline_of(mended(series, self.trigger), self.trigger.levels, self.trigger.hop)

    def levels(self) -> "list[float]":
        return list(self.trigger.levels)

    def fresh(self) -> "AdaptiveEvents":
        own, taught = self.trigger, self.outlines
        trigger = AdaptiveTrigger(
            own.levels, own.hop, own.lead, own.tail, own.pause, own.margin, own.mends
        )
        outlines = Outlines(packed("H", taught.shortest), packed("H", taught.longest))
        return AdaptiveEvents(self.n_inputs, self.length, trigger, self.summary, outlines)

    def record(self) -> Record:
        trigger = self.trigger
        own = [self.n_inputs, self.n_outputs, self.length, trigger.hop, trigger.lead, trigger.tail]
        own += [trigger.pause, trigger.margin, int(trigger.mends)]
        sizes, arrays = self.summary.parts()
        taught = self.outlines
        levels = packed("f", trigger.levels)
        return Record(self.kind, own + sizes, arrays + [levels, taught.shortest, taught.longest])

    def nbytes(self) -> int:
        """The levels and floors take the place of one level."""
        return events.Events.nbytes(self) - 4 + 8 * self.n_inputs + 4 * N_CELLS


def mended(series: Series, trigger: AdaptiveTrigger) -> Series:
    """A recording without its glitches. The caller's own samples stay as they are."""
    if not trigger.mends:
        return series
    typecode = "h" if series.integer else "f"
    channels = [packed(typecode, view(x, 0, series.length)) for x in series.channels]
    mend(channels, series.length, series.integer, trigger.span)
    return Series(channels, series.length, series.integer)


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) > N_OWN_SIZES, "trigger")
    margin, mends = sizes[events.N_OWN_SIZES : N_OWN_SIZES]
    require(margin <= MAX_MARGIN and mends <= 1, "trigger")
    of_features = events.layout(sizes[: events.N_OWN_SIZES] + sizes[N_OWN_SIZES:])[:-1]
    return of_features + [("f", sizes[0]), ("H", N_CELLS), ("H", N_CELLS)]


def from_record(record: Record) -> AdaptiveEvents:
    n_channels, _, length, hop, lead, tail, pause, margin, mends = record.sizes[:N_OWN_SIZES]
    levels, shortest, longest = record.arrays[-3:]
    trigger = AdaptiveTrigger(levels, hop, lead, tail, pause, margin, bool(mends))
    features = summary.from_parts(record.sizes[N_OWN_SIZES:], record)
    return AdaptiveEvents(n_channels, length, trigger, features, Outlines(shortest, longest))
