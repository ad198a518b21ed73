"""The host's table of kinds has a row for all that a file can hold."""

import pytest

from tinyml.models.features.kinds import FEATURES
from tinyml.models.kinds import KINDS
from tinyml.models.stage import Model
from tinyml.host.kinds import FEATURE_ROWS, STAGE_ROWS, kind_name, learner_for
from tinyml.host.training.catalog import MODELS
from tinyml.linear_model import LogisticRegression
from tinyml.quantization import quantize
from tinyml.sensors import WindowFeatures


def test_every_kind_has_its_row():
    assert STAGE_ROWS.keys() == KINDS.keys() and FEATURE_ROWS.keys() == FEATURES.keys()


@pytest.mark.parametrize("row", STAGE_ROWS.values(), ids=lambda row: row.stage_class.__name__)
def test_every_model_has_a_learner_that_the_command_knows(row):
    assert issubclass(row.stage_class, Model) == (callable(row.learner) or row.learner in MODELS)


def test_a_features_parameters_are_those_of_the_sensor_step():
    named = {name for row in FEATURE_ROWS.values() for name in row.params}
    assert named and named <= WindowFeatures(1, 8, 4).get_params().keys()


def test_an_8_bit_linear_model_is_not_taken_for_a_network():
    X = [[0, 1], [1, 0], [2, 3], [3, 2]]
    model = quantize(LogisticRegression().fit(X, [0, 0, 1, 1]), X).model
    assert (kind_name(model), learner_for(model)) == ("8-bit linear", "logistic")
