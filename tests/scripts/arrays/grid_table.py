from sklearn.datasets import make_circles
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

X, y = make_circles(40, noise=0.05, factor=0.4, random_state=0)
search = GridSearchCV(SVC(), {"C": [0.1, 1, 10], "kernel": ["linear", "rbf"]}, cv=2).fit(X, y)
results = search.cv_results_
means = results["mean_test_score"]

assert means.argmax() == search.best_index_ == results["rank_test_score"].argmin()
assert means.reshape(3, 2)[:, 1].mean() == means[results["param_kernel"] == "rbf"].mean() > 0.8
assert abs((results["split0_test_score"] + results["split1_test_score"]) / 2 - means).max() < 1e-6
best = search.best_estimator_
assert abs(best.support_vectors_[:, 0] - X[best.support_, 0]).max() < 1e-6
