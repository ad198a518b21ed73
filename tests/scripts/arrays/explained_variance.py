from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

X, y = load_iris(return_X_y=True)
scaler = StandardScaler().fit(X)
scaled = scaler.transform(X)
pca = PCA().fit(scaled)
points = pca.transform(scaled)

assert abs(scaled - (X - scaler.mean_) / scaler.scale_).max() < 1e-4
assert abs(scaled.std(axis=0) - 1).max() < 1e-4
assert (pca.explained_variance_ratio_.cumsum() >= 0.95).argmax() + 1 == 2
assert abs(points - (scaled - pca.mean_) @ pca.components_.T).max() < 1e-3
assert abs(points[y == 0, 0].mean() - points[y == 2, 0].mean()) > 3
