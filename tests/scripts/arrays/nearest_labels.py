from sklearn.datasets import load_iris
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import LabelEncoder, OneHotEncoder

iris = load_iris()
names = iris.target_names[iris.target]
distances, rows = NearestNeighbors(n_neighbors=3).fit(iris.data).kneighbors(iris.data[::50])

assert distances[:, 0].max() < 1e-3 and distances[:, 1:].mean(axis=1).shape == (3,)
assert (names[rows] == iris.target_names.reshape(-1, 1)).all()
codes = LabelEncoder().fit_transform(names)
flags = OneHotEncoder().fit_transform(codes.reshape(-1, 1)).toarray()
assert flags.sum(axis=0).tolist() == [50, 50, 50] and (flags.argmax(axis=1) == codes).all()
