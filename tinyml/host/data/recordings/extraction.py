"""Making a row of features from each window or event, and finding the events in a stream."""

from tinyml.core.hints import Callback
from tinyml.matrix import Matrix
from tinyml.signal.series import Series
from tinyml.models.events import Events
from tinyml.models.stage import Stream
from tinyml.models.window import Window
from tinyml.host.data.limits import check_size
from tinyml.host.data.recordings.samples import Cuts, Recording, Samples, Span, WindowShape


def shape_of(stream: Stream) -> WindowShape | None:
    """None for a stream that finds events."""
    return WindowShape(stream.length, stream.step) if isinstance(stream, Window) else None


def features_of(stream: Stream, cuts: Cuts, progress: Callback | None = None) -> Matrix:
    """A row for each span."""
    check_size(f"the table of the {cuts.things()}' features", len(cuts.spans), stream.n_outputs)
    X = Matrix(len(cuts.spans), stream.n_outputs)
    for span in cuts.spans:
        X.append(stream.summarise(cuts.samples.series(span.start, span.stop)))
        if progress:
            progress(len(X))
    return X


class _Finder(Events):
    """It notes where each event lies, and makes no features."""

    def __init__(self, events: Events) -> None:
        super().__init__(events.n_inputs, events.length, events.trigger, events.summary)
        self.n_pushed = 0
        self.found: list[range] = []

    def summarise(self, series: Series) -> list[float]:
        start = self.n_pushed - self.samples.length
        self.found.append(range(start, start + series.length))
        return []


def events_in(events: Events, samples: Samples, recording: Recording) -> list[Span]:
    """Those that `push` would find. One that the recording's end cuts short counts too."""
    finder, first, stop = _Finder(events), recording.start, recording.stop
    while first + finder.n_pushed < stop or finder.in_event:
        at, count = first + finder.n_pushed, finder.due - finder.samples.length  # to its next look
        n_recorded = max(0, min(count, stop - at))
        finder.n_pushed += count
        finder.push_block(samples.flat(at, at + n_recorded))
        finder.push_block(samples.flat(stop - 1, stop) * (count - n_recorded))  # it comes to rest
    return [
        Span(first + event.start, min(first + event.stop, stop), recording)
        for event in finder.found
        if first + event.start < stop
    ]
