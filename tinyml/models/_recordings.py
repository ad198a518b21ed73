"""Cutting whole recordings into windows."""

from tinyml.core import sequence
from tinyml.core.labels import column
from tinyml.models.window import Window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def cut(window: Window, X: "Data", y: "Data", series: "Data") -> "Data":
    """Each window's features, its y, and the number of its last sample.

    No window spans a change of `series`, or of a label. An X as wide as the features is taken
    as already cut.
    """
    samples, n = sequence(X)
    y = None if y is None else column(y, n)
    series = None if series is None else column(series, n, "series")
    if not n or sequence(next(iter(samples)), "row 0")[1] == window.sizes[1]:
        return X, y, range(n)
    window = Window(window.sizes, [])  # the caller's may be in the middle of a stream
    # A real target may change with every sample. A window then takes its last.
    labelled = y is not None and all(isinstance(label, (int, str)) for label in y)
    rows, ends = [], []
    for i, sample in enumerate(samples):
        if i and ((labelled and y[i] != y[i - 1]) or (series and series[i] != series[i - 1])):
            window.reset()
        row = window.push(sample, i)
        if row:
            rows.append(row)
            ends.append(i)
    if y is not None and not rows:
        raise ValueError("no recording has the %d samples that a window needs" % window.sizes[2])
    return rows, None if y is None else [y[i] for i in ends], ends
