"""Russell and Norvig's restaurant problem: learning curves of a decision tree and a network."""

from shared import Chance, draw

from tinyml.matrix import Matrix
from tinyml.neural_network import MLPClassifier
from tinyml.tree import DecisionTreeClassifier, export_text

FLAGS = "alternate", "bar", "friday", "hungry", "raining", "reservation"
CHOICES = (
    ("patrons", ("none", "some", "full")),
    ("price", ("$", "$$", "$$$")),
    ("type", ("French", "Italian", "Thai", "burger")),
    ("wait", ("0-10", "10-30", "30-60", ">60")),
)
NAMES = list(FLAGS) + [name + "=" + value for name, values in CHOICES for value in values]
TRIALS = 4
# Made first and used again, so that a board's heap stays in one piece.
training_rows, test_rows = Matrix(100, len(NAMES), "b"), Matrix(200, len(NAMES), "b")
chance = Chance(5)


def will_wait(visit):
    if visit["patrons"] != "full":
        return visit["patrons"] == "some"
    if visit["wait"] == "30-60":
        return visit["friday"] if visit["alternate"] else visit["reservation"] or visit["bar"]
    if visit["wait"] == "10-30":
        return not (visit["hungry"] and visit["alternate"] and not visit["raining"])
    return visit["wait"] == "0-10"


def visits(n, X):
    """Fill X with n visits, and return it with their labels."""
    X.clear()
    y = []
    for _ in range(n):
        visit = {name: chance.pick((0, 1)) for name in FLAGS}
        row = [visit[name] for name in FLAGS]
        for name, values in CHOICES:
            visit[name] = chance.pick(values)
            row += [int(value == visit[name]) for value in values]
        X.append(row)
        y.append("wait" if will_wait(visit) else "leave")
    return X, y


tree = DecisionTreeClassifier(criterion="entropy")
network = MLPClassifier((4,), "tanh", learning_rate_init=0.1, tol=0.01, n_iter_no_change=4)
test, curves = visits(200, test_rows), {"tree": [], "network": []}
for n in (12, 25, 50, 100):
    totals = {"tree": 0, "network": 0}
    for _ in range(TRIALS):  # one set of rows at a time, so that a board has room
        X, y = visits(n, training_rows)
        for name, model in (("tree", tree), ("network", network)):
            totals[name] += model.fit(X, y).score(*test)
    for name, total in totals.items():
        curves[name].append((n, total / TRIALS))
    print(
        "%3d examples: tree %.2f, network %.2f"
        % (n, curves["tree"][-1][1], curves["network"][-1][1])
    )
print(export_text(tree.set_params(max_depth=2).fit(*test), feature_names=NAMES), end="")
draw(
    "restaurant", "curves", curves, x="training examples", y="test accuracy", title="Will we wait?"
)
