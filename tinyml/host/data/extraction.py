"""Making a row of features from each window or event."""

from collections.abc import Iterable, Iterator

from tinyml.matrix import Matrix
from tinyml.models.stage import Stream
from tinyml.models.window import Window
from tinyml.host.data.limits import check_size
from tinyml.host.data.samples import Cuts, Samples, Span, WindowShape


def shape_of(stream: Stream) -> WindowShape | None:
    """None for a stream that finds events."""
    return WindowShape(stream.length, stream.step) if isinstance(stream, Window) else None


def features_of(stream: Stream, cuts: Cuts) -> Matrix:
    """A row for each span."""
    check_size(f"the table of the {cuts.things()}' features", len(cuts.spans), stream.n_outputs)
    X = Matrix(len(cuts.spans), stream.n_outputs)
    for row in rows_of(stream, cuts.samples, cuts.spans):
        X.append(row)
    return X


def rows_of(stream: Stream, samples: Samples, spans: Iterable[Span]) -> Iterator[list[float]]:
    """What the stream would give for each span."""
    own = stream.fresh()
    for span in spans:
        own.reset()
        *_, row = map(own.push, samples.rows(span.start, span.stop))
        assert row
        yield row
