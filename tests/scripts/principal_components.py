from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.scripts.samples import flowers

X, y = flowers()
scaled = StandardScaler().fit_transform(X)
pca = PCA(n_components=2, svd_solver="full")
plane = pca.fit_transform(scaled)

assert len(plane[0]) == 2 and sum(pca.explained_variance_ratio_) > 0.85
assert pca.components_[0][2] > 0 > pca.components_[0][1]
assert len(pca.inverse_transform(plane)[0]) == 4
assert PCA(n_components=0.95).fit(scaled).n_components_ == 3
model = make_pipeline(StandardScaler(), PCA(2), KNeighborsClassifier())
assert model.fit(X, y).score(X, y) > 0.9
