from sklearn.ensemble import GradientBoostingClassifier
from sklearn.model_selection import RandomizedSearchCV

from tests.scripts.samples import patients

X, y = patients(120)
choices = {"n_estimators": [5, 10, 15], "max_depth": [1, 2, 3], "learning_rate": [0.1, 0.3]}
search = RandomizedSearchCV(
    GradientBoostingClassifier(random_state=0),
    param_distributions=choices,
    n_iter=4,
    cv=3,
    scoring="roc_auc",
    random_state=42,
    verbose=0,
).fit(X, y)

assert len(search.cv_results_["params"]) == 4 and search.best_score_ > 0.85
assert search.best_estimator_.max_depth == search.best_params_["max_depth"]
assert len(search.predict_proba(X[:3])) == 3
