"""What `record.py` records. Each release's folder keeps its own copy of all that it used.

A case is a Python expression over the public names, with the name of the data that it learns.
"""

from math import pi, sin

# Data


def noise(i, j):
    return sin(12.9898 * i + 78.233 * j + 0.7 * i * j + 1)


def points(classes, start):
    """A row for each class number. The classes overlap, so that trees get mixed leaves."""
    centres = [(2, 0, 0), (0, 2, 0), (0, 0, 2), (-2, -2, 1)]
    return [
        [round(centre + 1.4 * noise(i, j), 2) for j, centre in enumerate(centres[c])]
        for i, c in enumerate(classes, start)
    ]


def samples(classes, start):
    """Eight samples of two channels for each class number."""
    stretched = [c for c in classes for _ in range(8)]
    return [row[:2] for row in points(stretched, start)], stretched


def rest(length, start):
    return [[round(3 * noise(i, j)) for j in range(2)] for i in range(start, start + length)]


def gesture(c, i):
    """One recording of a class: two channels of whole numbers, with a little rest at each end."""
    length = 18 + i % 3 * 2
    turns, lean = [(1, 1), (1, -1), (2, 0.5), (1.5, -0.5)][c]
    swing = [(400 + 40 * noise(i, 5)) * sin(2 * pi * turns * t / length) for t in range(length)]
    moving = [[round(v), round(lean * v + 20 * noise(i, t))] for t, v in enumerate(swing)]
    return rest(2, i) + moving + rest(2, i + 7)


def stream(recordings, gap):
    """The recordings in turn, with rest around each."""
    found = rest(gap, 0)
    for i, recording in enumerate(recordings, 1):
        found += recording + rest(gap, i * gap)
    return found


def tone(c, i):
    """A short sound of one channel, whose pitch is its class."""
    pitch = (0.4, 1.3)[c] + 0.02 * i
    return [[round(900 * sin(pi * t / 400) * sin(pitch * t) + 9 * noise(t, i))] for t in range(400)]


