from sklearn.ensemble import GradientBoostingRegressor
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split

from tests.scripts.samples import houses

X_train, X_test, y_train, y_test = train_test_split(*houses(), random_state=7)
model = GradientBoostingRegressor(
    n_estimators=40, learning_rate=0.2, max_depth=3, subsample=0.8, random_state=0
).fit(X_train, y_train)

assert model.score(X_test, y_test) > 0.9
assert abs(sum(model.feature_importances_) - 1) < 1e-5
curve = [r2_score(y_test, predicted) for predicted in model.staged_predict(X_test)]
assert len(curve) == 40 and curve[0] < curve[-1]
