"""The windows from which a listener's network learns.

The spectrum is the costly part, so each recording and each noisy copy of it is measured once, and
a little longer than a window. Every pass of the network then cuts a fresh window from that.
"""

from tinyml.core.buffers import zeros
from tinyml.matrix import Matrix
from tinyml.solvers.augmentation.sound import shifted, with_noise
from tinyml.solvers.listening.recordings import (
    loudness_of,
    part_of,
    pieces_of,
    span_of,
    total_length,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.generator import Generator
    from tinyml.core.hints import Ints
    from tinyml.core.progress import Progress
    from tinyml.signal.series import Series
    from tinyml.models.listening import Listening
    from tinyml.solvers.listening.recordings import Recordings

DECIBELS = (-5.0, 15.0)  # by which a copy stands above its noise
REACH = 3  # the frames by which a word may lie off its window's middle
CLEAN_EVERY = 12  # copies of a take
OTHER_WORD_SHARE = 4  # a take of another word gets this much fewer copies
PIECE_SECONDS = 8  # for which the background keeps one noise
NOISY_SECONDS = 2400  # of background that is copied with noise, in at most two rounds
SPACING = 12  # the frames from one lesson of the background to the next


class Lessons:
    """Lesson i has `labels[i]`, and a few neighbouring windows of which any will do."""

    def __init__(
        self,
        stream: "Listening",
        taught: "Recordings",
        generator: "Generator",
        progress: "Progress",
    ) -> None:
        self.stream = stream
        self.taught = taught
        self.background = taught.background()
        self.generator = generator
        self.progress = progress
        self.labels: list[str] = []
        self.stretches: list[tuple[Ints, int, int]] = []  # levels, the first window, and how many
        self.row = zeros("b", stream.n_outputs)

    def add_take(self, take: "Series", label: str, n_copies: int) -> None:
        """Copies with the word at their middle, most of them over a noise."""
        stream, generator = self.stream, self.generator
        length = stream.length + 2 * REACH * stream.width
        padded = shifted(take, take.length + 2 * length, 0, generator)  # with silence on both sides
        middles = self._middles(take)
        for number in range(n_copies):
            middle = middles[generator.below(len(middles))] + generator.below(stream.width)
            copy = part_of(padded, middle + length // 2, middle + length // 2 + length)
            if number % CLEAN_EVERY:
                copy = self._noisy(copy)
            self._add(stream.levels_of(copy, 0), 0, 2 * REACH + 1, label)
            if self.progress.tick():
                break

    def add_background(self, label: str, n_copies: int) -> None:
        """All of it, as it is and over noises. What is short is also taught as a take would be."""
        stream = self.stream
        n_noisy = min(2, NOISY_SECONDS * stream.rate // total_length(self.background))
        for piece in pieces_of(self.background, PIECE_SECONDS * stream.rate):
            if piece.length < 2 * stream.length:
                self.add_take(piece, label, max(n_copies // OTHER_WORD_SHARE, 1))
            for number in range(1 + n_noisy):
                levels = stream.levels_of(self._noisy(piece) if number else piece, stream.n_frames)
                n_windows = len(levels) // stream.n_bands - stream.n_frames + 1
                for first in range(0, n_windows, SPACING):
                    self._add(levels, first, min(SPACING, n_windows - first), label)
            if self.progress.tick():
                break

    def window(self, _: object, i: int, generator: "Generator") -> "Ints":
        """One of lesson i, as a `CNNClassifier`'s `augment` gives it."""
        levels, first, count = self.stretches[i]
        self.stream.window(levels, first + generator.below(count), self.row)
        return self.row

    def rows(self) -> Matrix:
        """A window of each lesson."""
        rows = Matrix(len(self.labels), self.stream.n_outputs, "b")
        for i in range(len(self.labels)):
            rows.append(self.window(None, i, self.generator))
        return rows

    def _add(self, levels: "Ints", first: int, count: int, label: str) -> None:
        self.stretches.append((levels, first, count))
        self.labels.append(label)

    def _middles(self, take: "Series") -> "list[int]":
        """The start of the word's middle frame; or if no window holds it, of every loud frame."""
        width = self.stream.width
        loudness = loudness_of(take, width)
        first, stop = span_of(loudness)
        if stop - first <= self.stream.n_frames:
            return [(first + stop - 1) * width // 2]
        least = max(loudness) / 2
        return [frame * width for frame, own in enumerate(loudness) if own >= least]

    def _noisy(self, sound: "Series") -> "Series":
        """Half get one of the noises, or with none a made-up one. The rest get any background."""
        noises = self.taught.noises if self.generator.below(2) else self.background
        return with_noise(sound, noises, self.generator, DECIBELS)