def datasets():
    """X and y to learn, rows to ask about, and a further run with a new class and a forget."""
    classes = [0, 1, 2] * 5
    further = [0, 3, 1, 3, 2, 3, 0, 3, 2, 3, 0, 2]  # class 1 is forgotten halfway
    X, further_X = points(classes, 0), points(further, 50)
    rows = [X[1], *points([0, 2], 100), [-4.0, -5.0, 3.0]]  # one seen, two near and one far

    def labelled(names):
        return {
            "X": X,
            "y": [names[c] for c in classes],
            "rows": rows,
            "further_X": further_X,
            "further_y": [names[c] for c in further],
            "forget": names[1],
        }

    def measured(target):
        return {
            "X": X,
            "y": [target(*row) for row in X],
            "rows": rows,
            "further_X": further_X,
            "further_y": [target(*row) for row in further_X],
        }

    def whole(table, scale=1):
        return [[round(scale * value) for value in row] for row in table]

    words = ["rest", "wave", "été", "jump"]
    recording, moves = samples([0, 1, 2, 0, 1, 2], 0)
    further_recording, further_moves = samples([3, 1, 0, 3], 200)
    gestures = [gesture(c, i) for i, c in enumerate([0, 1, 2] * 3)]
    asked = [gesture(2, 20), gesture(0, 21)]
    modes = points([0, 3] * 35, 0)
    colours = ["red", "green", "été", None, "red"] * 3
    cells = [[colour, None if a > 3 else a, b] for colour, (a, b, _) in zip(colours, X)]
    asked_cells = [cells[1], ["blue", 0.5, 1.0], [None, None, -2.0]]

    def named(table, names=("colour", "length", "width")):
        return [dict(zip(names, row)) for row in table]

    def counts(table):
        return [[abs(value) for value in row] for row in whole(table)]

    def asking(names, *table):
        """For a model that the command trained: only rows to ask about, by column name."""
        return {"X": None, "y": None, "rows": named(table, names.split())}

    y = labelled(words)["y"]
    return {
        "counts": labelled(words)
        | {"X": counts(X), "rows": counts(rows), "further_X": counts(further_X)},
        "bytes": labelled(words)
        | {"X": whole(X, 25), "rows": whole(rows, 25), "further_X": whole(further_X, 25)},
        "modes": {
            "X": modes[:50],
            "y": [None] * 50,
            "rows": rows,
            "further_X": modes[50:],
            "further_y": [None] * 20,
        },
        "cells": {"X": cells, "y": y, "rows": asked_cells},
        "named cells": {"X": named(cells), "y": y, "rows": named(asked_cells)},
        "gaps": {"X": [row[1:] for row in cells], "y": y, "rows": [[None, 1.0], [2.0, None]]},
        "words": {"X": [[c] for c in colours], "y": y, "rows": [["red"], [None], ["été"]]},
        "labels": {"X": y, "y": None, "rows": words[:2]},
        "texts": {
            "X": ["Win a free prize", "The meeting is at noon", "A free meeting, a free café"],
            "y": None,
            "rows": ["A PRIZE for you", "free café at noon"],
        },
        "gestures": {
            "X": gestures,
            "y": words[:3] * 3,
            "rows": asked,
            "stream": stream(asked, 30),
            "further_X": [gesture(c, i) for i, c in enumerate([3, 1, 0, 3], 30)],
            "further_y": [words[c] for c in [3, 1, 0, 3]],
            "forget": words[1],
        },
        "movement": {
            "X": [sample for recording in gestures[:3] for sample in recording],
            "y": [word for word, recording in zip(words, gestures[:3]) for _ in recording],
            "rows": asked[0],
        },
        "sounds": {
            "X": [tone(0, 0), tone(1, 1)],
            "y": ["low", "high"],
            "rows": [tone(1, 2)],
            "stream": [[0]] * 150 + tone(0, 3) + [[0]] * 450,
        },
        "table.csv": asking(
            "length width colour weight kind", [2.1, None, "Red", 0.3, "a"], [0, "1.5", "", -1, "b"]
        ),
        "untidy.csv": asking("length share level", ["2,5 mm", "12%", -200], [0.5, None, 1]),
        "strings": labelled(words),
        "integers": labelled([-7, 0, 2**40, 5]),
        "binary": labelled([1, 4, 4, 2]) | {"forget": 1, "further_y": [4, 2, 1] * 2 + [2, 4] * 3},
        "whole": labelled(words)
        | {"X": whole(X), "rows": whole(rows), "further_X": whole(further_X)},
        "target": measured(lambda a, b, c: round(0.5 * a - 0.3 * b * c, 2)),
        "targets": measured(lambda a, b, c: [round(a - b, 2), round(0.5 * c, 2)]),
        "unlabelled": {"X": X, "y": None, "rows": rows, "further_X": further_X, "further_y": None},
        "recording": {
            "X": recording,
            "y": [words[c] for c in moves],
            "rows": samples([2], 100)[0],
            "further_X": further_recording,
            "further_y": [words[c] for c in further_moves],
            "forget": words[1],
        },
    }


def tables():
    """The command line's files. The first has a text column and a missing cell."""
    classes = [0, 1, 2] * 8
    table = ["length,width,colour,weight,kind"]
    for i, (a, b, c) in enumerate(points(classes, 0)):
        colour = ("red", "green")[i % 2]
        table.append(f"{a},{'' if i == 4 else b},{colour},{c},{'abc'[classes[i]]}")
    recording = ["x,y,take,move"]
    for i, ((x, y), c) in enumerate(zip(*samples([0, 1] * 3, 0))):
        recording.append(f"{x},{y},take{i // 8},{'ab'[c]}")
    untidy = ["length;share;level;kind"]
    for i, (a, b, c) in enumerate(points(classes[:12], 0)):
        line = f"{a} mm;{round(40 + 10 * b)}%;{-200 if i == 3 else c};{'abc'[classes[i]]}"
        untidy.append(line.replace(".", ","))
    files = {"table.csv": table, "recording.csv": recording, "untidy.csv": untidy}

    def lines(samples):
        return [f"{x},{y}" for x, y in samples]

    for c, name in enumerate(("up", "down")):
        takes = [line for i in range(3) for line in [*lines(gesture(c, i)), ""]]
        files[f"gestures/{name}_1.csv"] = ["x,y", *takes[:-1]]
    files["takes.csv"] = ["x,y,person,move"]
    for i, c in enumerate([0, 0, 1, 1] * 2):
        files["takes.csv"] += [f"{x},{y},p{i // 4},{'ab'[c]}" for x, y in gesture(c, i)] + [""]
    files["stream.csv"] = ["x,y", *lines(stream([gesture(1, 20), gesture(0, 21)], 30))]
    files["hum.csv"] = ["x,y", *lines(rest(160, 0))]
    return {name: "\n".join(content) + "\n" for name, content in files.items()}


