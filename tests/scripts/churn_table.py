from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from tests.scripts.samples import customers

X, y = customers()
numbers = Pipeline([("fill", SimpleImputer(strategy="median")), ("scale", StandardScaler())])
columns = ColumnTransformer(
    [("text", OneHotEncoder(handle_unknown="ignore"), [0, 1]), ("numbers", numbers, [2, 3])]
)
model = Pipeline([("columns", columns), ("classifier", LogisticRegression())])

assert min(cross_val_score(model, X, y, cv=3)) > 0.8
model.fit(X, y)
assert list(model.predict([["basic", "Quito", float("nan"), 85.0]])) == ["left"]
assert len(model.named_steps["columns"].get_feature_names_out()) == 8
