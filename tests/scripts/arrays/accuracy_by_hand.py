from sklearn.datasets import load_iris
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

iris = load_iris()
X_train, X_test, y_train, y_test = train_test_split(iris.data[:, :2], iris.target, random_state=1)
model = KNeighborsClassifier(3).fit(X_train, y_train)
predicted = model.predict(X_test)
wrong = predicted != y_test

assert X_train.shape == (112, 2) and predicted.shape == (38,)
assert abs((predicted == y_test).mean() - accuracy_score(y_test, predicted)) < 1e-6
assert 0 < wrong.sum() == len(X_test[wrong]) == 38 - sum(y_test == predicted)
assert iris.target_names[model.predict(X_test[:1])][0] == iris.target_names[predicted[0]]
