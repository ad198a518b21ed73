from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import RobustScaler

from tests.scripts.samples import houses

X, y = houses()
for learner in (Ridge(solver="auto"), Lasso(max_iter=5000)):
    pipeline = Pipeline([("scale", RobustScaler()), ("model", learner)])
    grid = {"model__alpha": [0.1, 3, 100]}
    search = GridSearchCV(pipeline, grid, cv=3, scoring="neg_mean_absolute_error", verbose=0)
    search.fit(X, y)
    print(search.best_params_, -search.best_score_)
    assert search.best_params_["model__alpha"] < 100 and search.best_score_ > -20

sparse = Lasso(alpha=5).fit(RobustScaler().fit_transform(X), y)
assert sparse.coef_[4] == 0 and sparse.coef_[0] > 100
