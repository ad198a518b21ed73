from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score

X, y = make_classification(80, n_features=4, flip_y=0.2, random_state=0)
model = LogisticRegression().fit(X, y)
chances = model.predict_proba(X)
eager = (chances[:, 1] >= 0.3).astype(int)
hits = ((eager == 1) & (y == 1)).sum()

assert eager.sum() > model.predict(X).sum()
assert abs(hits / y.sum() - recall_score(y, eager)) < 1e-6
assert abs(y[eager == 1].mean() - precision_score(y, eager)) < 1e-6
assert (model.classes_[chances.argmax(axis=1)] == model.predict(X)).all()
assert (chances[range(80), y] > 0.5).sum() == (model.predict(X) == y).sum()
