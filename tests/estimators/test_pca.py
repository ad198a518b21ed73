"""Principal components, against scikit-learn."""

import io
import json

import numpy as np
import pytest
from sklearn import datasets, decomposition, linear_model, pipeline

from tests.conformance.generate.files import stage, tml
from tests.data import lists, split
from tests.runtimes import ROOT, run
from tinyml.decomposition import PCA
from tinyml.host.interop import from_sklearn
from tinyml.linear_model import LogisticRegression
from tinyml.modelfile import load, save
from tinyml.naive_bayes import GaussianNB
from tinyml.pipeline import make_pipeline
from tinyml.quantization import quantize

SIZES = "explained_variance_ explained_variance_ratio_ singular_values_ mean_ noise_variance_"


def bundled(name):
    return np.float32(getattr(datasets, "load_" + name)().data).astype(float)


def table(n, d, seed=0):
    chance = np.random.default_rng(seed)
    return np.round(64 * chance.normal(size=(n, d)) @ chance.normal(size=(d, d))) / 64


def assert_agrees(X, *args, **params):
    ours = PCA(*args, **params).fit(X)
    theirs = decomposition.PCA(*args, svd_solver="full", **params).fit(X)
    assert (ours.n_components_, ours.n_samples_) == (theirs.n_components_, len(X))
    assert ours.components_ == pytest.approx(theirs.components_, abs=1e-6)
    for name in SIZES.split():
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name), rel=1e-6), name
    positions = theirs.transform(X[:9])
    assert ours.transform(X[:9]) == pytest.approx(positions, abs=1e-4 * positions.std())
    back = theirs.inverse_transform(positions)
    assert ours.inverse_transform(positions) == pytest.approx(back, abs=1e-6 * abs(back).max())
    assert lists(ours.get_feature_names_out()) == theirs.get_feature_names_out().tolist()


@pytest.mark.parametrize("whiten", [False, True])
@pytest.mark.parametrize("name, kept", [("iris", None), ("wine", 3), ("breast_cancer", None)])
def test_it_agrees_with_scikit_learn(name, kept, whiten):
    assert_agrees(bundled(name), kept, whiten=whiten)


@pytest.mark.parametrize("n", [20, 150])
def test_a_share_of_the_variance_of_wide_and_tall_digits(n):
    assert_agrees(bundled("digits")[:n], 0.9)


@pytest.mark.parametrize("seed", range(12))
def test_components_without_variance_are_still_at_right_angles(seed):
    n, d = np.random.default_rng(seed).integers([2, 3], 9)
    X = table(n, d, seed)
    X[:, 0], X[:, 1] = 7, X[:, 2]
    X *= seed > 0  # nothing varies at all
    model = PCA(whiten=True).fit(X)
    components = np.array(model.components_)
    assert components @ components.T == pytest.approx(np.eye(min(n, d)), abs=1e-6)
    rank = np.linalg.matrix_rank(X - X.mean(axis=0))
    variances = np.var(model.transform(X), axis=0, ddof=1)
    assert variances == pytest.approx(1.0 * (np.arange(min(n, d)) < rank), abs=1e-4)
    assert model.inverse_transform(model.transform(X)) == pytest.approx(X, abs=1e-5)


def test_what_cannot_be_found_is_refused():
    for count, X, words in [
        (4, table(9, 3), "n_components is 4, but X has 9 rows and 3 columns"),
        (1.0, table(9, 3), "n_components must be"),
        ("mle", table(9, 3), "n_components must be"),
        (1, table(1, 3), "one row"),
        (1, np.zeros((1001, 1001)), "at most 1000"),
        (1, [[3e38], [-3e38]], "spreads too far"),
    ]:
        with pytest.raises(ValueError, match=words):
            PCA(count).fit(X)


def test_in_front_of_a_model_it_converts_and_quantizes():
    X, test, y, truth = split("wine")
    ours = make_pipeline(PCA(4, whiten=True), LogisticRegression()).fit(X, y)
    theirs = pipeline.make_pipeline(
        decomposition.PCA(4, whiten=True), linear_model.LogisticRegression()
    ).fit(X, y)
    assert lists(ours.predict(test)) == theirs.predict(test).tolist()
    assert from_sklearn(theirs).predict_proba(test) == pytest.approx(
        theirs.predict_proba(test), abs=1e-5
    )
    stream = io.BytesIO()
    save(quantize(ours, X), stream)
    assert load(io.BytesIO(stream.getvalue())).score(test, truth) >= theirs.score(test, truth)


def test_a_pipeline_resumes_behind_it():
    X, _, y, _ = split("iris")
    with pytest.raises(RuntimeError, match="fit the PCA first"):
        make_pipeline(PCA(2), GaussianNB()).learn_one(X[0], y[0])
    model, stream = make_pipeline(PCA(2, whiten=True), GaussianNB()).fit(X, y), io.BytesIO()
    save(model, stream, resumable=True)
    resumed = load(io.BytesIO(stream.getvalue()), into=make_pipeline(PCA(), GaussianNB()))
    for each in (model, resumed):
        each.learn_one(X[0], 7)
    assert lists(resumed.predict_proba(X)) == lists(model.predict_proba(X))
    for name in ("components_", *SIZES.split()):
        assert lists(getattr(resumed[0], name)) == lists(getattr(model[0], name))


def test_the_example_of_the_specification():
    content = tml(stage(8, [3, 2], "ff", [1, 2, 3], [1, 1, 0, 0, -1, 2]), start=b"\x89TML\x02\x00")
    assert (ROOT / "tests/samples/v2/projection.tml").read_bytes() == content
    assert load(io.BytesIO(content)).transform([[2, 5, 7]]) == [[4, 5]]


@pytest.mark.parametrize("runtime", ["single", "monty"])
@pytest.mark.parametrize("n, d, offset, unit", [(40, 6, 20_000, 1), (6, 12, 0, 2.0**-70)])
def test_far_and_tiny_columns_on_other_interpreters(runtime, n, d, offset, unit, tmp_path):
    X = table(n, d)
    X[:, 2] = 5
    script = f"""
from tinyml.decomposition import PCA
model = PCA().fit({((X + offset) * unit).tolist()})
assert model.converged_ and len(model.inverse_transform([[0] * 6])[0]) == {d}
print([model.components_, model.explained_variance_ratio_])
"""
    components, shares = map(np.array, json.loads(run(runtime, script, tmp_path)))
    theirs = decomposition.PCA().fit(X)
    assert components[:5] == pytest.approx(theirs.components_[:5], abs=1e-4)
    assert components @ components.T == pytest.approx(np.eye(6), abs=1e-5)
    assert shares == pytest.approx(theirs.explained_variance_ratio_, abs=1e-5)