# The first promise: programs

NETWORK = "learning_rate_init=0.05, max_iter=8"
BOOSTING = "n_estimators=2, max_depth=2"
INTEGER_NETWORK = "arithmetic='integer', learning_rate_init=0.01, max_iter=8"
COLUMNS = (
    "make_column_transformer((OneHotEncoder(handle_unknown='ignore'), [%r]), "
    "(make_pipeline(SimpleImputer(), MinMaxScaler(clip=True)), [%r]), remainder='passthrough')"
)

# One of each class, to be fitted. Its methods, attributes and answers are recorded.
# The SVMs get a tight `tol`, so that rounding cannot move the point at which they stop.
ESTIMATORS = {
    "SVC": ("SVC(probability=True, tol=1e-5)", "strings"),
    "SVC-linear": ("SVC(kernel='linear', tol=1e-5)", "binary"),
    "SVC-pairs": ("SVC(kernel='linear', decision_function_shape='ovo', tol=1e-5)", "integers"),
    "SVR": ("SVR(kernel='linear', tol=1e-5)", "target"),
    "OneClassSVM": ("OneClassSVM(kernel='linear', tol=1e-5)", "unlabelled"),
    "LinearSVC": ("LinearSVC()", "strings"),
    "KernelPegasos": ("KernelPegasos(0.1, budget=5)", "strings"),
    "LogisticRegression": ("LogisticRegression()", "strings"),
    "Perceptron": ("Perceptron()", "strings"),
    "Pegasos": ("Pegasos(0.1)", "binary"),
    "KernelRidge": ("KernelRidge(kernel='rbf')", "target"),
    "MLPClassifier": (f"MLPClassifier((3,), early_stopping=True, {NETWORK})", "binary"),
    "MLPRegressor": (f"MLPRegressor((3,), {NETWORK})", "target"),
    "KNeighborsClassifier": ("KNeighborsClassifier(3, reject_distance='auto')", "strings"),
    "KNeighborsRegressor": ("KNeighborsRegressor(2, algorithm='lsh', n_tables=3)", "target"),
    "LookupTable": ("LookupTable()", "strings"),
    "DecisionTreeClassifier": ("DecisionTreeClassifier()", "strings"),
    "RandomForestClassifier": ("RandomForestClassifier(3)", "strings"),
    "StandardScaler": ("StandardScaler()", "unlabelled"),
    "MinMaxScaler": ("MinMaxScaler()", "unlabelled"),
    "PolynomialFeatures": ("PolynomialFeatures()", "unlabelled"),
    "Quantizer": ("Quantizer()", "unlabelled"),
    "WindowFeatures": ("WindowFeatures(2, 4, 2)", "recording"),
    "Pipeline": ("make_pipeline(StandardScaler(), LogisticRegression())", "strings"),
    "GridSearchCV": ("GridSearchCV(SVC(), {'C': [0.01, 1.0]}, cv=2)", "strings"),
    "RandomizedSearchCV": (
        "RandomizedSearchCV(Ridge(), {'alpha': [0.1, 1, 9]}, n_iter=2, cv=2, random_state=1)",
        "target",
    ),
    "SVC-integer": ("make_pipeline(Quantizer(), SVC(arithmetic='integer'))", "binary"),
    "RidgeClassifier": ("RidgeClassifier()", "strings"),
    "LinearRegression": ("LinearRegression()", "target"),
    "Ridge": ("Ridge()", "targets"),
    "Lasso": ("Lasso(0.1)", "target"),
    "RecursiveLeastSquares": ("RecursiveLeastSquares()", "target"),
    "AnomalyDetector": ("AnomalyDetector()", "modes"),
    "GaussianNB": ("GaussianNB()", "strings"),
    "MultinomialNB": ("MultinomialNB()", "counts"),
    "KMeans": ("KMeans(3, random_state=0)", "unlabelled"),
    "PCA": ("PCA()", "unlabelled"),
    "NearestNeighbors": ("NearestNeighbors(n_neighbors=2, radius=2.0)", "unlabelled"),
    "DecisionTreeRegressor": ("DecisionTreeRegressor(max_depth=2)", "target"),
    "RandomForestRegressor": ("RandomForestRegressor(3, max_depth=2)", "target"),
    "GradientBoostingClassifier": (f"GradientBoostingClassifier({BOOSTING})", "strings"),
    "GradientBoostingRegressor": (f"GradientBoostingRegressor({BOOSTING})", "target"),
    "IsolationForest": ("IsolationForest(n_estimators=3)", "unlabelled"),
    "RobustScaler": ("RobustScaler()", "unlabelled"),
    "OneHotEncoder": ("OneHotEncoder()", "words"),
    "OrdinalEncoder": ("OrdinalEncoder()", "words"),
    "SimpleImputer": ("SimpleImputer()", "gaps"),
    "ColumnTransformer": (COLUMNS % ("colour", "length"), "named cells"),
    "CountVectorizer": ("CountVectorizer()", "texts"),
    "TfidfVectorizer": ("TfidfVectorizer()", "texts"),
    "EventFeatures": ("EventFeatures(2)", "gestures"),
}

