"""The models of scikit-learn's naive Bayes classifiers, from their fitted attributes."""

from math import log, sqrt
from typing import Any

from tinyml.core.buffers import packed, zeros
from tinyml.core.labels import outputs_for
from tinyml.models.gaussians import GaussiansModel
from tinyml.models.linear import LinearModel
from tinyml.solvers.bayes.multinomial import write_weights
from tinyml.naive_bayes._multinomial_nb import SMALL_ALPHA
from tinyml.naive_bayes._naive_bayes import NEVER, log_prior


def gaussian_model(source: Any) -> GaussiansModel:
    """That of a `GaussianNB` whose variances are all positive."""
    deviations = [[sqrt(variance) for variance in row] for row in source.var_.tolist()]
    priors = source.class_prior_.tolist()
    return GaussiansModel(
        source.n_features_in_,
        len(priors),
        packed("f", source.theta_.ravel().tolist()),
        packed("f", [value for row in deviations for value in row]),
        packed("f", [log_prior(p) - sum(map(log, row)) for p, row in zip(priors, deviations)]),
    )


def multinomial_model(source: Any) -> LinearModel:
    """That of a `MultinomialNB`. Its `alpha`, which may differ by word, goes into the tallies."""
    d, n_outputs = source.n_features_in_, outputs_for(len(source.classes_))
    tallies = source.feature_count_ + source.alpha
    if not source.force_alpha:
        tallies = tallies.clip(min=SMALL_ALPHA)
    tallies[tallies == 0] = SMALL_ALPHA
    log_priors = [max(value, NEVER) for value in source.class_log_prior_.tolist()]
    weights = zeros("f", n_outputs * (d + 1))
    write_weights(weights, tallies.tolist(), log_priors, 0.0)
    return LinearModel(d, n_outputs, weights)
