"""Naive Bayes, against scikit-learn."""

import io
import json

import numpy as np
import pytest
from sklearn import datasets, naive_bayes

from tests.conformance.generate.files import head, stage, tml
from tests.data import SETS, lists
from tests.runtimes import ROOT, run
from tinyml.host.interop import from_sklearn
from tinyml.modelfile import load, save
from tinyml.naive_bayes import GaussianNB, MultinomialNB
from tinyml.quantization import quantize

both = pytest.mark.parametrize("make", [GaussianNB, MultinomialNB])
ATTRIBUTES = {
    GaussianNB: "class_count_ class_prior_ epsilon_ theta_ var_",
    MultinomialNB: "class_count_ class_log_prior_ feature_count_ feature_log_prob_",
}


def bundled(name):
    X, y = getattr(datasets, "load_" + name)(return_X_y=True)
    return np.float32(X).astype(float), y


def words(n=60, d=40, k=3):
    chance = np.random.default_rng(0)
    y = np.arange(n) % k
    return chance.poisson(chance.gamma(0.7, size=(k, d))[y]), y


def saved(model, resumable=True):
    stream = io.BytesIO()
    save(model, stream, resumable)
    return stream.getvalue()


def assert_like_theirs(ours, X, y, rows):
    params = {key: value for key, value in ours.get_params().items() if key != "max_classes"}
    theirs = getattr(naive_bayes, type(ours).__name__)(**params).fit(X, y)
    for name in ATTRIBUTES[type(ours)].split():
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name), rel=1e-6), name
    assert lists(ours.predict(rows)) == theirs.predict(rows).tolist()
    assert ours.predict_proba(rows) == pytest.approx(theirs.predict_proba(rows), abs=1e-4)
    logs = theirs.predict_log_proba(rows)
    assert ours.predict_log_proba(rows) == pytest.approx(logs, rel=1e-5, abs=1e-3)
    assert lists(from_sklearn(theirs).predict(rows)) == lists(ours.predict(rows))


@both
@pytest.mark.parametrize("name", SETS)
def test_it_agrees_with_scikit_learn(make, name):
    X, y = bundled(name)
    assert_like_theirs(make().fit(X[::2], y[::2]), X[::2], y[::2], X[1::6])


@pytest.mark.parametrize(
    "model",
    [
        GaussianNB(priors=[0.7, 0.2, 0.1], var_smoothing=0.1),
        MultinomialNB(alpha=0.01, fit_prior=False),
        MultinomialNB(class_prior=[0.7, 0.2, 0.1]),
    ],
    ids=repr,
)
def test_its_parameters_mean_the_same(model):
    X, y = words(50, 4)
    assert_like_theirs(model.fit(X, y), X, y, X)


@both
def test_rows_in_any_portions_give_the_model_of_a_fit(make):
    X, y = words(k=4)
    model = make().partial_fit(X[:2], y[:2], classes=[3])
    assert model.predict_proba(X[3:4])[0][2] == 0  # a class that has been named but not seen
    for row, label in zip(X[2:20], y[2:20]):
        model.learn_one(row, label)
    model = load(io.BytesIO(saved(model)), into=make()).partial_fit(X[20:], y[20:])
    assert saved(model) == saved(make().fit(X, y))
    model.forget(1)
    assert saved(model) == saved(make().fit(X[y != 1], y[y != 1]))
    model.partial_fit(X[y == 1], y[y == 1])
    assert_like_theirs(model, X, y, X)


@pytest.mark.parametrize("make, value", [(MultinomialNB, -1), (GaussianNB, 1e20)])
def test_a_value_out_of_range_is_named_and_changes_nothing(make, value):
    model = make().partial_fit([[1, 2], [3, 1]], [0, 1])
    before = saved(model)
    for learn in (model.fit, model.partial_fit):
        with pytest.raises(ValueError, match=r"row 1, column 0: a [A-Za-z]+NB learns values from"):
            learn([[1, 1], [value, 1]], [0, 2])
    with pytest.raises(ValueError, match="column 1"):
        model.learn_one([1, value], 2)
    assert saved(model) == before


