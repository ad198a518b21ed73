"""The first step of a pipeline that takes raw samples."""

from dataclasses import replace

from tinyml.models.stage import Stream
from tinyml.host.data.choices import ColumnChoices
from tinyml.host.data.dataset import Dataset
from tinyml.sensors import WindowFeatures


def with_features(data: Dataset, choices: ColumnChoices) -> Dataset:
    """The dataset with the chosen features of its spans."""
    assert data.cuts and data.cuts.window
    front = WindowFeatures(data.cuts.samples.n_channels, *data.cuts.window)
    return replace(data, front=front).through(front._fitted().stage(Stream))
