"""The command's models: making one by name, fitting it, and cross-validating it."""

from tinyml.host.training.folds import folds_for
from tinyml.host.training.metric import Metric
from tinyml.host.training.trials import Result, front_of

__all__ = ("Metric", "Result", "folds_for", "front_of")