def test_priors_must_suit_the_classes():
    X, y = words()
    with pytest.raises(ValueError, match="priors must be 1 in sum"):
        GaussianNB(priors=[0.5, 0.2, 0.1]).fit(X, y)
    with pytest.raises(ValueError, match="class_prior has 2 entries, for 3 classes"):
        MultinomialNB(class_prior=[0.5, 0.5]).fit(X, y)
    model = GaussianNB(priors=np.array([0.0, 0.5, 0.5])).fit(X, y)
    with pytest.raises(ValueError, match="3 entries, for 4 classes"):
        model.learn_one(X[0], 7)
    with pytest.raises(ValueError, match="3 entries, for 2 classes"):
        model.forget(0)
    assert model.classes_ == [0, 1, 2] and set(model.predict(X)) == {1, 2}


def test_no_smoothing_still_gives_probabilities():
    X, y = [[1, 0], [1, 0], [0, 1], [0, 1]], [0, 0, 1, 1]
    for model in (GaussianNB(var_smoothing=0), MultinomialNB(alpha=0)):
        assert model.fit(X, y).predict_proba([[1, 0]])[0] == pytest.approx([1, 0], abs=1e-6)
    assert GaussianNB().fit([[5]] * 4, [0, 1, 1, 1]).predict_proba([[6]])[0] == pytest.approx(
        [0.25, 0.75], abs=1e-5
    )


def test_only_the_multinomial_model_has_an_8_bit_copy():
    X, y = words(90, 300)
    model = MultinomialNB().fit(X, y)
    assert lists(quantize(model, X).predict(X)) == lists(model.predict(X))
    with pytest.raises(ValueError, match="GaussianNB has no 8-bit copy"):
        quantize(GaussianNB().fit(X, y), X)


def test_far_and_constant_columns_in_single_precision(tmp_path):
    """The rows asked about differ in the constant column, which adds some 1e9 to every score."""
    y = np.arange(600) % 3
    noise = np.random.default_rng(0).normal(y, 1)
    X = np.c_[100_000 + np.round(noise * 64) / 64, np.full(600, 7)]
    rows = X[:12] + np.array([0, 2])
    script = f"""
from tinyml.naive_bayes import GaussianNB
model = GaussianNB()
for row, label in zip({X.tolist()}, {y.tolist()}):
    model.learn_one(row, label)
print([model.var_, model.predict_proba({rows.tolist()})])
"""
    variances, shares = json.loads(run("single", script, tmp_path))
    theirs = naive_bayes.GaussianNB().fit(X, y)
    assert variances == pytest.approx(theirs.var_, rel=1e-4)
    assert shares == pytest.approx(theirs.predict_proba(rows), abs=0.005)  # a mean has 128ths


def test_the_example_of_the_specification():
    gaussians = stage(23, [2, 1, 2], "fff", [0, 10, 4, 10], [1, 2, 2, 2], [-1, -2])
    content = tml(gaussians, *head(1, ["a", "b"], link=1), start=b"\x89TML\x02\x00")
    assert (ROOT / "tests/samples/v2/gaussians.tml").read_bytes() == content
    model = load(io.BytesIO(content))
    assert model.decision_function([[0, 10], [2, 1e6], [4, 10]]) == [-3, 0.5, 7]
    assert saved(model, False) == content


@pytest.mark.parametrize("runtime", ["single", "monty"])
def test_other_interpreters_learn_alike(runtime, tmp_path):
    X, y = words(12, 5)
    script = f"""
from tinyml.modelfile import from_dict, to_dict
from tinyml.naive_bayes import GaussianNB, MultinomialNB
X, y = {X.tolist()}, {y.tolist()}
for model in (GaussianNB(var_smoothing=0.1), MultinomialNB()):
    model.fit(X[:6], y[:6]).partial_fit(X[6:], y[6:])
    model.learn_one(X[0], -1)
    model.forget(-1)
    assert model.class_count_ == [4, 4, 4] and len(model.predict_log_proba(X)[0]) == 3
    print(from_dict(to_dict(model)).predict_proba(X))
"""
    theirs = naive_bayes.GaussianNB(var_smoothing=0.1), naive_bayes.MultinomialNB()
    for line, model in zip(run(runtime, script, tmp_path).splitlines(), theirs, strict=True):
        assert json.loads(line) == pytest.approx(model.fit(X, y).predict_proba(X), abs=1e-4)
