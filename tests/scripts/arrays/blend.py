import numpy as np
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import Lasso
from sklearn.metrics import mean_squared_error
from sklearn.neural_network import MLPRegressor

from tests.scripts.samples import houses

X, y = houses(50)
boosted = GradientBoostingRegressor(n_estimators=8, random_state=0).fit(X, y)
lasso = Lasso(alpha=20).fit(X, y)
blend = (boosted.predict(X) + lasso.predict(X)) / 2
errors = [np.mean((stage - y) ** 2) for stage in boosted.staged_predict(X)]

assert np.argmin(errors) == 7 and mean_squared_error(y, blend) < errors[-1]
assert np.sum(lasso.coef_ != 0) == np.count_nonzero(lasso.coef_) < 5
assert np.column_stack([blend, np.log1p(blend)]).shape == (50, 2)
network = MLPRegressor(hidden_layer_sizes=(3,), random_state=0).partial_fit(X[:2], [0, 1])
assert [layer.shape for layer in network.coefs_] == [(5, 3), (3, 1)]
