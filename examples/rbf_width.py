"""A narrow RBF kernel memorises, and a wide one can hardly bend. gamma is 1 / (2 width^2)."""

from shared import regions, wavy

from tinyml.svm import SVC

(X, y), test = wavy(120, 1), wavy(300, 2)
for name, width in (("too small", 0.08), ("right", 0.7), ("too large", 8.0)):
    model = SVC(C=2, gamma=1 / (2 * width * width)).fit(X, y)
    print("Width %s: training %.2f, test %.2f" % (name, model.score(X, y), model.score(*test)))
    regions("width-" + name.split()[-1], model, X, y, "RBF width %g: %s" % (width, name))
