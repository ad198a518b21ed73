"""One outlier squeezes a hard margin. A soft margin pays for it, and stays wide."""

from shared import Chance, regions

from tinyml.svm import SVC

chance = Chance(2)
y = [i % 2 for i in range(30)]
X = [[chance.uniform(0, 1.5) + 3.5 * c, chance.uniform(0, 4)] for c in y]
X, y = X + [[3.2, 2.0]], y + [0]

for name, C in (("hard", float("inf")), ("soft", 0.3)):
    model = SVC(C=C, kernel="linear").fit(X, y)
    print("%s margin: %.2f wide, accuracy %.2f" % (name, model.margin_, model.score(X, y)))
    regions(name + "-margin", model, X, y, "A %s margin, C = %g" % (name, C))