# The other objects that a program can hold, made whole by their expressions.
OBJECTS = {
    "Matrix": ("Matrix(2, 3)", "strings"),
    "KFold": ("KFold()", "strings"),
    "StratifiedKFold": ("StratifiedKFold()", "strings"),
    "GroupKFold": ("GroupKFold()", "strings"),
    "LeaveOneGroupOut": ("LeaveOneGroupOut()", "strings"),
    "StratifiedGroupKFold": ("StratifiedGroupKFold()", "strings"),
    "TimeSeriesSplit": ("TimeSeriesSplit()", "strings"),
    "LabelEncoder": ("LabelEncoder().fit(X)", "labels"),
    "BaseEstimator": ("BaseEstimator()", "strings"),
    "TransformerMixin": ("TransformerMixin()", "strings"),
    "ClassifierMixin": ("ClassifierMixin()", "strings"),
    "RegressorMixin": ("RegressorMixin()", "strings"),
    "loaded": ("load(BytesIO(saved(SVC().fit(X, y))))", "strings"),
    "from_dict": ("from_dict(to_dict(SVC().fit(X, y)))", "strings"),
    "quantized": ("quantize(Perceptron().fit(X, y), X)", "strings"),
    "loaded-quantized": ("load(BytesIO(saved(quantize(Perceptron().fit(X, y), X))))", "strings"),
    "to_sklearn": ("to_sklearn(LogisticRegression()).fit(X, y)", "strings"),
}

# `--model` checks its own choices, so argparse does not know them.
CLASSIFIER_NAMES = (
    "svc linear-svc logistic perceptron pegasos kernel-pegasos knn lookup tree forest "
    "ridge-classifier bayes"
).split()
REGRESSOR_NAMES = (
    "svr kernel-ridge knn-regressor linear ridge recursive-least-squares tree-regressor"
).split()
GESTURES = "gestures --events --label-pattern ^([a-z]+)_"
FEW_TREES = "--folds 0 --set n_estimators=3"
TRAINING = [
    "table.csv --target kind",
    "table.csv --target weight",
    "table.csv --ignore kind --model one-class --folds 0",
    "table.csv --target kind --model mlp --folds 0 --set hidden_layer_sizes=3 max_iter=5",
    "table.csv --target weight --model mlp-regressor --folds 0 --set max_iter=2",
    *[f"table.csv --target kind --model {name} --folds 0" for name in CLASSIFIER_NAMES],
    *[f"table.csv --target weight --model {name} --folds 0" for name in REGRESSOR_NAMES],
    f"table.csv --target kind --model boosting {FEW_TREES}",
    f"table.csv --target weight --model boosting-regressor {FEW_TREES}",
    f"table.csv --target weight --model forest-regressor {FEW_TREES}",
    "table.csv --target kind --model logistic --metric f1_macro",
    "hum.csv --window 4 --model anomaly",
    f"{GESTURES} --features shape",
]

