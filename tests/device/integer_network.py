"""Work for the integer network that must come out the same, bit for bit, on every interpreter."""

from tinyml.core.generator import Generator
from tinyml.ops.twins import fastest
from tinyml.neural_network import MLPClassifier

ops = fastest("byte_layers")


def examples(n, d, k, seed=0):
    """Rows of bytes. Those of class c are high in the columns c, c + k, ..."""
    chance = Generator(seed)
    y = [i % k for i in range(n)]
    return [[chance.below(128) - (0 if j % k == c else 128) for j in range(d)] for c in y], y


def digest(buffers):
    total = 0
    for buffer in buffers:
        for value in buffer:
            total = (total * 31 + value) % 1000003
    return total


def life(hidden, rate):
    """A digest of all that it holds, after each kind of learning."""
    X, y = examples(24, 11, 3)
    model = MLPClassifier(hidden, learning_rate_init=rate, max_iter=3, replay_size=7)
    model.set_params(arithmetic="integer", random_state=5, max_classes=4).fit(X, y)
    found = []
    for row, label in zip(X, [0, 1, 2, 3, 3, None, 0, None, 1, None, 1, 2]):
        if label is None:
            model.forget(model.classes_[-1])
        else:
            model.learn_one(row, label)
        found.append(digest([buffer for _, buffer in model._state.buffers()]))
    return found


def report():
    print([life((), 0.001), life((9,), 0.001), life((5, 8), 0.1)])
