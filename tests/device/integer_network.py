"""Work for the integer network that must come out the same, bit for bit, on every interpreter."""

from tinyml.core.buffers import packed, zeros
from tinyml.core.generator import Generator
from tinyml.ops import byte_layers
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


def loops(twin, width, n, extreme):
    """Each loop's results, on numbers drawn from all over their ranges or from their ends."""
    chance = Generator(width + n)

    def drawn(count, low, high):
        if extreme:
            return packed("i", [high if chance.below(2) else low for _ in range(count)])
        return packed("i", [low + chance.below(high - low + 1) for _ in range(count)])

    weights, inputs = drawn(width * n, 0, byte_layers.MAX_WEIGHT), drawn(width, -128, 128)
    sums, levels, below = zeros("i", n), zeros("i", n), zeros("i", width)
    twin.forward(weights, 0, inputs, width, sums, n)
    twin.rectify(sums, n, levels)
    found = [list(sums), list(levels)]
    powers = packed("H", [32768 >> i // 8 for i in range(128)])
    found += [twin.output_errors(sums, n, chance.below(max(n, 2)), powers), list(sums)]
    twin.backward(weights, drawn(n, -1023, 1023), width, n, drawn(width, 0, 127), below)
    for rate in (3, (1 << 19) - 1):
        twin.descend(weights, rate, inputs, width, drawn(n, -1023, 1023), n)
        found.append(list(weights))
    return found + [list(below)]


def report():
    for width in (1, 2, 7, 8, 9, 19):
        for n in (1, 3):
            for extreme in (False, True):
                assert loops(ops, width, n, extreme) == loops(byte_layers, width, n, extreme)
    print([life((), 0.001), life((9,), 0.001), life((5, 8), 0.1)])