# The second promise: stored models. Each that has a model is stored as an 8-bit copy too.

HEARD = "make_pipeline(%s, DecisionTreeClassifier())"  # only a whole model takes a stream

MODELS = {
    "standard": ("StandardScaler()", "unlabelled"),
    "clip": ("MinMaxScaler((-1, 1), clip=True)", "unlabelled"),
    "polynomial": ("PolynomialFeatures(2)", "unlabelled"),
    "rounding": ("Quantizer()", "unlabelled"),
    "window": ("WindowFeatures(2, 4, 2)", "recording"),
    "transforms": (
        "make_pipeline(MinMaxScaler(), "
        "PolynomialFeatures(3, interaction_only=True, include_bias=False), StandardScaler())",
        "unlabelled",
    ),
    "window-pipeline": (
        "make_pipeline(WindowFeatures(2, 4, 2), StandardScaler(), LogisticRegression())",
        "recording",
    ),
    "clip-pipeline": (
        "make_pipeline(MinMaxScaler(clip=True), PolynomialFeatures(), LinearSVC())",
        "binary",
    ),
    "linear-binary": ("LogisticRegression()", "binary"),
    "linear-softmax": ("LogisticRegression()", "integers"),
    "linear-scores": ("Perceptron()", "strings"),
    "linear-pairs": ("SVC(kernel='linear')", "strings"),
    "linear-regression": ("SVR(kernel='linear')", "target"),
    "kernel-linear": ("KernelPegasos(0.1, kernel='linear', budget=4)", "strings"),
    "kernel-poly": ("SVC(kernel='poly', degree=2, coef0=1.0)", "binary"),
    "kernel-sigmoid": ("SVC(kernel='sigmoid', gamma=0.1, coef0=-0.2)", "binary"),
    "kernel-ovo": ("SVC(probability=True)", "strings"),
    "kernel-ovr": ("SVC(multi_class='ovr', probability=True)", "integers"),
    "kernel-bytes": ("make_pipeline(Quantizer(), SVC())", "strings"),
    "kernel-regression": ("SVR()", "target"),
    "kernel-targets": ("KernelRidge(0.1, kernel='rbf')", "targets"),
    "kernel-one-class": ("OneClassSVM(nu=0.3)", "unlabelled"),
    "network-identity": (f"MLPClassifier((3,), 'identity', {NETWORK})", "binary"),
    "network-logistic": (
        f"MLPClassifier((3,), 'logistic', loss='squared_error', {NETWORK})",
        "strings",
    ),
    "network-tanh": (f"MLPClassifier((3, 2), 'tanh', {NETWORK})", "integers"),
    "network-relu": (f"MLPRegressor((4,), 'relu', {NETWORK})", "targets"),
    "network-shallow": (f"MLPRegressor((), {NETWORK})", "target"),
    "neighbors-euclidean": ("KNeighborsClassifier(3)", "integers"),
    "neighbors-manhattan": (
        "KNeighborsClassifier(3, metric='manhattan', weights='distance')",
        "strings",
    ),
    "neighbors-chebyshev": ("KNeighborsClassifier(3, metric='chebyshev')", "binary"),
    "neighbors-hamming": ("KNeighborsClassifier(3, metric='hamming')", "whole"),
    "neighbors-minkowski": ("KNeighborsClassifier(3, p=3, weights='distance')", "strings"),
    "neighbors-cosine": ("KNeighborsClassifier(3, metric='cosine', weights='distance')", "strings"),
    "neighbors-kd-tree": ("KNeighborsClassifier(3, algorithm='kd_tree', leaf_size=2)", "strings"),
    "neighbors-projections": (
        "KNeighborsRegressor(2, algorithm='lsh', hashing='projections', n_tables=2, "
        "n_hashes=2, bin_width=3.0, random_state=5)",
        "target",
    ),
    "neighbors-coordinates": (
        "KNeighborsClassifier(2, metric='hamming', algorithm='lsh', hashing='coordinates', "
        "n_tables=2, n_hashes=1, random_state=5)",
        "whole",
    ),
    "neighbors-bytes": ("make_pipeline(Quantizer(), KNeighborsClassifier(3))", "strings"),
    "neighbors-targets": ("KNeighborsRegressor(3, weights='distance')", "targets"),
    "neighbors-reject": ("KNeighborsClassifier(3, reject_distance=1.5)", "strings"),
    "neighbors-unknown": (
        "KNeighborsClassifier(1, reject_distance=0.5, unknown_label='?')",
        "strings",
    ),
    "lookup": ("LookupTable(unknown_label=-1)", "integers"),
    "tree-pure": ("DecisionTreeClassifier()", "integers"),
    "tree-mixed": ("DecisionTreeClassifier(max_depth=1)", "strings"),
    "forest": ("RandomForestClassifier(3, max_depth=2, min_samples_leaf=3)", "strings"),
    "robust": ("RobustScaler()", "unlabelled"),
    "centres": ("KMeans(3)", "unlabelled"),
    "counts": ("MultinomialNB()", "counts"),
    "integer-kernel": ("make_pipeline(Quantizer(), SVC(arithmetic='integer'))", "strings"),
    "integer-linear": (
        "make_pipeline(Quantizer(), SVC(0.001, kernel='linear', arithmetic='integer'))",
        "binary",
    ),
    "integer-network": (
        f"make_pipeline(Quantizer(), MLPClassifier((4,), {INTEGER_NETWORK}))",
        "strings",
    ),
    # The kinds of version 2
    "projection": ("PCA(2, whiten=True)", "unlabelled"),
    "projection-pipeline": ("make_pipeline(PCA(2), RidgeClassifier())", "strings"),
    "modes": ("AnomalyDetector()", "modes"),
    "gaussians": ("GaussianNB()", "strings"),
    "gaussians-binary": ("GaussianNB()", "binary"),
    "sums-tree": ("DecisionTreeRegressor(max_depth=2)", "targets"),
    "sums-forest": ("RandomForestRegressor(2, max_depth=2)", "target"),
    "sums-boosting": (f"GradientBoostingRegressor({BOOSTING})", "target"),
    "sums-binary": (f"GradientBoostingClassifier({BOOSTING})", "binary"),
    "sums-classes": (f"GradientBoostingClassifier({BOOSTING})", "strings"),
    "sums-isolation": ("IsolationForest(n_estimators=2, max_samples=8)", "unlabelled"),
    "encoding-one-hot": ("OneHotEncoder(drop='first')", "words"),
    "encoding-ordinal": (
        "make_pipeline(SimpleImputer(strategy='most_frequent'), OrdinalEncoder())",
        "words",
    ),
    "encoding-gaps": ("SimpleImputer(strategy='median', add_indicator=True)", "gaps"),
    "encoding-places": (f"make_pipeline({COLUMNS % (0, 1)}, GaussianNB())", "cells"),
    "encoding-names": (
        f"make_pipeline({COLUMNS % ('colour', 'length')}, LogisticRegression())",
        "named cells",
    ),
    "window-stats": ("WindowFeatures(2, 16, 4, magnitude='add')", "movement"),
    "window-spectrum": ("WindowFeatures(2, 16, 4, features='spectrum')", "movement"),
    "window-shape": ("WindowFeatures(2, 16, 4, features='shape', magnitude='only')", "movement"),
    "window-kernels": (
        HEARD % "WindowFeatures(2, 20, 2, features='kernels', n_kernels=14)",
        "movement",
    ),
    "window-features": (
        "make_pipeline(WindowFeatures(2, 16, 4, features='shape,spectrum', n_points=2, n_bands=2), "
        "StandardScaler(), LogisticRegression())",
        "movement",
    ),
    "events": (
        HEARD
        % "EventFeatures(2, features='stats,spectrum,shape,kernels', magnitude='add', n_bands=2, "
        "n_points=3, n_kernels=14)",
        "gestures",
    ),
    "events-pipeline": (
        "make_pipeline(EventFeatures(2, features='shape', n_points=4), StandardScaler(), "
        "RidgeClassifier())",
        "gestures",
    ),
    "events-clip": (
        HEARD % "EventFeatures(1, features='spectrum', rate=8000, n_bands=5, n_frames=2)",
        "sounds",
    ),
    "events-loudness": (
        HEARD % "EventFeatures(1, features='spectrum', rate=8000, n_frames=1)",
        "sounds",
    ),
}
# This one holds the names of its columns.
FRAME_MODELS = {"names": ("LogisticRegression().fit(Frame(X), y)", "strings")}

