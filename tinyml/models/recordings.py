"""Cutting whole recordings into windows."""

from tinyml.core.checks import column, sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Column, Label, Table
    from tinyml.models.stage import Stream


def cut(
    stream: "Stream",
    X: "Table",
    y: "Column | None" = None,
    labelled: bool = False,
    series: "Column | None" = None,
) -> "tuple[Table, list[Label], Sequence[int]]":
    """Each window's features, the y of its last sample, and the number of that sample.

    No window spans a change of `series`, nor of y if that is `labelled` with classes. An X as wide
    as the features is taken as already cut.
    """
    samples, n = sequence(X)
    ys = [] if y is None else list(column(y, n))
    if not n or sequence(next(iter(samples)), "row 0")[1] == stream.n_outputs:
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
