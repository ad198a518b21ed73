"""Results act like arrays: NumPy gives every expected value."""

import copy
import json
import pickle
import random

import numpy as np
import pandas as pd
import pytest

from tinyml.core.arrays import Array, as_array
from tests.runtimes import run
from tinyml.compose import ColumnTransformer
from tinyml.datasets import load_iris
from tinyml.feature_extraction.text import CountVectorizer
from tinyml.impute import SimpleImputer
from tinyml.linear_model import LogisticRegression
from tinyml.metrics import confusion_matrix, f1_score, r2_score, roc_curve
from tinyml.model_selection import GridSearchCV, KFold, cross_validate, train_test_split
from tinyml.naive_bayes import GaussianNB
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import OneHotEncoder, StandardScaler

VALUES = {
    "v": [0.5, -1.0, 2.0, 0.25],
    "k": [2, 0, 1, 2],
    "s": ["b", "a", "c", "a"],
    "m": [[1, 2, 3], [6, 5, 4]],
    "q": [[4, 1], [2, 8]],
    "one": [0],
}
# Each is an expression, or statements and then one.
IDIOMS = """
k == 2 ## k != [2, 1, 1, 0] ## [2, 1, 1, 0] == k ## s == "a" ## (s != "a").sum() ## sum(k == 2)
v > 0.3 ## v <= k ## (v > 0) & (k == 2) ## (v < 0) | ~(k == 2) ## (v > 0) ^ (k > 1) ## m == 5
100 * v ## v * 2 ## -1 * v ## -v ## abs(v) ## v + k ## [1, 2, 3, 4] + v ## 1 - v ## v / 2 ## 1 / v
v ** 2 ## 2 ** k ## k // 2 ## k % 2 ## v + [1] ## m - [1, 2, 3] ## m * [[2], [3]] ## q + q.T
v[:, None] - k ## q / q.sum(axis=1) ## q / q.sum(axis=1)[:, None] ## q @ q ## m @ [1, 0, 2]
q / q.sum(axis=1, keepdims=True) ## k[:2].dot(m) ## q.diagonal() ## q.trace() ## m.T ## v.T
m.shape ## v.size ## m.ndim ## m.ravel() ## m.flatten() ## v.reshape(-1, 1) ## m.reshape((3, 2))
v.mean() ## v.std() ## v.std(ddof=1) ## m.var(0) ## m.mean(axis=0) ## m.max(axis=-1) ## m.min()
m.argmax(axis=1) ## m.argmin() ## v.argsort()[::-1] ## m.argsort() ## m.argsort(axis=0)
m.cumsum() ## (m > 2).all(axis=1) ## (m > 5).any() ## (v / 3).round(2)
(v > 0).astype(int) ## k.astype("float32") ## k.astype(str) ## one.item() ## (k == 2).mean()
v[-1] ## v[1:] * 2 ## v[::-1] ## v[[3, 0]] ## s[k] ## s[q % 4] ## v[k == 2] ## v[k == 7] ## m[1, -1]
m[:, 1] ## m[:, :2] ## m[:, [2, 0]] ## m[0] * 2 ## m[[1, 0]] ## m[m > 2] ## m[[0, 1], [2, 0]]
m[m[:, 0] > 3] ## m[m[:, 0] > 3, 1] ## m[m[:, 0] > 9][:, 0] ## m[:, m[0] > 1] ## m[1:, 1:]
m[range(2), k[:2]] ## m[0, [1, 2]] ## [row.max() for row in m] ## 5 in m ## 7 in m ## "a" in s
bool(one) ## bool(one == 0) ## bool(one > 0) ## len(m) ## max(v) ## sorted(k) ## list(zip(k, s))
k[k == 2] = -1; k ## k[:2] = [7, 8]; k ## m[:, 0] = 0; m ## m[m > 4] = 0; m ## m[0] = 9; m * 2
k[-1] = 5; k ## m[1][0] = 0; m ## w = v; v += 1; w ## v *= 2; v ## v -= k; v ## m[:, 1] *= 2; m
w = m.copy(); w[0, 0] = 9; m ## a, b, c, d = q.ravel(); c ## w = v > 0; w &= k == 2; w
v + [1, 2] ## v[4] ## v[[True, False]] ## m[0, 0, 0] ## v[0.5] ## bool(v > 0) ## m.sum(axis=2)
v @ v ## v.cumsum() ## v /= 2; v ## sum(k == [1, 2]) ## v.reshape(3, -1) ## m @ m ## [] + v
m[None] ## m.cumsum(axis=0)
v.item() ## v[(v > 0) & (k == 2)] ## v[(v < 0) | (k == 2)] ## v[~((v > 0) ^ (k > 1))]
"""
PROGRAM = """
import json
answers = []
for code, expression in %r:
    names = {name: make(values) for name, values in %r.items()}
    try:
        exec(code, names)
        answers.append(plain(eval(expression, names)))
    except (IndexError, TypeError, ValueError):
        answers.append("error")
"""
CASES = [
    each.strip().rpartition("; ")[::2] for each in IDIOMS.strip().replace("\n", "##").split("##")
]


