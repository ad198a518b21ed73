from sklearn.datasets import make_blobs
from sklearn.ensemble import IsolationForest

X, _ = make_blobs(50, centers=[[0, 0]], random_state=0)
X[:2] += 12
forest = IsolationForest(n_estimators=20, contamination=0.04, random_state=0).fit(X)
flags = forest.predict(X)

assert X[flags == -1].min() > 6 and (flags == -1).sum() == 2
assert sorted((-forest.score_samples(X)).argsort()[-2:]) == [0, 1]
flags[flags == 1] = 0
flags[flags == -1] = 1
assert flags.tolist() == [1, 1] + [0] * 48
