"""A listener's recordings: which are held out, and where in a take its word lies."""

from tinyml.core.platform import warn
from tinyml.signal.series import Series
from tinyml.models import examples
from tinyml.models.listening_predictor import NOISES, OTHERS, is_among, is_background

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.hints import Column, Table

FEWEST_TAKES, FEWEST_SECONDS = 5, 10  # of a word, and of background
HELD_TAKES, HELD_BACKGROUND = 1 / 5, 1 / 4
SHORTEST_PIECE, LONGEST_PIECE = 3, 60  # seconds, of the background
N_PIECES = 16  # between those limits
QUIET, FAINT = 0.1, 0.05  # the share of a take that is only noise, and of its peak that is no sound
EDGE = 0.02  # the share of a word's loudness, at each end, that does not count towards its length


class Recordings:
    """`takes` holds each word's. The background is `noises`, and `others` such as speech."""

    def __init__(self) -> None:
        self.takes: dict[str, list[Series]] = {}
        self.noises: list[Series] = []
        self.others: list[Series] = []

    def add(self, sound: Series, label: str) -> None:
        if not is_background(label):
            self.takes.setdefault(label, []).append(sound)
        else:
            (self.noises if is_among(label, NOISES) else self.others).append(sound)

    def background(self) -> "list[Series]":
        return self.others + self.noises

    def all_takes(self) -> "list[tuple[str, Series]]":
        return [(word, take) for word in sorted(self.takes) for take in self.takes[word]]

    def split(self, rate: int) -> "tuple[Recordings, Recordings]":
        """Those to learn from, and those that are held out. Long background is cut up first."""
        taught, held = Recordings(), Recordings()
        for word, takes in self.takes.items():
            for take, is_held in zip(takes, _dealt([1] * len(takes), HELD_TAKES)):
                (held if is_held else taught).add(take, word)
        length = total_length(self.background()) // N_PIECES
        length = min(max(length, SHORTEST_PIECE * rate), LONGEST_PIECE * rate)
        pieces = [(piece, OTHERS[0]) for piece in pieces_of(self.others, length)]
        pieces += [(piece, NOISES[0]) for piece in pieces_of(self.noises, length)]
        lengths = [piece.length for piece, _ in pieces]
        for (piece, label), is_held in zip(pieces, _dealt(lengths, HELD_BACKGROUND)):
            (held if is_held else taught).add(piece, label)
        return taught, held


def recordings_in(X: "Table", y: "Column | None", rate: int) -> Recordings:
    """X by its labels, if there is enough of each to learn from. Silent takes are left out."""
    given, found = examples.Recordings(1, X, () if y is None else y), Recordings()
    for i, label in enumerate(given.y):
        if not isinstance(label, str):
            raise ValueError("a listener's labels are words, such as 'hello', not %r" % (label,))
        found.add(given.series(i), label)
    names = ", ".join(OTHERS + NOISES)
    seconds = total_length(found.background()) / rate
    if seconds < FEWEST_SECONDS:
        raise ValueError(
            "there are %.1f seconds of background, and it needs %d, or better 20 minutes: add "
            "speech and noise under one of the names %s" % (seconds, FEWEST_SECONDS, names)
        )
    if not found.takes:
        raise ValueError("there is no word to listen for: every label is one of " + names)
    for word in list(found.takes):
        takes = found.takes[word]
        heard = found.takes[word] = [t for t in takes if min(t.channels[0]) < max(t.channels[0])]
        if len(heard) < len(takes):
            warn("%d takes of %r are silent, and are left out" % (len(takes) - len(heard), word), 5)
        if len(heard) < FEWEST_TAKES:
            raise ValueError(
                "%r has %d takes, and needs %d, or better 100: make each a recording of its own"
                % (word, len(heard), FEWEST_TAKES)
            )
    return found


def total_length(sounds: "Sequence[Series]") -> int:
    return sum([sound.length for sound in sounds])


def part_of(sound: Series, start: int, stop: int) -> Series:
    start, stop = max(start, 0), min(stop, sound.length)
    return Series([sound.channels[0][start:stop]], stop - start, sound.integer)


def pieces_of(sounds: "list[Series]", length: int) -> "list[Series]":
    """Each sound in equal parts, which are as short as they can be without going under `length`."""
    pieces = []
    for sound in sounds:
        n, count = sound.length, max(sound.length // length, 1)
        pieces += [part_of(sound, i * n // count, (i + 1) * n // count) for i in range(count)]
    return pieces


def _dealt(weights: "list[int]", share: float) -> "list[bool]":
    """Marks this share of the weight, evenly along the list."""
    marks, owed = [], 0.0
    for weight in weights:
        owed += share * weight
        marks.append(owed >= weight / 2)
        owed -= weight * marks[-1]
    return marks


def loudness_of(take: Series, width: int) -> "list[float]":
    """For each frame, how far its deviation stands above the take's noise."""
    samples, deviations = take.channels[0], []
    for start in range(0, take.length, width):
        frame = samples[start : min(start + width, take.length)]
        mean = sum(frame) / len(frame)
        deviations.append((sum([(x - mean) ** 2 for x in frame]) / width) ** 0.5)
    noise = sorted(deviations)[int(QUIET * len(deviations))] + FAINT * max(deviations)
    return [max(deviation - noise, 0.0) for deviation in deviations]


def span_of(loudness: "list[float]") -> "tuple[int, int]":
    """The word's first frame, and the frame after its last. A steady sound fills its take."""
    total, so_far, first = sum(loudness), 0.0, 0
    for frame, own in enumerate(loudness):
        so_far += own
        if so_far < EDGE * total:
            first = frame + 1
        if so_far > (1 - EDGE) * total:
            return first, frame + 1
    return 0, len(loudness)
