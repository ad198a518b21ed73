"""One neighbour follows the noise, and too many blur the shape. Cross-validation picks between."""

from shared import regions, wavy

from tinyml.model_selection import KFold
from tinyml.neighbors import KNeighborsClassifier

(X, y), test = wavy(250, 3), wavy(250, 4)


def held_out_hits(k):
    """Each fifth of the rows in turn is labelled by a model that has only the rest."""
    hits = 0
    for kept, held_out in KFold(5).split(X):
        model = KNeighborsClassifier(k).fit([X[i] for i in kept], [y[i] for i in kept])
        hits += sum(model.predict_one(X[i]) == y[i] for i in held_out)
    return hits


# GridSearchCV does this in one line, but its code takes about 40 KB of a board's heap.
chosen = max((1, 3, 7, 15), key=held_out_hits)
for name, k in (("too small", 1), ("chosen", chosen), ("too large", 200)):
    model = KNeighborsClassifier(k).fit(X, y)
    print("k = %d, %s: training %.2f, test %.2f" % (k, name, model.score(X, y), model.score(*test)))
    regions("k-" + name.split()[-1], model, X, y, "k = %d: %s" % (k, name))