# What follows `tinyml train`, and the data to ask about. These files hold their columns' recipe.
KIND = "table.csv --target kind --folds 0"
COMMAND_LINE_MODELS = {
    "columns": (f"{KIND} --model logistic --scale minmax --set C=2 --seed 3", "table.csv"),
    "columns-8": (f"{KIND} --model boosting --set n_estimators=2 max_depth=2 --int8", "table.csv"),
    "columns-integer": (f"{KIND} --set arithmetic=integer", "table.csv"),
    "columns-regression": ("table.csv --target weight --folds 0", "table.csv"),
    "columns-resumable": (f"{KIND} --model bayes --resumable", "table.csv"),
    "columns-untidy": (
        "untidy.csv --target kind --missing -200 --model logistic --folds 0",
        "untidy.csv",
    ),
    "columns-window": (
        "recording.csv --target move --series take --window 4 --features spectrum --rate 50 "
        "--folds 0",
        "recording",
    ),
    "columns-events": (f"{GESTURES} --set n_kernels=12 --folds 0", "gestures"),
    "columns-events-resumable": (
        "takes.csv --target move --group person --events --features shape --resumable --folds 0",
        "gestures",
    ),
    "columns-anomaly": ("hum.csv --window 4 --model anomaly --folds 0", "recording"),
}
# What follows `tinyml predict MODEL`, where that is not the file that the model learned.
PREDICTING = {
    "columns": "table.csv --probabilities",
    "columns-events": "stream.csv --stream",
    "columns-anomaly": "recording.csv",
}
COMMAND_LINE_LEARNERS = {
    "columns-resumable": "make_pipeline(StandardScaler(), GaussianNB())",
    "columns-events-resumable": (
        "make_pipeline(EventFeatures(1), StandardScaler(), KNeighborsClassifier())"
    ),
}
REQUIRED_ARGUMENTS = {"WindowFeatures": "1, 2, 1", "EventFeatures": "1", "ColumnTransformer": "[]"}

