from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

X, _ = make_blobs(60, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
model = KMeans(3, n_init=3, random_state=0).fit(X)
labels, centres = model.labels_, model.cluster_centers_

for c in range(3):
    assert X[labels == c].shape == (20, 2)
    assert abs(X[labels == c, 0].mean() - centres[c, 0]) < 1e-3
assert abs(((X - centres[labels]) ** 2).sum() - model.inertia_) < 0.01
assert (model.transform(X).argmin(axis=1) == labels).all()
