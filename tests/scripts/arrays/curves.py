from sklearn.datasets import make_classification
from sklearn.model_selection import learning_curve, validation_curve
from sklearn.tree import DecisionTreeClassifier

X, y = make_classification(60, n_features=4, flip_y=0.3, random_state=0)
tree = DecisionTreeClassifier(random_state=0)
sizes, train, test = learning_curve(tree, X, y, train_sizes=[0.5, 1.0], cv=3)
assert (sizes / 20).tolist() == [1, 2] and test.shape == (2, 3)
assert (train.mean(axis=1) - test.mean(axis=1) > 0).all()

train, test = validation_curve(tree, X, y, param_name="max_depth", param_range=[1, 20], cv=3)
assert (1 - train.mean(1)).argmin() == 1 and (test.mean(1) + test.std(1)).shape == (2,)
