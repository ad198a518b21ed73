from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import (
    balanced_accuracy_score,
    precision_recall_curve,
    precision_score,
    recall_score,
)
from sklearn.model_selection import train_test_split

from tests.scripts.samples import patients

X, y = patients(240, share=0.15)
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=1)
forest = RandomForestClassifier(
    n_estimators=20,
    min_samples_leaf=3,
    class_weight="balanced",
    n_jobs=-1,
    verbose=0,
    random_state=0,
).fit(X_train, y_train)
predicted = forest.predict(X_test)

assert precision_score(y_test, predicted, zero_division=0) > 0.4
assert recall_score(y_test, predicted) > 0.4
assert balanced_accuracy_score(y_test, predicted) > 0.7
chances = [row[1] for row in forest.predict_proba(X_test)]
precision, recall, thresholds = precision_recall_curve(y_test, chances)
assert len(precision) == len(thresholds) + 1 and recall[0] == 1 and precision[-1] == 1
