"""The command's models: making one by name, fitting it, cross-validating it, and tuning."""

from tinyml.host.training.agenda import Agenda
from tinyml.host.training.catalog import MODELS, estimator_for, model_name, split_params
from tinyml.host.training.fitting import SCALERS, Plan, with_front, with_stream, without_stream
from tinyml.host.training.folds import Folds, folds_for, normal_folds
from tinyml.host.training.metric import Metric, metric_for
from tinyml.host.training.race import Race
from tinyml.host.training.trials import Budget, Result, Trials, front_of
from tinyml.host.training.tuning import Tuner
from tinyml.host.training.validation import Outcome, Validation, cross_validate, false_alarms

__all__ = (
    "MODELS",
    "SCALERS",
    "Agenda",
    "Budget",
    "Folds",
    "Metric",
    "Outcome",
    "Plan",
    "Race",
    "Result",
    "Trials",
    "Tuner",
    "Validation",
    "cross_validate",
    "estimator_for",
    "false_alarms",
    "folds_for",
    "front_of",
    "metric_for",
    "model_name",
    "normal_folds",
    "split_params",
    "with_front",
    "with_stream",
    "without_stream",
)
