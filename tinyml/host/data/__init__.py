"""From a data file, however it was saved, to the rows of numbers that a model takes.

A file is read as a `Table` of text. Training chooses its columns and writes a `Recipe`, which
travels in the model file. The recipe then turns any such table into a `Dataset`.
"""

from tinyml.host.data.dataset import Dataset, Windows, WindowShape
from tinyml.host.data.model_rows import Targets, rows_for_model
from tinyml.host.data.reading import DataFile, read_table, read_text
from tinyml.host.data.recipe import Recipe, feature_names, recipe_of
from tinyml.host.data.table import Table
from tinyml.host.data.training_rows import ColumnChoices, rows_for_training

__all__ = (
    "ColumnChoices",
    "DataFile",
    "Dataset",
    "Recipe",
    "Table",
    "Targets",
    "WindowShape",
    "Windows",
    "feature_names",
    "read_table",
    "read_text",
    "recipe_of",
    "rows_for_model",
    "rows_for_training",
)
