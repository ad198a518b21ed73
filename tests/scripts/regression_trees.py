from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeRegressor, export_text

from tests.scripts.samples import houses

names = ["area", "rooms", "age", "distance", "noise"]
X_train, X_test, y_train, y_test = train_test_split(*houses(), random_state=0)
tree = DecisionTreeRegressor(max_depth=2, random_state=0).fit(X_train, y_train)
forest = RandomForestRegressor(n_estimators=15, random_state=0, n_jobs=-1).fit(X_train, y_train)

assert "area" in export_text(tree, feature_names=names) and tree.get_depth() == 2
errors = [mean_squared_error(y_test, model.predict(X_test)) for model in (tree, forest)]
assert errors[1] < errors[0]
ranked = sorted(zip(forest.feature_importances_, names), reverse=True)
assert ranked[0][1] == "area"
