from sklearn.datasets import make_classification
from sklearn.metrics import precision_recall_curve, roc_curve
from sklearn.svm import LinearSVC

X, y = make_classification(60, n_features=4, flip_y=0.2, random_state=1)
model = LinearSVC(C=0.1).fit(X, y)
margins = model.decision_function(X)
fpr, tpr, cuts = roc_curve(y, margins)
best = (tpr - fpr).argmax()

assert abs(margins - (X.dot(model.coef_[0]) + model.intercept_)).max() < 1e-4
assert abs((margins[y == 1] >= cuts[best]).mean() - tpr[best]) < 1e-6
precision, recall, cuts = precision_recall_curve(y, margins)
f1 = 2 * precision * recall / (precision + recall + 1e-9)
assert f1.size == cuts.size + 1 and 0.6 < f1.max() <= 1
