from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import TimeSeriesSplit, cross_val_score

from tests.scripts.samples import demand

series = demand()
X, y = [series[t - 7 : t] for t in range(7, len(series))], series[7:]
folds = TimeSeriesSplit(n_splits=4, gap=1)
for train, test in folds.split(X):
    assert max(train) + 1 < min(test)
    model = Ridge(alpha=1.0).fit([X[i] for i in train], [y[i] for i in train])
    assert mean_absolute_error([y[i] for i in test], model.predict([X[i] for i in test])) < 5

assert min(cross_val_score(Ridge(), X, y, cv=folds, scoring="neg_root_mean_squared_error")) > -6
