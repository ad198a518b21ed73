from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier

from tests.scripts.samples import customers

X, y = customers()
plans = OrdinalEncoder(categories=[["basic", "plus", "pro"]]).fit_transform([row[:1] for row in X])
one_hot = OneHotEncoder(sparse_output=False, drop="first")
cities = one_hot.fit_transform([row[1:2] for row in X])
imputer = SimpleImputer(strategy="mean")
numbers = imputer.fit_transform([row[2:] for row in X])
rows = [list(a) + list(b) + list(c) for a, b, c in zip(plans, cities, numbers)]

assert list(one_hot.get_feature_names_out(["city"])) == ["city_Oslo", "city_Riga"]
assert 40 < imputer.statistics_[0] < 60 and abs(rows[0][3] - imputer.statistics_[0]) < 1e-4
assert DecisionTreeClassifier(max_depth=3).fit(rows, y).score(rows, y) > 0.9
