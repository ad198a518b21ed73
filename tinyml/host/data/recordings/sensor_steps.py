"""The first step of a pipeline that takes raw samples: making it, and fitting it on a dataset."""

from collections.abc import Mapping
from dataclasses import replace

from tinyml.core.hints import Callback
from tinyml.core.progress import Progress
from tinyml.signal.series import Series
from tinyml.models.examples import Examples
from tinyml.base.families.streams import StreamFeatures
from tinyml.host.data.dataset import Dataset
from tinyml.host.data.recordings.feature_sets import STATS, FeatureSet
from tinyml.host.data.recordings.samples import Cuts, WindowShape
from tinyml.sensors import EventFeatures, WindowFeatures

# What --set can say of the first step, and what each needs in order to mean anything:
SENSOR_PARAMS = {
    **{"n_bands": "spectrum", "n_frames": "spectrum", "n_points": "shape", "n_kernels": "kernels"},
    **dict.fromkeys(("level", "pause", "max_length"), "events"),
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
    if "kernels" in features.names:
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
