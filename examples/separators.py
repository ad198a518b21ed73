"""A perceptron stops at any line that separates two classes. An SVM finds the widest."""

from shared import Chance, regions

from tinyml.linear_model import Perceptron
from tinyml.svm import SVC

chance = Chance(1)
y = [i % 2 for i in range(30)]
X = [[chance.uniform(0, 2) + 2.2 * c, chance.uniform(0, 2) + 1.2 * c] for c in y]

for name, model in (
    ("perceptron", Perceptron(tol=None)),
    ("widest", SVC(C=float("inf"), kernel="linear")),
):
    a, b = model.fit(X, y).coef_[0]
    gap = min(abs(score) for score in model.decision_function(X)) / (a * a + b * b) ** 0.5
    print("%s: accuracy %.2f, nearest point %.2f from the line" % (name, model.score(X, y), gap))
    regions(name, model, X, y, "The %s separator" % name)
