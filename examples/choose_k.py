"""One neighbour follows the noise, and too many blur the shape. Cross-validation picks between."""

from shared import regions, wavy

from tinyml.model_selection import GridSearchCV
from tinyml.neighbors import KNeighborsClassifier

(X, y), test = wavy(250, 3), wavy(250, 4)
search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": range(1, int(len(X) ** 0.5) + 1, 2)})
chosen = search.fit(X, y).best_params_["n_neighbors"]
del search  # a board needs its room
for name, k in (("too small", 1), ("chosen", chosen), ("too large", 200)):
    model = KNeighborsClassifier(k).fit(X, y)
    print("k = %d, %s: training %.2f, test %.2f" % (k, name, model.score(X, y), model.score(*test)))
    regions("k-" + name.split()[-1], model, X, y, "k = %d: %s" % (k, name))
