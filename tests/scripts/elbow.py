from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from tests.scripts.samples import flowers

X, names = flowers()
inertias, silhouettes = [], []
for k in range(2, 5):
    model = KMeans(n_clusters=k, init="k-means++", n_init=10, max_iter=300, random_state=42).fit(X)
    inertias.append(model.inertia_)
    silhouettes.append(silhouette_score(X, model.labels_))

assert inertias == sorted(inertias, reverse=True) and silhouettes[0] > silhouettes[2]
model = KMeans(3, n_init=5, random_state=0)
labels = model.fit_predict(X)
assert len(set(zip(labels, names))) <= 4 and len(model.cluster_centers_) == 3
assert model.predict([X[0]])[0] == labels[0]
