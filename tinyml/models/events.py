"""The stage that finds events in a stream of samples, and turns each into a row of features."""

from tinyml.core.buffers import packed
from tinyml.signal.series import Series
from tinyml.signal.trigger import Trigger
from tinyml.models.buffered import MAX_VALUES, BufferedStream
from tinyml.models.features import summary
from tinyml.models.stage import Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Layout

N_OWN_SIZES = 7  # those of its summary follow
MAX_REST = 1 << 24  # samples: the most for a pause or a tail, and where the count of rest stops


class Events(BufferedStream):
    """An event starts with movement after a pause, and ends once the next pause is certain.

    It holds up to `length` samples. A longer event is reported when it has filled them, and the
    rest of it passes unreported.
    """

    kind = 6
    takes_recordings = True

    def __init__(
        self, n_channels: int, length: int, trigger: Trigger, features: summary.Summary
    ) -> None:
        self.trigger = trigger
        self.summary = features
        BufferedStream.__init__(
            self, n_channels, features.n_outputs, length, features.has_magnitude
        )

    def reset(self) -> None:
        BufferedStream.reset(self)
        self.in_event = False  # if so, it starts with the first sample that is held
        self.rest = MAX_REST  # the samples since the last look that saw movement
        self.due = self.trigger.hop

    def look(self) -> "list[float] | None":
        moves = self.sees_movement()
        end = self._end(moves) if self.in_event else 0
        if end:
            return self._finish(moves, end)
        self._move_on(moves, False)
        return None

    def _finish(self, moves: bool, end: int) -> "list[float]":
        try:
            return self.report(end, moves and not self._starts(moves))
        finally:
            self._move_on(moves, True)

    def _move_on(self, moves: bool, has_ended: bool) -> None:
        """Take note of a look, and drop the samples that are done with."""
        starts, rest = self._starts(moves), min(self.rest + self.trigger.hop, MAX_REST)
        self.in_event = starts or (self.in_event and not has_ended)
        self.rest = 0 if moves else rest
        if starts:  # its lead stops short of the last event's movement
            self.samples.keep(min(self.trigger.lead, rest))
        elif self._is_full():
            self.samples.keep(max(self.trigger.lead, self.trigger.span))
        self.due = self.samples.length + self.trigger.hop

    def _starts(self, moves: bool) -> bool:
        return moves and self.rest >= self.trigger.pause

    def _is_full(self) -> bool:
        return self.samples.length + self.trigger.hop > self.length

    def sees_movement(self) -> bool:
        return self.trigger.sees_movement(self.samples)

    def report(self, end: int, is_endless: bool) -> "list[float]":
        """The row for the first `end` samples. An endless event has filled the buffer."""
        return self.summary.extract(Series(self.samples.channels, end, self.samples.integer))

    def _end(self, moves: bool) -> int:
        """The number of samples in the event, if this look ends it; and else 0."""
        held, trigger = self.samples.length, self.trigger
        if self._starts(moves):  # the next event cuts its tail short
            return held - trigger.hop
        if moves:
            return held if self._is_full() else 0
        rest = min(self.rest + trigger.hop, MAX_REST)
        with_tail = max(held - rest - trigger.span + trigger.tail, trigger.hop)
        if self._is_full() or (rest >= trigger.pause and with_tail <= held):
            return min(with_tail, held)
        return 0

    def summarise(self, series: Series) -> "list[float]":
        return self.summary.extract(series)

    def levels(self) -> "list[float]":
        """That of each channel."""
        return [self.trigger.level] * self.n_inputs

    def fresh(self) -> "Events":
        own = self.trigger
        trigger = Trigger(own.level, own.hop, own.lead, own.tail, own.pause)
        return Events(self.n_inputs, self.length, trigger, self.summary)

    def record(self) -> Record:
        trigger = self.trigger
        own = [self.n_inputs, self.n_outputs, self.length]
        own += [trigger.hop, trigger.lead, trigger.tail, trigger.pause]
        sizes, arrays = self.summary.parts()
        return Record(self.kind, own + sizes, arrays + [packed("f", [trigger.level])])

    def check(self) -> None:
        require(self.trigger.level >= 0, "trigger")
        self.summary.check()

    def prepare(self) -> None:
        """A model of events is large, so the code for blocks of lists waits until one comes."""
        self.summary.prepare()

    def nbytes(self) -> int:
        return BufferedStream.nbytes(self) + self.summary.nbytes(self.length) + 4


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) > N_OWN_SIZES, "trigger")
    n_channels, n_outputs, length, hop, lead, tail, pause = sizes[:N_OWN_SIZES]
    require(min(hop, lead, tail, pause) > 0 and max(tail, pause) <= MAX_REST, "trigger")
    least = Trigger(0.0, hop, lead, tail, pause).least_capacity()
    require(least <= length <= MAX_VALUES // n_channels, "trigger")
    return summary.layout(n_channels, n_outputs, sizes[N_OWN_SIZES:]) + [("f", 1)]


def from_record(record: Record) -> Events:
    n_channels, _, length, hop, lead, tail, pause = record.sizes[:N_OWN_SIZES]
    ((level,),) = record.arrays[-1:]
    features = summary.from_parts(record.sizes[N_OWN_SIZES:], record)
    return Events(n_channels, length, Trigger(level, hop, lead, tail, pause), features)
