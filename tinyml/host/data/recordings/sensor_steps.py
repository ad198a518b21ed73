"""The first step of a pipeline that takes raw samples: making it, and fitting it on a dataset."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tinyml.core.hints import Callback, Label
from tinyml.core.progress import Progress
from tinyml.matrix import Matrix
from tinyml.signal.series import Series
from tinyml.models.examples import Examples
from tinyml.solvers.augmentation.restraint import with_copies
from tinyml.base.estimator import Estimator
from tinyml.base.families.streams import StreamFeatures
from tinyml.host.data.dataset import Dataset, take
from tinyml.host.data.limits import check_size
from tinyml.host.data.recordings.feature_sets import STATS, FeatureSet
from tinyml.host.data.recordings.samples import Cuts, WindowShape
from tinyml.sensors import EventFeatures, WindowFeatures

# What --set can say of the first step, and what each needs in order to mean anything:
SENSOR_PARAMS = {
    **{"n_bands": "spectrum", "n_frames": "spectrum", "n_points": "shape", "n_kernels": "kernels"},
    **dict.fromkeys(("level", "pause", "max_length", "n_copies"), "events"),
}


class _Spans(Examples):
    def __init__(self, cuts: Cuts) -> None:
        self.cuts = cuts
        self.y = []
        self.ends = [span.stop - 1 for span in cuts.spans]

    def series(self, i: int) -> Series:
        span = self.cuts.spans[i]
        return self.cuts.samples.series(span.start, span.stop)


def sensor_step_for(
    n_channels: int,
    window: WindowShape | None,
    features: FeatureSet,
    rate: float | None,
    seed: int,
    params: Mapping[str, object],
) -> StreamFeatures:
    """An unfitted step for these windows, or for events. Only what counts is set."""
    step = WindowFeatures(n_channels, *window) if window else EventFeatures(n_channels)
    for name in params:
        need = SENSOR_PARAMS[name]
        if need not in features.names and not (need == "events" and not window):
            option = "--events" if need == "events" else f"--features {need}"
            raise ValueError(f"--set {name} needs {option}")
    if features != FeatureSet(STATS):
        step.set_params(features=features.names, magnitude=features.magnitude)
    if "spectrum" in features.names:
        step.set_params(rate=rate)
    if "kernels" in features.names or "n_copies" in params:
        step.set_params(random_state=seed)
    step.set_params(**params)
    step._check_params()
    return step


def with_features(
    data: Dataset,
    features: FeatureSet,
    seed: int,
    progress: Callback | None = None,
    params: Mapping[str, object] | None = None,
) -> Dataset:
    """The dataset with these features of its spans.

    The step learns its kernels and its trigger from all the spans. It sees no label, so the
    features are made once, and not for each fold.
    """
    cuts = data.cuts
    assert cuts
    n_channels, rate = cuts.samples.n_channels, data.recipe.rate
    step = sensor_step_for(n_channels, cuts.window, features, rate, seed, params or {})
    if step._learns():
        step._state = step._learned(_Spans(cuts), range(len(cuts.spans)), Progress(progress))
        step._publish()
    return replace(data, sensor_step=step, feature_set=features).through(step._stream(), progress)


def count_copies(data: Dataset, learner: Estimator) -> int:
    """How many altered copies of each span this learner gets."""
    return data.sensor_step._n_copies(learner, len(data.X)) if data.sensor_step else 0


def copies_for(data: Dataset, learner: Estimator, progress: Callback | None) -> Matrix | None:
    """The features of those copies. They owe nothing to any label, and so are made once."""
    step, cuts, n_copies = data.sensor_step, data.cuts, count_copies(data, learner)
    if not (step and cuts and n_copies):
        return None
    if data.copies is None:
        check_size("the table of the copies' features", n_copies * len(data.X), data.X.n_features)
        spans, every = _Spans(cuts), range(len(data.X))
        data.copies = step._copy_rows(step._stream(), spans, every, n_copies, Progress(progress))
    return data.copies


def with_own_copies(
    data: Dataset, rows: Sequence[int], copies: Matrix
) -> tuple[Matrix, list[Label]]:
    """X and y of these spans and of their copies, in which no other span has a say."""
    own = [start + i for start in range(0, len(copies), len(data.X)) for i in rows]
    return with_copies(take(data.X, rows), [data.y[i] for i in rows], take(copies, own))
