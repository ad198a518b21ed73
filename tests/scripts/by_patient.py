from sklearn.metrics import confusion_matrix
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict, cross_validate
from sklearn.naive_bayes import GaussianNB

from tests.scripts.samples import patients

X, y = patients()
clinics = [i % 12 for i in range(len(y))]
folds = StratifiedGroupKFold(n_splits=4)
metrics = ["precision", "recall", "neg_log_loss"]
results = cross_validate(
    GaussianNB(), X, y, groups=clinics, cv=folds, scoring=metrics, return_train_score=True
)

assert min(results["test_recall"]) > 0.5 and len(list(results["train_precision"])) == 4
assert len(list(results["fit_time"])) == 4 and max(results["test_neg_log_loss"]) < 0
for train, test in folds.split(X, y, clinics):
    assert not {clinics[i] for i in train} & {clinics[i] for i in test}
(tn, fp), (fn, tp) = confusion_matrix(y, cross_val_predict(GaussianNB(), X, y, cv=5))
assert tn + tp > 6 * (fp + fn)
