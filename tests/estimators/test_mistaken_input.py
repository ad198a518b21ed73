"""Input that could be taken for something else: swapped columns, and scores that are no labels."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from tests.data import lists
from tests.estimators.catalog import EVERY, LEARNERS, ONLINE, answers, problem
from tests.runtimes import run
from tinyml import metrics
from tinyml.linear_model import LogisticRegression, Perceptron
from tinyml.model_selection import GridSearchCV, cross_val_score
from tinyml.modelfile import from_dict, load, save, to_dict
from tinyml.neighbors import KNeighborsClassifier, KNeighborsRegressor
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.quantization import quantize
from tinyml.sensors import WindowFeatures
from tinyml.svm import SVC

NAMES = ["a", "b", "é"]
SWAPPED = ["b", "a", "é"]


def frame_problem(name):
    X, y = problem(name)
    return pd.DataFrame(X, columns=NAMES), y


def reloaded(model, into=None):
    stream = io.BytesIO()
    save(model, stream, resumable=into is not None)
    return load(io.BytesIO(stream.getvalue()), into)


def assert_minds_its_columns(model, frame):
    assert lists(model.feature_names_in_) == NAMES
    assert lists(answers(model, frame)) == lists(answers(model, frame.values))
    with pytest.raises(ValueError, match="another order"):
        answers(model, frame[SWAPPED])
    with pytest.raises(ValueError, match="lacking 'a'"):
        answers(model, frame.rename(columns={"a": "z"}))
    one = getattr(model, "predict_one", None) or model.transform_one
    assert one(frame.iloc[0]) == one(list(frame.iloc[0]))
    with pytest.raises(ValueError, match="another order"):
        one(frame[SWAPPED].iloc[0])


@pytest.mark.parametrize("name", EVERY)
def test_a_frame_with_other_columns_is_refused(name):
    frame, y = frame_problem(name)
    model = EVERY[name]().fit(frame, y)
    assert_minds_its_columns(model, frame)
    assert not hasattr(model.fit(frame.values, y), "feature_names_in_")


@pytest.mark.parametrize("name", ["svc", "pipeline", "knn", "svr"])
def test_names_survive_saving_and_quantising(name):
    frame, y = frame_problem(name)
    model = LEARNERS[name]().fit(frame, y)
    plain = json.loads(json.dumps(to_dict(model)))
    for copy in (reloaded(model), from_dict(plain), reloaded(quantize(model, frame))):
        assert_minds_its_columns(copy, frame)
    for use in (lambda X: quantize(model, X), lambda X: model.score(X, y)):
        with pytest.raises(ValueError, match="another order"):
            use(frame[SWAPPED])


@pytest.mark.parametrize("scaled", [False, True])
@pytest.mark.parametrize("start", ["fit", "partial_fit", "learn_one"])
@pytest.mark.parametrize("name", [*ONLINE, "mlp-regressor"])
def test_learning_online_minds_the_columns(name, start, scaled):
    frame, y = frame_problem(name)

    def make():
        return make_pipeline(StandardScaler(), EVERY[name]()) if scaled else EVERY[name]()

    model = make()
    if start != "learn_one":
        getattr(model, start)(frame, y)
    elif scaled and "knn" in name:
        model[0].fit(frame)
    for i in range(6):
        model.learn_one(frame.iloc[i], y[i])
    for learner in (model, reloaded(model, into=make())):
        with pytest.raises(ValueError, match="another order"):
            learner.partial_fit(frame[SWAPPED], y)
        with pytest.raises(ValueError, match="another order"):
            learner.learn_one(frame[SWAPPED].iloc[0], y[0])
        assert lists(learner.partial_fit(frame, y).feature_names_in_) == NAMES


@pytest.mark.parametrize("name", ["standard", "min-max", "quantizer"])
def test_a_scaler_that_learns_on_minds_the_columns(name):
    frame, _ = frame_problem(name)
    scaler = EVERY[name]()
    for i in range(3):
        scaler.learn_one(frame.iloc[i])
    with pytest.raises(ValueError, match="another order"):
        scaler.learn_one(frame[SWAPPED].iloc[0])
    with pytest.raises(ValueError, match="another order"):
        scaler.partial_fit(frame[SWAPPED])
    assert_minds_its_columns(scaler.partial_fit(frame), frame)


def test_a_search_and_a_window_mind_the_columns():
    frame, y = frame_problem("svc")
    assert_minds_its_columns(GridSearchCV(SVC(), {"C": [1, 2]}, cv=2).fit(frame, y), frame)
    model = make_pipeline(WindowFeatures(3, 4, 2), SVC()).fit(frame, sorted(y))
    with pytest.raises(ValueError, match="another order"):
        reloaded(model).predict(frame[SWAPPED])


LABEL_METRICS = [
    metrics.accuracy_score,
    metrics.confusion_matrix,
    metrics.f1_score,
    metrics.classification_report,
]


@pytest.mark.parametrize("metric", LABEL_METRICS)
@pytest.mark.parametrize(
    "true, predicted, words",
    [
        ([0, 1, 1], [0.1, 0.9, 0.8], "y_pred, row 0: 0.1 is not a label"),
        ([0.1, 0.9], [0, 1], "y_true, row 0"),
        ([0, 1], [[0.9, 0.1], [0.2, 0.8]], "is not a label"),
        ([0, 1], [0, float("nan")], "row 1"),
        ([0, 1], ["0", "1"], "one is text"),
        (["0", "1"], [1, 1], "one is text"),
        (["no", "yes"], [0, 1], "one is text"),
        ([0, "1"], [0, 1], "mixes"),
    ],
)
def test_what_cannot_match_is_refused(metric, true, predicted, words):
    with pytest.raises(ValueError, match=words):
        metric(true, predicted)


@pytest.mark.parametrize("metric", LABEL_METRICS)
@pytest.mark.parametrize(
    "true", [[[0], [1], [1]], np.array([[0.0], [1.0], [1.0]]), pd.DataFrame({"y": [0, 1, 1]})]
)
def test_a_column_of_labels_is_a_list_of_them(metric, true):
    assert lists(metric(true, [0, 1, 0])) == lists(metric([0, 1, 1], [0, 1, 0]))
    assert metrics.accuracy_score(true, [0, 1, 1]) == 1.0


def test_a_models_own_unknown_label_is_just_wrong():
    model = KNeighborsClassifier(1, reject_distance=1, unknown_label="?").fit([[0], [9]], [0, 1])
    assert model.score([[0], [5]], [0, 1]) == 0.5
    assert model.score([[4], [5]], [0, 1]) == 0
    with pytest.raises(ValueError, match="one is text"):
        model.score([[0], [9]], ["0", "1"])


def test_labels_that_are_nowhere_are_refused():
    with pytest.raises(ValueError, match="none of the labels"):
        metrics.confusion_matrix([0, 1], [0, 1], labels=["0", "1"])


def test_a_regressor_behind_a_window_takes_integer_targets_as_numbers():
    samples, whole = [[i % 7] for i in range(60)], [i // 2 for i in range(60)]
    reals = [float(target) for target in whole]

    def make():
        return make_pipeline(WindowFeatures(1, 4, 2), KNeighborsRegressor(1))

    by_whole, by_reals = make().fit(samples, whole), make().fit(samples, reals)
    assert by_whole[1].n_samples_fit_ == (60 - 4) // 2 + 1
    assert by_whole.predict(samples) == by_reals.predict(samples)
    assert by_whole.score(samples, whole) == by_whole.score(samples, reals)
    assert cross_val_score(make(), samples, whole) == cross_val_score(make(), samples, reals)


def test_a_classifier_behind_a_window_takes_whole_floats_as_labels():
    samples, labels = [[i % 7] for i in range(20)], [0.0] * 10 + [1.0] * 10
    model = make_pipeline(WindowFeatures(1, 4, 1), KNeighborsClassifier(1)).fit(samples, labels)
    assert model[1].n_samples_fit_ == 2 * (10 - 4 + 1)


@pytest.mark.parametrize("make", [LogisticRegression, Perceptron])
def test_n_jobs_is_accepted_wherever_scikit_learn_has_it(make):
    X, y = problem("logistic")
    model = make(n_jobs=-1).fit(X, y)
    assert model.coef_ == make().fit(X, y).coef_
    assert reloaded(model, into=make()).get_params() == model.get_params()


def test_true_and_false_are_labels_on_a_board_too(tmp_path):
    source = """
from tinyml.svm import SVC
assert SVC().fit([[0], [1]], [False, True]).predict([[1], [0]]) == [True, False]
print("fitted")
"""
    assert run("single", source, tmp_path) == "fitted\n"


def test_a_loaded_model_says_how_to_go_on_learning():
    loaded = from_dict(to_dict(SVC().fit([[0], [1]], [0, 1])))
    with pytest.raises(AttributeError, match=r"load\(path, into=estimator\)"):
        loaded.learn_one([0], 0)
