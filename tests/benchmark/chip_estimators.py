"""Every estimator on the emulated chip, from its bundle: starting, predicting and learning a row.

The models are as `fit` leaves them, so all but those in integers work in software floats.
The first `learn_one` is left out, since it also checks the parameters and loads more code.
"""

import sys
from statistics import mean

from tinyml.base.estimator import REGRESSOR
from tests.benchmark import figure, heading, line
from tests.benchmark.chip_files import costs, write_bundle
from tests.data import blobs
from tinyml import (
    anomaly,
    cluster,
    decomposition,
    ensemble,
    kernel_ridge,
    linear_model,
    naive_bayes,
    neighbors,
    neural_network,
    preprocessing,
    svm,
    tree,
)
from tinyml.pipeline import make_pipeline

SIZES = (40, 4, 2), (150, 32, 5)  # rows, features and classes
N_ROWS = 5


def estimators():
    """Each with its defaults, but for what would not fit the heap or would take long to fit."""
    yield from (svm.SVC(), svm.SVR(), svm.OneClassSVM(), svm.LinearSVC(), svm.KernelPegasos())
    yield kernel_ridge.KernelRidge(kernel="rbf")
    yield linear_model.LogisticRegression()
    yield from (linear_model.Pegasos(), linear_model.Perceptron())
    yield from (linear_model.RidgeClassifier(), linear_model.TeachableClassifier())
    yield from (linear_model.LinearRegression(), linear_model.Ridge(), linear_model.Lasso())
    yield linear_model.RecursiveLeastSquares()
    yield from (naive_bayes.GaussianNB(), naive_bayes.MultinomialNB())
    yield neural_network.MLPClassifier((16,), max_iter=3)
    yield neural_network.MLPRegressor((16,), max_iter=3)
    yield neural_network.CNNClassifier(layers=[(4, 2, 1)], max_iter=1)
    yield neighbors.KNeighborsClassifier(capacity=160)
    yield neighbors.KNeighborsRegressor(capacity=160)
    yield neighbors.LookupTable()
    yield from (tree.DecisionTreeClassifier(), tree.DecisionTreeRegressor())
    yield from (ensemble.RandomForestClassifier(10), ensemble.RandomForestRegressor(10))
    yield ensemble.GradientBoostingClassifier(n_estimators=20)
    yield ensemble.GradientBoostingRegressor(n_estimators=20)
    yield ensemble.IsolationForest(n_estimators=20)
    yield from (cluster.KMeans(), anomaly.AnomalyDetector())
    for step in (preprocessing.StandardScaler(), decomposition.PCA(4)):
        yield make_pipeline(step, linear_model.Ridge())
    yield make_pipeline(preprocessing.PolynomialFeatures(), linear_model.Pegasos(max_classes=5))
    integer_network = neural_network.MLPClassifier((16,), max_iter=3, arithmetic="integer")
    yield make_pipeline(preprocessing.Quantizer(), integer_network)


def measured(estimator, n, d, k):
    """Millions of instructions to start, and thousands to predict a row and to learn one."""
    X, y = blobs(n + N_ROWS, d, k, spread=1.5)
    X = [[abs(x + 2) for x in row] for row in X]  # as counts are, for MultinomialNB
    last = estimator._steps()[-1]
    if last._ROLE == REGRESSOR:
        y = [row[0] - row[1] * row[2] for row in X]
    estimator.fit(X[:n], y[:n])
    learn = last._can_resume()
    found = costs(write_bundle, estimator, X[n:], y[n:] if learn else None, learn=learn)
    learning = figure(mean(found.learning[1:]) / 1000) if learn else ""
    return figure(found.start / 1e6), figure(mean(found.predicting) / 1000), learning


def every_estimator(words=("",)):
    """Or those whose names have one of these words."""
    works = "start, millions", "predict, thousands", "learn, thousands"
    heading("Instructions", *(f"{size}: {work}" for size in ("Small", "Large") for work in works))
    for estimator in estimators():
        name = ", ".join(f"`{type(step).__name__}`" for step in estimator._steps())
        if any(word in name for word in words):
            line(name, *(cell for size in SIZES for cell in measured(estimator, *size)))


if __name__ == "__main__":
    every_estimator(sys.argv[1:])
