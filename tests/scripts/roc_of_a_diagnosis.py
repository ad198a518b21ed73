from sklearn.linear_model import LogisticRegression
from sklearn.metrics import auc, log_loss, roc_auc_score, roc_curve
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.scripts.samples import patients

X_train, X_test, y_train, y_test = train_test_split(*patients(), random_state=0)
model = make_pipeline(StandardScaler(), LogisticRegression(penalty=None)).fit(X_train, y_train)
chances = [row[1] for row in model.predict_proba(X_test)]

fpr, tpr, thresholds = roc_curve(y_test, chances)
area = roc_auc_score(y_test, chances)
print(f"AUC {area:.3f}")
assert area > 0.85 and abs(auc(fpr, tpr) - area) < 1e-9 and len(thresholds) == len(fpr)
assert log_loss(y_test, model.predict_proba(X_test)) < 0.6