def rounded(answers):
    text = json.dumps(answers, default=lambda value: value.tolist())
    return json.loads(text, parse_float=lambda digits: round(float(digits), 4))


@pytest.mark.parametrize("runtime", ["cpython", "micropython", "single"])
def test_each_idiom_gives_numpys_result(runtime, tmp_path):
    program, names = PROGRAM % (CASES, VALUES), {"make": np.array, "plain": lambda value: value}
    exec(program, names)
    start = "from tinyml.core.arrays import as_array as make\nplain = lambda value: value\n"
    ours = json.loads(run(runtime, start + program + "print(json.dumps(answers))", tmp_path))
    pairs = zip(CASES, rounded(ours), rounded(names["answers"]), strict=True)
    assert not [(case, own, theirs) for case, own, theirs in pairs if own != theirs]


def test_random_shapes_are_stretched_and_reduced_as_in_numpy():
    chance = random.Random(0)
    for _ in range(100):
        shape = [chance.randint(1, 3) for _ in range(chance.randint(1, 3))]
        other = [chance.choice([1, n]) for n in shape][chance.randrange(len(shape)) :]
        a, b = (np.arange(np.prod(own)).reshape(own) for own in (shape, other))
        axis = chance.randrange(len(shape))
        ours = as_array(b.tolist()) * 10 - as_array(a.tolist())
        assert ours.tolist() == (b * 10 - a).tolist()
        assert np.array_equal(ours.sum(axis), (b * 10 - a).sum(axis))


def test_it_is_still_a_list():
    labels, table = as_array([1, 1]), as_array([[2, 1], [1, 2]])
    assert labels == [1, 1] and not labels != [1, 1] and table == [[2, 1], [1, 2]]
    for other in ([1, 2], [1], [], [1, 1, 1], [[1, 1]], [[1], [1, 1]], None, "auto"):
        assert labels != other and not labels == other
    assert json.dumps(table) == repr(table) == "[[2, 1], [1, 2]]"
    assert sorted(table) == [[1, 2], [2, 1]] and [1, 2] in table and [1, 1] not in table
    for twin in (copy.deepcopy(table), pickle.loads(pickle.dumps(table))):
        assert twin[:, 0] * 2 == [4, 2]


def test_numpy_and_pandas_take_it_as_an_array():
    table = [[1.0, 2.0, float("nan")], [6.0, 5.0, 4.0]]
    for name in "mean std var sum min max argmax argmin argsort cumsum any all".split():
        for options in ({}, {"axis": 0}, {"axis": 1}):
            expected = getattr(np.array(table), name)(**options)
            np.testing.assert_allclose(getattr(np, name)(as_array(table), **options), expected)
            np.testing.assert_allclose(getattr(as_array(table), name)(**options), expected)
    labels, frame = as_array([0, 1, 0]), pd.DataFrame({"a": [5, 6, 7]})
    assert np.mean(labels == [0, 1, 1]) == np.mean(labels == np.array([0, 1, 1])) == 2 / 3
    assert frame[labels == 0].a.tolist() == frame.a.to_numpy()[labels == 0].tolist() == [5, 7]
    assert (labels - frame.a).name == "a" and np.int64(2) * labels[1] == (labels * np.int64(2))[1]
    assert np.round(as_array([0.26]), 1) == [0.3] and labels[np.int64(1)] == 1
    assert pd.DataFrame(as_array(table)).shape == (2, 3) and frame.assign(b=labels).b.sum() == 1
    assert frame.iloc[labels].a.tolist() == [5, 6, 5] and pd.Series(labels).sum() == 1


