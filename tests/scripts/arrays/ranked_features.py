from sklearn.datasets import load_iris
from sklearn.inspection import permutation_importance
from sklearn.tree import DecisionTreeClassifier

iris = load_iris()
X, y = iris.data[::3], iris.target[::3]
tree = DecisionTreeClassifier(max_depth=2, random_state=0).fit(X, y)
order = tree.feature_importances_.argsort()[::-1]
falls = permutation_importance(tree, X, y, n_repeats=3, random_state=0)

assert iris.feature_names[order[0]].startswith("petal")
assert abs((100 * tree.feature_importances_[order]).cumsum()[-1] - 100) < 1e-3
assert falls.importances.shape == (4, 3) and falls.importances_mean.argmax() >= 2
assert (falls.importances_mean[tree.feature_importances_ == 0] == 0).all()
