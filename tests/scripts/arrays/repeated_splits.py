from sklearn.datasets import load_iris
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import StratifiedShuffleSplit, train_test_split

X, y = load_iris(return_X_y=True)
scores = set()
for _ in range(20):
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    scores.add((DummyClassifier().fit(X_train, y_train).predict(X_test) == y_test).sum())
assert len(scores) > 1

for train, test in StratifiedShuffleSplit(2, test_size=0.2).split(X, y):
    assert [(y[test] == c).sum() for c in range(3)] == [10, 10, 10] and X[train].shape == (120, 4)
