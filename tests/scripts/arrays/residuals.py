from sklearn.datasets import make_regression
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error

X, y, true = make_regression(50, 4, n_informative=2, noise=1, coef=True, random_state=3)
model = LinearRegression().fit(X, y)
residuals = y - model.predict(X)

assert abs(residuals.mean()) < 1e-3 and abs(model.coef_ - true).max() < 1
assert abs(X @ model.coef_ + model.intercept_ - model.predict(X)).max() < 1e-2
assert abs(abs(residuals).mean() - mean_absolute_error(y, model.predict(X))) < 1e-3
assert abs(1 - residuals.var() / y.var() - model.score(X, y)) < 1e-4
line = LinearRegression().fit(X[:, 0].reshape(-1, 1), 3 * X[:, 0] + 2)
assert line.coef_.round(2).tolist() == [3.0]
