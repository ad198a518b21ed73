"""Windows and events, learned and used on any interpreter. It prints what each model answers."""

from math import pi, sin

from tinyml.core.buffers import packed
from tinyml.model_selection import cross_val_score
from tinyml.modelfile import from_dict, to_dict
from tinyml.neighbors import KNeighborsClassifier
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.quantization import quantize
from tinyml.sensors import EventFeatures, WindowFeatures

EVERY = {"features": "stats,spectrum,shape,kernels", "magnitude": "add", "n_kernels": 12}
REST = [0, 1000] * 40


def wave(turns, n, size=500):
    """Two channels, interleaved."""
    cells = []
    for k in range(n):
        height = int(size * sin(2 * pi * turns * k / n))
        cells += [height, 1000 + height // 2]
    return cells


def rows(cells):
    return [cells[at : at + 2] for at in range(0, len(cells), 2)]


def learner(first):
    return make_pipeline(first, StandardScaler(), KNeighborsClassifier(1))


X = [rows(wave(turns, n, size)) for n, size in ((30, 400), (36, 600)) for turns in (1, 3)]
y = ["slow", "fast"] * 2
model = learner(EventFeatures(2, **EVERY)).fit(X, y)
stream = REST + wave(3, 33) + REST + wave(1, 33) + REST
for each in (model, from_dict(to_dict(quantize(model, X)))):
    print(*each.push_block(packed("h", stream)))
print(*[label for label in map(model.push, rows(stream)) if label])
print(*cross_val_score(learner(EventFeatures(2, "shape")), X, y, cv=2))

samples, labels = rows(wave(3, 60) + wave(12, 60)), ["slow"] * 60 + ["fast"] * 60
model = learner(WindowFeatures(2, 20, 20, **EVERY)).fit(samples, labels)
print(*from_dict(to_dict(model)).push_block(packed("h", wave(4, 20) + wave(1, 20))))
