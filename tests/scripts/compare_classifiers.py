from sklearn.ensemble import GradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from tests.scripts.samples import flowers

X, y = flowers()
models = {
    "Bayes": GaussianNB(),
    "neighbours": KNeighborsClassifier(n_neighbors=5, metric="minkowski", p=2, n_jobs=-1),
    "SVM": SVC(gamma="auto", cache_size=200, shrinking=True, verbose=False),
    "tree": DecisionTreeClassifier(criterion="entropy", splitter="best", random_state=0),
    "boosting": GradientBoostingClassifier(n_estimators=10, random_state=0),
}
folds = StratifiedKFold(n_splits=3, shuffle=True, random_state=1)
for name, model in models.items():
    scores = cross_val_score(model, X, y, cv=folds, scoring="balanced_accuracy", verbose=0)
    print(f"{name}: {sum(scores) / folds.get_n_splits():.3f}")
    assert min(scores) > 0.85
