import math

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from tests.scripts.samples import houses


class AddLogarithm(BaseEstimator, TransformerMixin):
    def __init__(self, column=0):
        self.column = column

    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return [list(row) + [math.log(1 + row[self.column])] for row in X]


X, y = houses()
steps = [("logarithm", AddLogarithm()), ("scale", StandardScaler()), ("ridge", Ridge(alpha=0.01))]
search = GridSearchCV(Pipeline(steps), {"logarithm__column": [2, 3, 4]}, cv=3).fit(X, y)

assert search.best_params_ == {"logarithm__column": 3} and search.score(X, y) > 0.97
