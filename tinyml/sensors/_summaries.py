"""From the parameters that windows and events share to the features that they name."""

from tinyml.core.delay import delayed
from tinyml.core.generator import Generator
from tinyml.core.params import check_choice, check_integer, check_positive, check_seed, check_that
from tinyml.models.features.kinds import FEATURES, module_of
from tinyml.models.features.summary import ADD, ONLY, WITHOUT, Summary, as_seen, channels_seen
from tinyml.models.stage import MAX_WIDTH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Protocol

    from tinyml.core.progress import Progress
    from tinyml.signal.series import Series
    from tinyml.models.features import shape, stats
    from tinyml.models.features.feature import Feature
    from tinyml.solvers.sensors import minirocket, spectrum_design

    class Settings(Protocol):
        n_channels: int
        features: str | Sequence[str]
        magnitude: str | None
        rate: float | None
        n_bands: int | None
        n_frames: int | None
        n_points: int
        n_kernels: int | None
        random_state: int | None

else:
    shape = delayed("tinyml.models.features.shape")
    stats = delayed("tinyml.models.features.stats")
    minirocket = delayed("tinyml.solvers.sensors.minirocket")
    spectrum_design = delayed("tinyml.solvers.sensors.spectrum_design")

RULES = {None: WITHOUT, "add": ADD, "only": ONLY}
MAX_BANDS = MAX_FRAMES = 256
MAX_EXAMPLES = 128  # that the kernels learn from


def names_in(features: object) -> "list[str]":
    """The names in a `features` parameter, checked."""
    known = [FEATURES[kind] for kind in sorted(FEATURES)]
    if isinstance(features, str):
        names = [name.strip() for name in features.split(",")]
    else:
        names = list(features) if isinstance(features, (list, tuple)) else []
    sound = bool(names) and all(name in known and names.count(name) == 1 for name in names)
    check_that(sound, "features", features, "some of %s, each once" % ", ".join(known))
    return names


def check(settings: "Settings") -> None:
    names_in(settings.features)
    check_choice("magnitude", settings.magnitude, "add", "only", None)
    check_positive("rate", settings.rate, None)
    check_integer("n_bands", settings.n_bands, 1, MAX_BANDS, None)
    check_integer("n_frames", settings.n_frames, 1, MAX_FRAMES, None)
    check_integer("n_points", settings.n_points, 1, MAX_WIDTH)
    check_integer("n_kernels", settings.n_kernels, 1, MAX_WIDTH, None)
    check_seed(settings.random_state)


def designed(settings: "Settings", length: int) -> Summary:
    """For series of about this length: all the features but the kernels, which must be fitted."""
    rule = RULES[settings.magnitude]
    d = channels_seen(int(settings.n_channels), rule)
    names = names_in(settings.features)
    for kind in FEATURES:
        if FEATURES[kind] in names:
            module_of(kind)  # which imports it in the order that spares a board's stack
    features: list[Feature] = []
    for name in names:
        if name == "stats":
            features.append(stats.Stats(d))
        elif name == "shape":
            features.append(shape.Shape(d, int(settings.n_points)))
        elif name == "spectrum":
            bands, frames = settings.n_bands, settings.n_frames
            features.append(spectrum_design.design(d, length, settings.rate, bands, frames))
    summary = Summary(features, rule)
    width = summary.n_outputs + _n_kernels(settings)
    if width > MAX_WIDTH:
        raise ValueError("these would be %d features; the limit is %d" % (width, MAX_WIDTH))
    return summary


def fitted(
    settings: "Settings",
    length: int,
    series: "Callable[[int], Series]",
    chosen: "Sequence[int]",
    progress: "Progress",
) -> Summary:
    """All the features. The kernels learn from `series(i)`, for i spread evenly over `chosen`."""
    summary, n_kernels = designed(settings, length), _n_kernels(settings)
    if not n_kernels:
        return summary
    rule, count = summary.rule, min(len(chosen), MAX_EXAMPLES)
    examples = [as_seen(series(chosen[k * len(chosen) // count]), rule) for k in range(count)]
    d, generator = channels_seen(int(settings.n_channels), rule), Generator(settings.random_state)
    kernels = minirocket.fit_kernels(examples, d, length, n_kernels, generator, progress)
    features = list(summary.features)
    features.insert(names_in(settings.features).index("kernels"), kernels)
    return Summary(features, rule)


def planned(settings: "Settings", length: int) -> "tuple[int, int]":
    """Before any fit: the number of features, and at most the bytes that they will hold."""
    summary, n_kernels = designed(settings, length), _n_kernels(settings)
    size = summary.nbytes(length)
    if n_kernels:  # as `Kernels.nbytes` counts, if each kernel had a group to itself
        d = channels_seen(int(settings.n_channels), summary.rule)
        size += d + 16 * n_kernels + 4 * (d + 3) * minirocket.LONGEST
    return summary.n_outputs + n_kernels, size


def _n_kernels(settings: "Settings") -> int:
    if "kernels" not in names_in(settings.features):
        return 0
    return int(settings.n_kernels or minirocket.N_KERNELS)
