"""A user's own steps, nested pipelines and "passthrough". tests/device/tables.py has more."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import decomposition, tree

from tinyml.base import BaseEstimator, RegressorMixin, TransformerMixin, clone
from tests.data import blobs, lists
from tinyml.anomaly import AnomalyDetector
from tinyml.cluster import KMeans
from tinyml.linear_model import LogisticRegression
from tinyml.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from tinyml.modelfile import from_dict, to_dict
from tinyml.neighbors import KNeighborsClassifier
from tinyml.pipeline import Pipeline, make_pipeline
from tinyml.preprocessing import MinMaxScaler, StandardScaler
from tinyml.quantization import quantize
from tinyml.sensors import WindowFeatures

X, y = blobs()


class Double:
    def fit(self, X, y):
        self.y = y

    def transform(self, X):
        return [[2 * value for value in row] for row in X]


class Columns(BaseEstimator, TransformerMixin):
    def __init__(self, names, *, inner=None):
        self.names = names
        self.inner = inner

    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return X[self.names]


class Mean(BaseEstimator, RegressorMixin):
    def fit(self, X, y):
        self.mean_ = np.mean(y)
        return self

    def predict(self, X):
        return np.full(len(X), self.mean_)


class Largest:
    def fit(self, X, y):
        return self

    def predict(self, X):
        return [row.index(max(row)) for row in X]


def test_a_step_gets_y_and_its_rows_go_on():
    model = make_pipeline(Double(), LogisticRegression()).fit(X, y)
    doubled = Double().transform(X)
    alone = LogisticRegression().fit(doubled, y)
    assert model[0].y == y and model.classes_ == [0, 1, 2] and model.transform(X) == doubled
    for name in ("predict", "predict_proba", "decision_function"):
        assert getattr(model, name)(X) == getattr(alone, name)(doubled)
    assert pickle.loads(pickle.dumps(model)).score(X, y) == alone.score(doubled, y)
    model.learn_one(X[0], 1), alone.learn_one(doubled[0], 1)
    model.partial_fit(X[:5], y[:5]), alone.partial_fit(doubled[:5], y[:5])
    assert model.predict_proba(X) == alone.predict_proba(doubled) and model[0].y == y
    for keep in (to_dict, lambda model: quantize(model, X)):
        with pytest.raises(ValueError, match="the step 'double', of class Double"):
            keep(model)


def test_a_search_hands_a_step_its_data_frame():
    frame = pd.DataFrame(X, columns=["a", "b", "c"]).assign(note="text")
    grid = {"columns__names": [["a"], ["a", "b", "c"]], "kneighborsclassifier__n_neighbors": [1, 3]}
    search = GridSearchCV(make_pipeline(Columns([]), KNeighborsClassifier()), grid, cv=2)
    assert search.fit(frame, y).best_params_["columns__names"] == ["a", "b", "c"]
    assert lists(search.predict(frame)) == lists(y)


def test_an_estimator_of_ones_own_is_cross_validated():
    assert cross_val_predict(Mean(), [[0]] * 4, [1, 3, 5, 9], cv=2) == [7, 7, 2, 2]
    assert cross_val_score(Mean(), [[0]] * 4, [1, 3, 5, 9], cv=2) == [-25, -6.25]
    assert cross_val_score(Largest(), X, y, cv=2) == [1, 1]
    assert make_pipeline(StandardScaler(), Largest()).fit(X, y).score(X, y) == 1


def test_scikit_learns_own_classes_serve_as_steps():
    model = make_pipeline(StandardScaler(), decomposition.PCA(2), tree.DecisionTreeClassifier())
    search = GridSearchCV(model, {"pca__n_components": [2, 3]}, cv=2)
    assert list(search.fit(X, y).predict(X)) == y


def test_parameters_of_a_base_estimator():
    step = Columns(["a"], inner=StandardScaler().fit(X)).set_params(inner__with_std=False)
    fresh = clone(step)
    assert repr(fresh) == "Columns(inner=StandardScaler(with_std=False), names=['a'])"
    assert fresh.get_params()["inner__with_std"] is False and not hasattr(fresh.inner, "mean_")
    assert Mean().get_params() == {}
    with pytest.raises(ValueError, match="no parameter 'name'"):
        step.set_params(name=1)


def test_nested_pipelines_and_passthrough_make_the_same_model():
    flat = make_pipeline(StandardScaler(), MinMaxScaler(), LogisticRegression()).fit(X, y)
    scalers = make_pipeline(StandardScaler(), "passthrough", MinMaxScaler())
    steps = [("none", None), ("scale", scalers), ("end", make_pipeline(LogisticRegression()))]
    nested = Pipeline(steps, memory=None, verbose=True).fit(X, y)
    assert to_dict(nested) == to_dict(flat) and from_dict(to_dict(nested)).predict(X) == y
    assert np.allclose(scalers.inverse_transform(scalers.transform(X)), X, atol=1e-5)
    nested.learn_one(X[0], 1), flat.learn_one(X[0], 1)
    assert nested.predict_proba(X) == flat.predict_proba(X)
    flat.set_params(standardscaler="passthrough", minmaxscaler="passthrough")
    assert to_dict(flat.fit(X, y)) == to_dict(LogisticRegression().fit(X, y))


def test_methods_of_the_last_step():
    rows = np.random.default_rng(0).normal(size=(200, 2)).tolist()
    model = make_pipeline(StandardScaler(), AnomalyDetector())
    assert model.fit_predict(rows) == model.predict(rows)
    assert model.score_samples(rows) == model[-1].score_samples(model[0].transform(rows))
    with pytest.raises(ValueError, match="AnomalyDetector has no inverse_transform"):
        model.inverse_transform(rows)


def test_a_clustering_as_the_last_step_or_a_transform():
    model = make_pipeline(StandardScaler(), KMeans(3))
    labels, scaled = model.fit_predict(X), model[0].transform(X)
    assert labels == model[1].labels_ and model.score(X) == model[1].score(scaled)
    assert model.transform(X) == model[1].transform(scaled)
    assert make_pipeline(KMeans(3), LogisticRegression()).fit(X, y).score(X, y) == 1


def test_a_step_behind_a_window():
    samples, labels = [[i % 2 * (1 + i // 20 * 9)] for i in range(40)], [0] * 20 + [1] * 20
    model = make_pipeline(WindowFeatures(1, 4, 4), Double(), KNeighborsClassifier(1))
    assert model.fit(samples, labels).score(samples, labels) == 1
    pushed = [label for label in map(model.push, samples) if label is not None]
    assert pushed == model.predict(samples) == [0] * 5 + [1] * 5


@pytest.mark.parametrize("between", [StandardScaler, Double])
def test_a_window_keeps_the_names_of_its_channels_whatever_follows(between):
    frame = pd.DataFrame({"a": [i % 2 * (1 + i // 20) for i in range(40)], "b": range(40)})
    model = make_pipeline(WindowFeatures(2, 4, 4), between(), KNeighborsClassifier(1))
    model.fit(frame, [0] * 20 + [1] * 20)
    assert lists(model.predict(frame)) == [0] * 5 + [1] * 5
    with pytest.raises(ValueError, match="columns"):
        model.predict(frame[["b", "a"]])


@pytest.mark.parametrize("between", [MinMaxScaler, Double])
def test_a_failure_in_the_last_step_restores_the_first(between):
    model = make_pipeline(StandardScaler(), between(), KNeighborsClassifier(5)).fit(X, y)
    means, answers = model[0].mean_, model.predict(X)

    def interrupt(*_):
        raise KeyboardInterrupt

    model[-1].fit = interrupt
    with pytest.raises(KeyboardInterrupt):
        model.fit([[value + 100 for value in row] for row in X], y)
    assert (model[0].mean_, model.predict(X)) == (means, answers)


@pytest.mark.parametrize(
    "step, message",
    [(Largest(), "'first' is out of place"), (Double, "'first' must be an"), ("drop", "'first'")],
)
def test_a_step_that_cannot_serve_is_named(step, message):
    with pytest.raises(ValueError, match=message):
        Pipeline([("first", step), ("last", LogisticRegression())]).fit(X, y)
