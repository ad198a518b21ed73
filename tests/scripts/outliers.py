from sklearn.ensemble import IsolationForest

from tests.scripts.samples import patients

X, _ = patients(100, share=0)
X += [[95, 210, 400, 140], [5, 60, 90, 18]]
forest = IsolationForest(n_estimators=30, contamination=0.03, random_state=42, n_jobs=-1)
labels = list(forest.fit_predict(X))

assert labels[-2:] == [-1, -1] and labels.count(-1) <= 4
assert forest.decision_function([[50, 120, 200, 75]])[0] > 0
assert all(-1 < score < 0 for score in forest.score_samples(X))
