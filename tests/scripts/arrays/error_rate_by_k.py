import numpy as np
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

X, y = load_iris(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X[:, :2], y, random_state=0)
for k in (1, 15):
    model = KNeighborsClassifier(k).fit(X_train, y_train)
    predicted = model.predict(X_test)
    assert np.isclose(np.mean(predicted != y_test), 1 - model.score(X_test, y_test))
    assert np.where(predicted == y_test)[0].size == np.count_nonzero(predicted == y_test) > 19

xx, yy = np.meshgrid(np.linspace(X[:, 0].min(), X[:, 0].max(), 6), np.linspace(2, 4, 5))
regions = model.predict(np.c_[xx.ravel(), yy.ravel()]).reshape(xx.shape)
assert regions.dtype.kind == "i" and np.unique(regions).tolist() == [0, 1, 2]
assert np.bincount(np.concatenate([y_train, y_test])).tolist() == [50, 50, 50]
