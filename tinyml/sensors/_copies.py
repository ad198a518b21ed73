"""How many altered copies of each event a learner gets, and their features."""

from tinyml.core.generator import Generator
from tinyml.matrix import Matrix
from tinyml.models.features.spectrum import SOUND_RATE
from tinyml.solvers.augmentation import motion, sound
from tinyml.base.estimator import CLASSIFIER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    from tinyml.core.progress import Progress
    from tinyml.signal.series import Series
    from tinyml.models.examples import Examples
    from tinyml.models.stage import Stream
    from tinyml.base.estimator import Estimator

    class Settings(Protocol):
        n_channels: int
        rate: float | None
        random_state: int | None
        n_copies: int | None

        def _has_kernels(self) -> bool: ...


USUAL_COPIES = 3
ENOUGH_ROWS = 4000  # with the copies. More examples than this bring their own variety.
SHIFTS_PER_CLIP = 10  # a sound moves by up to a tenth of its length


def count(settings: "Settings", learner: "Estimator", n_examples: int) -> int:
    """Unless the user has said, only movements in space get any: they are known to gain."""
    if settings.n_copies is not None:
        if settings.n_copies and learner._ROLE != CLASSIFIER:
            raise ValueError("n_copies needs a classifier, not a %s" % type(learner).__name__)
        return int(settings.n_copies)
    are_gestures = settings._has_kernels() and settings.n_channels >= 3 and not _is_sound(settings)
    if not (are_gestures and learner._GAINS_BY_COPIES):
        return 0
    return max(min(USUAL_COPIES, ENOUGH_ROWS // n_examples - 1), 0)


def rows_of(
    settings: "Settings",
    stream: "Stream",
    examples: "Examples",
    chosen: "Sequence[int]",
    n_copies: int,
    progress: "Progress",
) -> Matrix:
    """The features of a copy of each chosen example, then of a second copy of each, and so on."""
    generator = Generator(settings.random_state)
    altered = _heard_again if _is_sound(settings) else motion.varied
    rows = Matrix(n_copies * len(chosen), stream.n_outputs)
    for _ in range(n_copies):
        for i in chosen:
            rows._append(stream.summarise(altered(examples.series(i), generator)))
            progress.tick()
    return rows


def _is_sound(settings: "Settings") -> bool:
    return (settings.rate or 0) >= SOUND_RATE


def _heard_again(clip: "Series", generator: Generator) -> "Series":
    moved = sound.shifted(clip, clip.length, clip.length // SHIFTS_PER_CLIP, generator)
    return sound.with_noise(moved, (), generator)