FIT = "%s.fit(X, y)"
TEACH = "teach(%s, X, y)"
BOTH = "teach(%s.fit(X, y), X[:4], y[:4])"
ROOM = "max_classes=4"

# The learner, how it has learned when it is saved, and from what.
RESUMABLE = {
    "perceptron": (f"Perceptron(eta0=0.5, {ROOM})", TEACH, "integers"),
    "perceptron-replay": (f"Perceptron(replay_size=6, {ROOM})", BOTH, "strings"),
    "pegasos": (f"Pegasos(0.1, {ROOM})", FIT, "binary"),
    "pegasos-replay": (f"Pegasos(0.1, replay_size=20, random_state=3, {ROOM})", TEACH, "strings"),
    "logistic": (f"LogisticRegression(class_weight={{1: 2.0, 4: 1}}, {ROOM})", BOTH, "binary"),
    "logistic-replay": (f"LogisticRegression(C=2.0, replay_size=6, {ROOM})", FIT, "strings"),
    "kernel-pegasos": (f"KernelPegasos(0.1, budget=30, {ROOM})", TEACH, "binary"),
    "kernel-pegasos-replay": (
        f"KernelPegasos(0.1, budget=5, replay_size=6, {ROOM})",
        BOTH,
        "strings",
    ),
    "network-adam": (f"MLPClassifier((3,), {NETWORK}, {ROOM})", TEACH, "strings"),
    "network-fitted": (f"MLPClassifier((3,), {NETWORK}, {ROOM})", FIT, "binary"),
    "network-adam-replay": (
        f"MLPClassifier((3, 2), 'tanh', replay_size=6, {NETWORK}, {ROOM})",
        BOTH,
        "integers",
    ),
    "network-nesterov-replay": (
        f"MLPClassifier((3,), 'logistic', solver='sgd', loss='squared_error', replay_size=20, "
        f"{NETWORK}, {ROOM})",
        TEACH,
        "strings",
    ),
    "network-momentum": (
        f"MLPClassifier((3,), solver='sgd', nesterovs_momentum=False, {NETWORK}, {ROOM})",
        BOTH,
        "binary",
    ),
    "network-regressor-adam": (f"MLPRegressor((3,), {NETWORK})", BOTH, "targets"),
    "network-regressor-sgd": ("MLPRegressor((3,), solver='sgd', momentum=0.0)", TEACH, "target"),
    "neighbors-fitted": ("KNeighborsClassifier(3, algorithm='kd_tree')", FIT, "integers"),
    "neighbors-full": ("KNeighborsClassifier(3, capacity=9)", TEACH, "strings"),
    "neighbors-random": (
        "KNeighborsClassifier(3, capacity=9, when_full='random', random_state=2)",
        BOTH,
        "integers",
    ),
    "neighbors-part-full": (
        "KNeighborsClassifier(3, capacity=40, when_full='error', reject_distance='auto', "
        "unknown_label='?')",
        TEACH,
        "strings",
    ),
    "neighbors-bytes": (
        "make_pipeline(Quantizer(), KNeighborsClassifier(3, capacity=18))",
        FIT,
        "strings",
    ),
    "neighbors-regressor-full": ("KNeighborsRegressor(2, capacity=6)", TEACH, "targets"),
    "neighbors-regressor-part-full": ("KNeighborsRegressor(2, capacity=20)", FIT, "target"),
    "adapting-scaler": (
        f"make_pipeline(StandardScaler(), LogisticRegression({ROOM}))",
        TEACH,
        "strings",
    ),
    "fixed-scaler": (
        f"make_pipeline(MinMaxScaler(), PolynomialFeatures(), Pegasos(0.1, {ROOM}))",
        BOTH,
        "strings",
    ),
    "window": (
        "make_pipeline(WindowFeatures(2, 4, 2), StandardScaler(), "
        "KNeighborsClassifier(3, capacity=12))",
        FIT,
        "recording",
    ),
    "standard": ("StandardScaler(with_mean=False)", TEACH, "unlabelled"),
    "min-max": ("MinMaxScaler((-1, 1), clip=True)", FIT, "unlabelled"),
    "quantizer": ("Quantizer(per_column=False)", TEACH, "unlabelled"),
    "recursive": ("RecursiveLeastSquares(0.95)", TEACH, "target"),
    "recursive-targets": ("RecursiveLeastSquares(fit_intercept=False)", BOTH, "targets"),
    "gaussians": (f"GaussianNB({ROOM})", BOTH, "strings"),
    "counts": (f"MultinomialNB(alpha=0.5, {ROOM})", TEACH, "counts"),
    "modes-fitted": ("AnomalyDetector(max_modes=3, block_size=32)", FIT, "modes"),
    "modes-taught": ("AnomalyDetector(0.05, max_modes=3, block_size=32)", TEACH, "modes"),
    "nearest": ("NearestNeighbors(n_neighbors=2, radius=2.0)", FIT, "unlabelled"),
    "integer-network": (
        f"make_pipeline(Quantizer(), MLPClassifier((4,), {INTEGER_NETWORK}, {ROOM}))",
        FIT,
        "strings",
    ),
    "integer-network-replay": (
        f"MLPClassifier((4,), replay_size=6, {INTEGER_NETWORK}, {ROOM})",
        TEACH,
        "bytes",
    ),
    "newer-parameters": (f"LogisticRegression(n_jobs=2, verbose=1, {ROOM})", TEACH, "strings"),
    "projection": (
        f"make_pipeline(RobustScaler(), PCA(2, whiten=True), GaussianNB({ROOM}))",
        FIT,
        "strings",
    ),
    "window-features": (
        "make_pipeline(WindowFeatures(2, 4, 2, features='shape', n_points=2, magnitude='add'), "
        f"StandardScaler(), LogisticRegression({ROOM}))",
        FIT,
        "recording",
    ),
    "events": (
        "make_pipeline(EventFeatures(2, features='stats,kernels', n_kernels=12), StandardScaler(), "
        "KNeighborsClassifier(1, metric='cosine', capacity=12))",
        FIT,
        "gestures",
    ),
}
