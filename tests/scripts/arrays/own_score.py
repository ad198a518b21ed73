import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_iris
from sklearn.metrics import make_scorer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler


class NearestMean(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        self.means_ = np.array([X[y == c].mean(axis=0) for c in self.classes_])
        return self

    def predict(self, X):
        return self.classes_[np.linalg.norm(X[:, None] - self.means_, axis=2).argmin(axis=1)]


X, y = load_iris(return_X_y=True)
hits = make_scorer(lambda true, predicted: np.mean(true == predicted))
for model in (NearestMean(), make_pipeline(MinMaxScaler(), NearestMean())):
    for data in ((X, y), (np.array(X), np.array(y))):
        scores = cross_val_score(model, *data, cv=3, scoring=hits)
        assert np.allclose(scores, cross_val_score(model, *data, cv=3)) and 0.85 < scores.mean() < 1
