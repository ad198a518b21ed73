"""Making a row of features from each window or event, and finding the events in a stream."""

from tinyml.core.hints import Callback
from tinyml.matrix import Matrix
from tinyml.signal.series import Series
from tinyml.models.events import Events
from tinyml.models.features.summary import WITHOUT, Summary
from tinyml.models.listening import Listening
from tinyml.models.stage import Stream
from tinyml.models.window import Window
from tinyml.host.data.limits import check_size
from tinyml.host.data.recordings.samples import Cuts, Recording, Samples, Span, WindowShape


def shape_of(stream: Stream) -> WindowShape | None:
    """None for a stream that finds events."""
    return WindowShape(stream.length, stream.step) if isinstance(stream, Window) else None


def features_of(stream: Stream, cuts: Cuts, progress: Callback | None = None) -> Matrix:
    """A row for each span."""
    if isinstance(stream, Listening):
        raise ValueError("a model that listens has no rows for this; try evaluate or predict")
    check_size(f"the table of the {cuts.things()}' features", len(cuts.spans), stream.n_outputs)
    X = Matrix(len(cuts.spans), stream.n_outputs)
    for span in cuts.spans:
        X.append(stream.summarise(cuts.samples.series(span.start, span.stop)))
        if progress:
            progress(len(X))
    return X


class _Found(Span):
    """An event that a trigger found, and has judged as it would on a board."""

    is_known: bool


class _Lengths(Summary):
    """In place of features, it gives an event's length."""

    def extract(self, series: Series) -> list[float]:
        return [series.length]


def events_in(events: Events, samples: Samples, recording: Recording) -> list[Span]:
    """Those that `push` would find. One that the recording's end cuts short counts too."""
    finder, at, stop = events.fresh(), recording.start, recording.stop
    finder.summary = _Lengths([], WITHOUT)
    spans: list[Span] = []
    while at < stop or finder.in_event:
        start, count = at - finder.samples.length, finder.due - finder.samples.length
        n_recorded = max(0, min(count, stop - at))  # of those up to its next look
        rows = [
            *finder.push_block(samples.flat(at, at + n_recorded)),
            *finder.push_block(samples.flat(stop - 1, stop) * (count - n_recorded)),  # at rest
        ]
        if rows and start < stop:
            span = _Found(start, min(start + int(rows[0][0]), stop), recording)
            span.is_known = finder.latest_is_known
            spans.append(span)
        at += count
    return spans


def unknown_in(stream: Stream, cuts: Cuts) -> list[int]:
    """The numbers of the spans that are like none of the stream's examples."""

    def is_known(span: Span) -> bool:
        if isinstance(span, _Found):
            return span.is_known
        return stream.knows(cuts.samples.series(span.start, span.stop))

    return [] if cuts.window else [i for i, span in enumerate(cuts.spans) if not is_known(span)]
