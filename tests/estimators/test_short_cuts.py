"""CPython's short cuts to trees, principal components and Bayes, against their references."""

import numpy as np
import pytest

from tinyml.models import gaussians
from tinyml.solvers import principal_components
from tinyml.solvers.trees import splitting
from tinyml.decomposition import PCA
from tinyml.ensemble import RandomForestClassifier, RandomForestRegressor
from tinyml.naive_bayes import GaussianNB, _gaussian_nb
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler, _scaler, _standard_scaler


@pytest.mark.parametrize("seed", range(24))
def test_a_forest_is_the_same_without_its_twin(seed, monkeypatch):
    chance = np.random.default_rng(seed)
    X = chance.normal(size=(120, 5)).round(seed % 3)  # with many ties, or few
    X[:, 4] = X[:, 0]
    y = X[:, 0] * X[:, 1] + chance.normal(size=120)
    options = {"min_samples_leaf": 1 + seed % 5 // 2, "max_features": 3, "random_state": seed}
    options["max_leaf_nodes"] = 9 if seed % 7 == 0 else None
    if seed % 4 == 0:
        forest = RandomForestRegressor(3, **options)
    else:
        y = np.clip(y.round(), 0, seed % 4).astype(int)
        forest = RandomForestClassifier(3, class_weight=[None, "balanced"][seed // 12], **options)

    def grown():
        model = forest.fit(X, y)._predictor().model
        return list(model.features), list(model.thresholds), list(forest.feature_importances_)

    quick = grown()
    monkeypatch.setattr(splitting, "gaps_twin", None)
    reference = grown()
    assert quick[:2] == reference[:2]
    assert quick[2] == pytest.approx(reference[2], abs=1e-6)


@pytest.mark.parametrize("n, d", [(40, 12), (9, 30), (12, 12), (5, 1), (2, 3), (30, 2)])
def test_the_covariance_alone_gives_numpys_components(n, d, monkeypatch):
    chance = np.random.default_rng(n)
    X = np.float32(chance.normal(size=(n, d)) * np.logspace(0, 2, d)).astype(float)
    X[:, 3:4] = 7  # a constant column, if there are so many
    count = max(1, min(n, d) - 2)
    monkeypatch.setattr(principal_components, "Decomposition", None)
    pca = PCA(count).fit(X)
    _, values, directions = np.linalg.svd(X - X.mean(axis=0))
    assert list(pca.singular_values_) == pytest.approx(values[:count], rel=1e-6)
    cosines = np.array(pca.components_) @ directions[:count].T
    np.testing.assert_allclose(abs(cosines), np.eye(count), atol=1e-6)


def test_components_too_weak_for_the_covariance_keep_their_digits():
    X = np.float32(np.random.default_rng(0).normal(size=(30, 3)) * [1e6, 1, 1e-6]).astype(float)
    expected = np.linalg.svd(X - X.mean(axis=0))[1]
    assert list(PCA().fit(X).singular_values_) == pytest.approx(expected, rel=1e-4, abs=0)


@pytest.mark.parametrize("n_classes", [2, 3, 5])
def test_scaled_bayes_is_the_same_without_its_twins(n_classes, monkeypatch):
    chance = np.random.default_rng(n_classes)
    X, y = (
        chance.normal(size=(60, 4)) * [1, 1e4, 1e-4, 0] + [0, 0, 0, 0.1],
        np.arange(60) % n_classes,
    )

    def fitted():
        model = make_pipeline(StandardScaler(), GaussianNB()).fit(X.tolist(), y.tolist())
        return np.array(model.predict_proba(X.tolist()))

    quick = fitted()
    monkeypatch.setattr(gaussians, "twin", None)
    for module in (_gaussian_nb, _scaler, _standard_scaler):
        monkeypatch.setattr(module, "columns_twin", None)
    assert np.allclose(quick, fitted(), rtol=1e-6, atol=0)
