"""The rules that hold for every estimator."""

import copy
import io
import math
import pickle
from array import array

import numpy as np
import pandas as pd
import pytest

from tinyml.matrix import Matrix
from tests.data import blobs, lists
from tests.estimators.catalog import (
    CLASSIFIERS,
    EVERY,
    FLOAT_ONLY,
    LEARNERS,
    REGRESSORS,
    answers,
    fitted,
    problem,
)
from tinyml.modelfile import from_dict, load, save, to_dict

every = pytest.mark.parametrize("name", EVERY)
learners = pytest.mark.parametrize("name", [*LEARNERS, *FLOAT_ONLY])
classifiers = pytest.mark.parametrize("name", CLASSIFIERS)


@pytest.mark.parametrize("name", [*CLASSIFIERS, *REGRESSORS])
def test_it_learns(name):
    X, y = problem(name)
    model = fitted(name)
    assert model.score(X, y) > 0.9 and model.converged_ and model.n_features_in_ == 3
    assert model.predict(X) == [model.predict_one(row) for row in X]
    assert model.predict([]) == []


@every
def test_every_container_gives_the_same_model(name):
    X, y = problem(name)
    matrix = Matrix(len(X) + 3, 3)
    for row in X:
        matrix.append(row)
    expected, before = answers(fitted(name), X), list(matrix.data)
    frame = pd.DataFrame(X, index=range(100, 100 + len(X)))
    for rows, labels in [
        (matrix, tuple(y)),
        (np.array(X), np.array(y)),
        (frame, pd.Series(y, index=frame.index)),
        (tuple(array("d", row) for row in X), y),
    ]:
        assert lists(answers(EVERY[name]().fit(rows, labels), rows)) == lists(expected)
    assert list(matrix.data) == before


@every
@pytest.mark.parametrize(
    "row, words",
    [
        ([1, math.nan, 2], "row 2, column 1"),
        ([1, 2, -math.inf], "row 2, column 2"),
        ([1e39, 2, 3], "row 2, column 0"),
        ([1, "2", 3], "row 2, column 1"),
        ([1, None, 3], "row 2, column 1"),
        ([1, 2], "row 2 has 2 columns"),
        ([], "row 2 has 0 columns"),
        (5, "row 2 must be a sequence"),
    ],
)
def test_a_bad_row_is_named_and_changes_nothing(name, row, words):
    X, y = problem(name)
    model = fitted(name)
    before, bad = answers(model, X), [*X[:2], row, *X[3:]]
    with pytest.raises(ValueError, match=words):
        model.fit(bad, y)
    with pytest.raises(ValueError, match=words):
        answers(model, bad)
    assert answers(model, X) == before


@classifiers
def test_bad_labels_are_refused_and_change_nothing(name):
    X, y = problem(name)
    model = fitted(name)
    before, moved = answers(model, X), [[2 * value for value in row] for row in X]
    for labels, words in [
        ([7] * len(X), "one class"),
        (y[:-1], "60 rows but y has 59"),
        ([0.5, *y[1:]], "row 0"),
        (["a", *y[1:]], "mixes"),
        (None, "y must be a sequence"),
    ]:
        with pytest.raises(ValueError, match=words):
            model.fit(moved, labels)
    with pytest.raises(ValueError, match="no rows"):
        model.fit([], [])
    assert answers(model, X) == before


@every
def test_use_before_fit(name):
    with pytest.raises(RuntimeError, match="not fitted"):
        answers(EVERY[name](), [[1, 2, 3]])
    with pytest.raises(RuntimeError, match="not fitted"):
        save(EVERY[name](), io.BytesIO())


@every
def test_parameters_are_stored_and_checked_by_name(name):
    X, y = problem(name)
    model = EVERY[name]()
    params = model.get_params(deep=False)
    assert type(model)(**params).get_params(deep=False) == params
    with pytest.raises(ValueError, match="nonsense"):
        model.set_params(nonsense=1)
    for key in params.keys() - {"n_jobs", "verbose"}:
        with pytest.raises(ValueError, match=key):
            EVERY[name]().set_params(**{key: math.nan}).fit(X, y)


@every
def test_progress_is_called_and_can_stop_the_fit(name):
    X, y = problem(name)
    calls, stops = [], []
    EVERY[name]().fit(X, y, progress=calls.append)
    model = EVERY[name]().fit(X, y, progress=lambda n: stops.append(n) or True)
    assert calls and len(stops) <= 3 and not model.converged_
    assert answers(model, X)


@every
def test_a_refit_forgets_the_fit_before(name):
    X, y = problem(name)
    model = EVERY[name]().fit(*blobs(d=5, k=4, seed=9))
    assert answers(model.fit(X, y), X) == answers(fitted(name), X)


@classifiers
@pytest.mark.parametrize("k", [2, 4])
def test_label_score_and_probability_agree(name, k):
    X, y = blobs(k=k, spread=1.2)
    model = CLASSIFIERS[name]()
    model.set_params(
        **{key: 2000 for key in model.get_params() if "mlp" in name and "max_it" in key}
    )
    model.fit(X, [["pear", "fig", "apple", "kiwi"][c] for c in y])
    assert model.classes_ == sorted(model.classes_)
    queries = X if name == "lookup" else blobs(k=k, seed=1, spread=3)[0]
    places = [model.classes_.index(label) for label in model.predict(queries)]
    scores = model._predictor().decision_function(queries)
    assert places == [int(s > 0) if k == 2 else s.index(max(s)) for s in scores]
    if hasattr(model, "predict_proba") and name not in ("svc", "svc-linear-ovr", "bytes"):
        shares = model.predict_proba(queries)
        assert places == [row.index(max(row)) for row in shares]
        assert np.sum(shares, axis=1) == pytest.approx(1, abs=1e-5)


@learners
def test_a_saved_model_is_the_same_model(name):
    X, model, first, second = problem(name)[0], fitted(name), io.BytesIO(), io.BytesIO()
    save(model, first)
    loaded = load(io.BytesIO(first.getvalue()))
    save(loaded, second)
    assert first.getvalue() == second.getvalue()
    assert answers(loaded, X) == answers(model, X) == answers(from_dict(to_dict(model)), X)
    assert loaded.nbytes() == model.nbytes() > 0


@every
def test_copies_and_pickles(name):
    X, model = problem(name)[0], fitted(name)
    expected = answers(model, X)
    assert answers(pickle.loads(pickle.dumps(model)), X) == expected
    assert answers(copy.deepcopy(model), X) == expected


@every
def test_memory_needed_takes_no_memory(name):
    model = EVERY[name]()
    assert 0 <= model.memory_needed(100, 8, 3) <= model.memory_needed(10**9, 8, 3)
    with pytest.raises(ValueError, match="n_features"):
        model.memory_needed(100, 0, 3)
