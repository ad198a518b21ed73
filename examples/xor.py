"""No single unit computes XOR. One hidden layer does, trained as in the textbook."""

from shared import regions

from tinyml.linear_model import Perceptron
from tinyml.neural_network import MLPClassifier

X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
network = MLPClassifier(
    (4,), "logistic", loss="squared_error", solver="sgd", learning_rate_init=2.0, alpha=0
)
for _ in range(400):
    for row, label in zip(X, y):
        network.learn_one(row, label)
print("A perceptron: accuracy %.2f" % Perceptron().fit(X, y).score(X, y))
print("The network: accuracy %.2f" % network.score(X, y))
regions("xor", network, X, y, "XOR, by a 2-4-1 network")
