"""Recordings of a sensor, and the windows or events that are cut from them."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import NamedTuple

from tinyml.signal.series import Series
from tinyml.host.data.columns.values import Key


@dataclass(frozen=True)
class Samples:
    """All the recordings end to end, with the channels interleaved: 16-bit integers, or floats."""

    values: "array[float] | array[int]"
    n_channels: int
    rate: float | None = None  # of joined recordings, only if they are sound

    def __len__(self) -> int:
        return len(self.values) // self.n_channels

    def flat(self, start: int, stop: int) -> "array[float] | array[int]":
        """A copy of these samples, still interleaved."""
        return self.values[start * self.n_channels : stop * self.n_channels]

    def rows(self, start: int, stop: int) -> Iterator[Sequence[float]]:
        """These samples, one at a time."""
        return zip(*self.series(start, stop).channels)

    def series(self, start: int, stop: int) -> Series:
        """These samples, as a feature takes them."""
        flat, width = self.flat(start, stop), self.n_channels
        return Series([flat[c::width] for c in range(width)], stop - start, flat.typecode == "h")


def count_channels(count: int) -> str:
    """As a message says it."""
    return f"{count} channel{'s' * (count != 1)}"


class Recording(NamedTuple):
    """A run of samples with no break in it."""

    start: int
    stop: int
    path: str
    in_file: range  # its samples' numbers there, before any resampling
    key: Key = ()  # its values of --series and --group

    def place(self, i: int) -> int:
        """Where sample i lies in the file."""
        return self.in_file.start + (i - self.start) * len(self.in_file) // (self.stop - self.start)


class Span(NamedTuple):
    """The samples that make one row of features."""

    start: int
    stop: int
    recording: Recording


class WindowShape(NamedTuple):
    """A window of `length` samples, taken every `step` samples."""

    length: int
    step: int


@dataclass(frozen=True)
class Cuts:
    """How recordings were cut: into windows, or with no `window`, into events."""

    samples: Samples
    recordings: list[Recording]
    spans: list[Span]
    window: WindowShape | None

    def things(self) -> str:
        """What a report calls the spans."""
        return "windows" if self.window else "events"

    def usual_length(self) -> int:
        """The samples in a window, or in the median event."""
        return median_low(span.stop - span.start for span in self.spans)


def cut(samples: Samples, recordings: list[Recording], window: WindowShape | None) -> Cuts:
    """The windows that `push` would complete in each recording; or else each as one event."""
    if window:
        spans = [
            Span(start, start + window.length, recording)
            for recording in recordings
            for start in range(recording.start, recording.stop - window.length + 1, window.step)
        ]
    else:
        spans = [Span(recording.start, recording.stop, recording) for recording in recordings]
    return Cuts(samples, recordings, spans, window)
