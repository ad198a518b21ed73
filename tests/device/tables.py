"""Tables and a user's own steps, on any interpreter."""

from tinyml.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from tinyml.compose import ColumnTransformer
from tinyml.impute import SimpleImputer
from tinyml.linear_model import RidgeClassifier
from tinyml.model_selection import GridSearchCV, cross_val_score
from tinyml.modelfile import from_dict, to_dict
from tinyml.pipeline import Pipeline, make_pipeline
from tinyml.preprocessing import LabelEncoder, OneHotEncoder, OrdinalEncoder, RobustScaler
from tinyml.quantization import quantize

COLOURS = ["rosé", "green", "rosé", "blue"]
X = [{"colour": COLOURS[i % 4], "size": None if i == 3 else i} for i in range(12)]
y = ["yes" if row["colour"] == "rosé" else "no" for row in X]

sizes = make_pipeline(SimpleImputer(strategy="median"), RobustScaler())
columns = ColumnTransformer([("c", OneHotEncoder(), ["colour"]), ("s", sizes, ["size"])])
model = make_pipeline(columns, RidgeClassifier()).fit(X, y)
# The sizes are 0, 1, 2, 4, 5, 6, 6, 7, 8, 9, 10, 11 once filled, with the quartiles 3.5 and 8.25.
assert columns.transform([{"colour": "green", "size": 15.5}]) == [[0, 1, 0, 2]]
assert model[:-1].get_feature_names_out()[2:] == ["c__colour_rosé", "s__size"]
assert columns.named_transformers_["s"].named_steps["simpleimputer"].statistics_ == [6]
for copy in (model, from_dict(to_dict(model)), quantize(model, X)):
    assert copy.predict(X) == y
    assert copy.predict_one({"size": float("nan"), "colour": "rosé"}) == "yes"
assert list(cross_val_score(model, X, y, cv=2)) == [1, 1]

flags = OneHotEncoder().fit_transform([["b"], [None], ["a"]])
assert flags.shape == (3, 3) and flags.toarray() == [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
assert OrdinalEncoder().fit_transform([["b"], ["a"]]) == [[1], [0]]
assert LabelEncoder().fit_transform(["b", "a", "b"]) == [1, 0, 1]


class Pick(TransformerMixin, BaseEstimator):
    def __init__(self, column=0, times=1):
        self.column = column
        self.times = times

    def fit(self, X, y):
        self.seen_ = len(y)
        return self

    def transform(self, X):
        return [[row[self.column] * self.times] for row in X]


class Above(BaseEstimator, ClassifierMixin):
    def __init__(self, level=0):
        self.level = level

    def fit(self, X, y):
        return self

    def predict(self, X):
        return [int(row[0] > self.level) for row in X]


class Bare:
    def __init__(self):
        self.shift = 0

    def fit(self, X, y):
        pass

    def transform(self, X):
        return [[value + self.shift for value in row] for row in X]


X, y = [[i % 3, i] for i in range(12)], [int(i > 5) for i in range(12)]
fitted = Pick(1, times=2).fit(X, y)
fresh = clone(fitted.set_params(times=3))
assert (fresh.column, fresh.times) == (1, 3) and not hasattr(fresh, "seen_")
assert fresh.get_params()["times"] == 3 and fresh.fit_transform(X, y)[2] == [6]

inner = Pipeline([("pick", Pick()), ("nothing", "passthrough")])
pipeline = Pipeline([("inner", inner), ("bare", Bare()), ("above", Above(7))])
search = GridSearchCV(pipeline, {"inner__pick__column": [0, 1], "bare__shift": [0, 2]}, cv=2)
assert search.fit(X, y).best_params_ == {"inner__pick__column": 1, "bare__shift": 2}
assert search.predict(X) == y and search.predict_one([0, 6]) == 1 and pipeline[1].shift == 0
alone = GridSearchCV(Above(), {"level": [2, 5, 8]}, cv=2, scoring="accuracy")
assert alone.fit([row[1:] for row in X], y).best_params_ == {"level": 5}
try:
    to_dict(search)
except ValueError as error:
    assert "'inner__pick', of class Pick" in str(error)
    print("done")
