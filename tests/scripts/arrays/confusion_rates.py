from sklearn.datasets import load_iris
from sklearn.metrics import confusion_matrix, precision_score, recall_score
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB

X, y = load_iris(return_X_y=True)
predicted = cross_val_predict(GaussianNB(), X[:, :2], y, cv=3)
table = confusion_matrix(y, predicted)
shares = table.astype("float") / table.sum(axis=1)[:, None]
tn, fp, fn, tp = confusion_matrix(y == 2, predicted == 2).ravel()

assert abs(shares.diagonal() - recall_score(y, predicted, average=None)).max() < 1e-6
assert abs(tp / (tp + fp) - precision_score(y, predicted, average=None)[2]) < 1e-6
assert table.trace() == (y == predicted).sum() and table[2, 2] == tp and tn + fp + fn + tp == 150
