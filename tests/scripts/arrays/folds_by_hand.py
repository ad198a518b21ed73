from sklearn.datasets import make_moons
from sklearn.model_selection import LeaveOneOut, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

X, y = make_moons(40, noise=0.3, random_state=0)
model, folds = KNeighborsClassifier(3), StratifiedKFold(4)
held_out, scores = y * 0 - 1, []
for train, test in folds.split(X, y):
    held_out[test] = model.fit(X[train], y[train]).predict(X[test])
    scores.append((held_out[test] == y[test]).mean())
    assert train.size == 30 and y[test].sum() == 5

assert held_out.min() == 0 and abs(cross_val_score(model, X, y, cv=folds) - scores).max() < 1e-6
assert cross_val_score(model, X[:12], y[:12], cv=LeaveOneOut()).shape == (12,)
