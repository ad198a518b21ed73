"""What a listener hears in a stream: the words that it misses, and its false alarms."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from math import log10

from tinyml.core.generator import Generator
from tinyml.core.hints import Label
from tinyml.signal.series import Series
from tinyml.models.listening_predictor import ListeningPredictor, is_background
from tinyml.solvers.augmentation.sound import shifted, with_noise
from tinyml.solvers.listening.recordings import Recordings

NOISY_DECIBELS = 10


@dataclass
class Hearing:
    """Counts by word, and the seconds of background in which the false alarms came."""

    takes: Counter[Label] = field(default_factory=Counter)
    misses: Counter[Label] = field(default_factory=Counter)
    n_extra: int = 0  # reports in a take besides the first of its word
    n_false_alarms: int = 0
    seconds: float = 0.0

    def per_hour(self) -> float | None:
        """The false alarms, if there was any background."""
        return 3600 * self.n_false_alarms / self.seconds if self.seconds else None


def hear(
    listener: ListeningPredictor,
    recordings: Iterable[tuple[Label, Series]],
    progress: Callable[[int], object],
) -> Hearing:
    """Each recording streams past the listener. One that has a word's label holds that word."""
    hearing = Hearing()
    for count, (label, sound) in enumerate(recordings, 1):
        words = [word for _, _, word in listener.follow(sound.channels[0]) if word is not None]
        if is_background(label):
            hearing.n_false_alarms += len(words)
            hearing.seconds += sound.length / listener.stream.rate
        else:
            hearing.takes[label] += 1
            hearing.misses[label] += label not in words
            hearing.n_extra += len(words) - (label in words)
        progress(count)
    return hearing


def in_noise(held: Recordings, margin: int, seed: int) -> list[tuple[Label, Series]]:
    """Each take over noise, or failing that over other sounds, which last `margin` samples more."""
    generator, noises = Generator(seed), held.noises or held.others
    noisy: list[tuple[Label, Series]] = []
    for word, take in held.all_takes():
        padded = shifted(take, take.length + margin, 0, generator)
        decibels = NOISY_DECIBELS - 10 * log10(padded.length / take.length)  # silence weakens it
        noisy.append((word, with_noise(padded, noises, generator, (decibels, decibels))))
    return noisy
