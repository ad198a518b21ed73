"""From a data file, however it was saved, to the rows of numbers that a model takes.

A file is read as a `TextTable` of text. Training chooses its columns and writes a `Recipe`, which
travels in the model file. The recipe then turns any such table into a `Dataset`. The files of a
folder are joined into one table, or if they are WAV files into `Sounds`. Recordings are cut into
windows or events, and the dataset then has a row of features for each.
"""

from tinyml.host.data.choices import ColumnChoices
from tinyml.host.data.dataset import Dataset
from tinyml.host.data.formats.reading import DataFile, read_text
from tinyml.host.data.model_rows import Targets, read_for_model, rows_for_model
from tinyml.host.data.recipe import Recipe, feature_names, recipe_of
from tinyml.host.data.recordings.feature_sets import FeatureSet
from tinyml.host.data.recordings.samples import Cuts
from tinyml.host.data.recordings.sensor_steps import with_features
from tinyml.host.data.table import TextTable
from tinyml.host.data.training_rows import read_for_training, rows_for_training

__all__ = (
    "ColumnChoices",
    "Cuts",
    "DataFile",
    "Dataset",
    "FeatureSet",
    "Recipe",
    "Targets",
    "TextTable",
    "feature_names",
    "read_for_model",
    "read_for_training",
    "read_text",
    "recipe_of",
    "rows_for_model",
    "rows_for_training",
    "with_features",
)
