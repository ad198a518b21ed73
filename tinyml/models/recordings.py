"""Turning whole recordings into rows of features."""

from tinyml.core.checks import column, plain, sequence
from tinyml.core.delay import delayed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Column, Label, Table
    from tinyml.models import examples
    from tinyml.models.stage import Stream
else:
    examples = delayed("tinyml.models.examples")


def summarised(
    stream: "Stream", given: "examples.Examples"
) -> "tuple[Table, list[Label], Sequence[int]]":
    """What `cut` gives, for these examples."""
    rows = [stream.summarise(given.series(i)) for i in range(len(given.ends))]
    return rows, given.y, given.ends


def unknown_in(stream: "Stream", X: "Table") -> "list[int]":
    """The numbers of the recordings that are like none of the stream's examples."""
    given = examples.Recordings(stream.n_inputs, X, None)
    return [i for i in given.ends if not stream.knows(given.series(i))]


def teach(stream: "Stream", X: "Table") -> None:
    """Count these recordings among the stream's examples."""
    given = examples.Recordings(stream.n_inputs, X, None)
    for i in given.ends:
        stream.teach(given.series(i))


def cut(
    stream: "Stream",
    X: "Table",
    y: "Column | None" = None,
    labelled: bool = False,
    series: "Column | None" = None,
) -> "tuple[Table, list[Label], Sequence[int]]":
    """Each window's features, the y of its last sample, and the number of that sample.

    No window spans a change of `series`, nor of y if that is `labelled` with classes. An X as wide
    as the features is taken as already cut. For events, each row of X is a recording.
    """
    if stream.takes_recordings:
        return summarised(stream, examples.Recordings(stream.n_inputs, X, y))
    samples, n = sequence(X)
    if n and isinstance(plain(next(iter(samples))), (int, float)):
        if stream.n_inputs == 1 or not isinstance(samples, (list, tuple)):  # and so is interleaved
            d, length, step = stream.n_inputs, stream.length, stream.step
            return summarised(stream, examples.Windows(d, length, step, X, y, labelled, series))
    ys = [] if y is None else list(column(y, n))
    if not n or stream.is_row(next(iter(samples))):
        return X, ys, range(n)
    parts = [ys] if labelled and ys else []
    if series is not None:
        parts.append(list(column(series, n, "series")))
    window = stream.fresh()  # the caller's may be in the middle of a stream
    rows, ends = [], []
    for i, sample in enumerate(samples):
        for part in parts:
            if i and part[i] != part[i - 1]:
                window.reset()
        row = window.push(sample, i)
        if row:
            rows.append(row)
            ends.append(i)
    if ys and not rows:
        raise ValueError("no recording has the %d samples that a window needs" % stream.length)
    return rows, [ys[i] for i in ends] if ys else [], ends