@pytest.mark.parametrize(
    ("form", "expected"), [(list, Array), (np.array, np.ndarray), (pd.DataFrame, np.ndarray)]
)
def test_results_take_the_form_of_the_input(form, expected):
    X, y = (each.tolist()[::5] for each in load_iris(return_X_y=True))
    X, y = form(X), pd.Series(y) if form is pd.DataFrame else form(y)
    pipeline = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)
    search = GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9, 1e-3]}, cv=2).fit(X, y)
    folds = cross_validate(GaussianNB(), X, y, cv=2, return_estimator=True)
    found = [pipeline.predict(X), pipeline.predict_proba(X), pipeline.decision_function(X)]
    found += [pipeline.classes_, pipeline[0].mean_, pipeline[1].coef_, pipeline[:1].transform(X)]
    found += [search.predict(X), search.classes_, search.cv_results_["rank_test_score"]]
    found += [folds["test_score"], folds["estimator"][0].theta_, KFold().split(X)[0][1]]
    found += [confusion_matrix(y, y), f1_score(y, y, average=None), roc_curve(y, y, pos_label=1)[0]]
    found += [r2_score(X, X, multioutput="raw_values"), GaussianNB().partial_fit(X, y).var_]
    found += [OneHotEncoder().fit_transform(X).toarray(), pipeline[0].inverse_transform(X)]
    assert [type(each) for each in found] == [expected] * len(found)
    assert [type(part) for part in train_test_split(X, y)] == [type(X), type(X), type(y), type(y)]


def test_a_split_frame_keeps_its_index():
    frame = pd.DataFrame({"a": range(8)}, index=range(10, 18))
    train, test = train_test_split(frame)
    assert pd.concat([train, test]).sort_index().equals(frame)


def test_numbers_beside_text_stay_numbers():
    frame = pd.DataFrame({"city": ["Oslo", "Riga"], "age": [30.0, None]})
    columns = ColumnTransformer([("fill", SimpleImputer(), ["age"])], remainder="passthrough")
    assert columns.fit_transform(frame).tolist() == [[30.0, "Oslo"], [30.0, "Riga"]]
    assert type(CountVectorizer().fit_transform(frame.city).toarray()) is np.ndarray


UNSEEDED = """
from tinyml.model_selection import KFold, RandomizedSearchCV, train_test_split
from tinyml.naive_bayes import GaussianNB
X, y = [[i % 7] for i in range(30)], [i % 2 for i in range(30)]
search = RandomizedSearchCV(GaussianNB(), {"var_smoothing": range(1, 999)}, n_iter=2, cv=2)
for _ in range(5):
    print(train_test_split(list(range(30)))[1])
    print(KFold(shuffle=True).split(X)[0][1])
    print([params["var_smoothing"] for params in search.fit(X, y).cv_results_["params"]])
"""


def test_unseeded_draws_differ_from_call_to_call_but_not_from_run_to_run(tmp_path):
    (printed,) = {run(each, UNSEEDED, tmp_path) for each in ("cpython", "micropython", "monty")}
    assert len(set(printed.splitlines())) == 15


def test_scores_in_monty(tmp_path):
    script = """
from tinyml.model_selection import cross_val_score
from tinyml.dummy import DummyClassifier
X, y = [[0]] * 8, [0, 0, 0, 1, 0, 0, 1, 1]
folds = [([0, 1, 3], [0, 1, 2, 3]), ([0, 1, 3], [4, 5, 6, 7])]
scores = cross_val_score(DummyClassifier(), X, y, cv=folds)
print(scores, -1 * scores, 100 * scores[1:], scores + scores, scores.mean(), scores.std())
print(scores == [0.75, 0.5], scores == [0.75, 0.6], scores != [0.75, 0.6], (scores == 0.5).sum())
"""
    assert run("monty", script, tmp_path).splitlines() == [
        "[0.75, 0.5] [-0.75, -0.5] [50.0] [1.5, 1.0] 0.625 0.125",
        "True False True 1",
    ]


def test_a_board_that_takes_one_row_at_a_time_never_loads_the_class(tmp_path):
    script = """
import sys
from tinyml.linear_model import Perceptron
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.sensors import WindowFeatures
X, y = [[i // 8 * 5 + i % 2] for i in range(16)], [i // 8 for i in range(16)]
make_pipeline(StandardScaler(), Perceptron()).fit(X, y).predict_one([1])
model = make_pipeline(WindowFeatures(1, 4, 4), StandardScaler(), Perceptron()).fit(X, y)
[model.push(row) for row in X]
print("tinyml.core.arrays" in sys.modules)
model.predict(X)
print("tinyml.core.arrays" in sys.modules)
"""
    assert run("micropython", script, tmp_path).split() == ["False", "True"]
