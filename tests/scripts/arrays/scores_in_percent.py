from sklearn.datasets import make_regression
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import ShuffleSplit, cross_val_score

X, y = make_regression(60, 3, noise=5, random_state=0)
folds = ShuffleSplit(4, test_size=0.3, random_state=0)
percent = 100 * cross_val_score(Ridge(), X, y, cv=folds)
errors = (-1 * cross_val_score(Ridge(), X, y, cv=folds, scoring="neg_mean_squared_error")) ** 0.5
base = -cross_val_score(DummyRegressor(), X, y, cv=folds, scoring="neg_root_mean_squared_error")

assert percent.shape == (4,) and 90 < percent.mean() < 100 and percent.std() * 2 < 10
assert (errors < base / 2).all()
errors *= 100
assert errors.size == 4 and errors.min() > 100
