"""What `record.py` records. Each release's folder keeps its own copy of all that it used.

A case is a Python expression over the public names, with the name of the data that it learns.
"""

from math import sin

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

    def whole(table):
        return [[round(value) for value in row] for row in table]

    words = ["rest", "wave", "été", "jump"]
    recording, moves = samples([0, 1, 2, 0, 1, 2], 0)
    further_recording, further_moves = samples([3, 1, 0, 3], 200)
    return {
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
    return {"table.csv": "\n".join(table) + "\n", "recording.csv": "\n".join(recording) + "\n"}


# The first promise: programs

NETWORK = "learning_rate_init=0.05, max_iter=8"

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
}

# The other objects that a program can hold, made whole by their expressions.
OBJECTS = {
    "Matrix": ("Matrix(2, 3)", "strings"),
    "KFold": ("KFold()", "strings"),
    "StratifiedKFold": ("StratifiedKFold()", "strings"),
    "GroupKFold": ("GroupKFold()", "strings"),
    "LeaveOneGroupOut": ("LeaveOneGroupOut()", "strings"),
    "loaded": ("load(BytesIO(saved(SVC().fit(X, y))))", "strings"),
    "from_dict": ("from_dict(to_dict(SVC().fit(X, y)))", "strings"),
    "quantized": ("quantize(Perceptron().fit(X, y), X)", "strings"),
    "loaded-quantized": ("load(BytesIO(saved(quantize(Perceptron().fit(X, y), X))))", "strings"),
    "to_sklearn": ("to_sklearn(LogisticRegression()).fit(X, y)", "strings"),
}

# `--model` checks its own choices, so argparse does not know them.
CLASSIFIER_NAMES = (
    "svc linear-svc logistic perceptron pegasos kernel-pegasos knn lookup tree forest"
).split()
REGRESSOR_NAMES = "svr kernel-ridge knn-regressor".split()
TRAINING = [
    "table.csv --target kind",
    "table.csv --target weight",
    "table.csv --ignore kind --model one-class --folds 0",
    "table.csv --target kind --model mlp --folds 0 --set hidden_layer_sizes=3 max_iter=5",
    "table.csv --target weight --model mlp-regressor --folds 0 --set max_iter=2",
    *[f"table.csv --target kind --model {name} --folds 0" for name in CLASSIFIER_NAMES],
    *[f"table.csv --target weight --model {name} --folds 0" for name in REGRESSOR_NAMES],
]

# The second promise: stored models. Each that has a model is stored as an 8-bit copy too.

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
}

# What follows `tinyml train`. These files hold the recipe for their columns.
COMMAND_LINE_MODELS = {
    "columns": "table.csv --target kind --folds 0",
    "columns-8": "table.csv --target kind --folds 0 --model logistic --int8",
    "columns-regression": "table.csv --target weight --folds 0",
    "columns-window": "recording.csv --target move --series take --window 4 --folds 0",
    "columns-resumable": "table.csv --target kind --folds 0 --model logistic --resumable",
}
COMMAND_LINE_LEARNER = "make_pipeline(StandardScaler(), LogisticRegression())"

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
}
