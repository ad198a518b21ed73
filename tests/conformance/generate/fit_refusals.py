"""What a fit must refuse, and the ends of each parameter's range, which it must not."""

from tests.conformance.generate import ANY, NAN, error
from tests.conformance.generate.fitting import Fits, column, sent

ROWS, LABELS = column(0, 1, 2, 3, 4), [0, 0, 0, 1, 1]
UNLABELLED = ("OneClassSVM", "AnomalyDetector", "IsolationForest", "KMeans", "NearestNeighbors")
TRANSFORMS = ("MinMaxScaler", "PolynomialFeatures", "PCA", "RobustScaler")
NEIGHBOURS, TREE = "KNeighborsClassifier", "DecisionTreeClassifier"
# What keeps a fit short, or makes a parameter matter.
BESIDES = {
    NEIGHBOURS: {"algorithm": "lsh", "n_hashes": 1, "bin_width": 64, "n_tables": 1},
    "KNeighborsRegressor": {"algorithm": "kd_tree"},
    "RandomForestClassifier": {"n_estimators": 1},
    "RandomForestRegressor": {"n_estimators": 1},
    "GradientBoostingRegressor": {"n_estimators": 1},
    "IsolationForest": {"n_estimators": 1},
    "KMeans": {"n_clusters": 2},
    "MLPRegressor": {"hidden_layer_sizes": [1], "max_iter": 1},
}
# An estimator, a parameter, values that are refused, and values that are taken.
RANGES = (
    ("SVC", "degree", [-1, 65], [0, 64]),
    ("SVC", "multi_class", ["all"], []),
    ("SVC", "class_weight", [{0: 0}, "even"], []),
    ("SVC", "gamma", ["wide"], [0]),
    ("SVR", "C", [0], []),
    ("LinearSVC", "C", [0], []),
    ("LinearSVC", "loss", ["cubic"], []),
    ("LinearSVC", "multi_class", ["all"], []),
    ("LinearSVC", "intercept_scaling", [0], []),
    ("Perceptron", "eta0", [0], []),
    ("Perceptron", "max_iter", [0], []),
    ("Pegasos", "alpha", [0], []),
    ("KernelPegasos", "alpha", [0], []),
    (NEIGHBOURS, "n_neighbors", [0], [5]),
    (NEIGHBOURS, "weights", ["heavy"], []),
    (NEIGHBOURS, "metric", ["taxi"], []),
    (NEIGHBOURS, "algorithm", ["guess"], []),
    (NEIGHBOURS, "hashing", ["guess"], []),
    (NEIGHBOURS, "reject_distance", [-0.5], []),
    (NEIGHBOURS, "n_tables", [0, 65], [64]),
    (NEIGHBOURS, "n_hashes", [0, 33], [32]),
    (NEIGHBOURS, "bin_width", [0], []),
    (NEIGHBOURS, "random_state", [-1, 2**30], []),
    ("KNeighborsRegressor", "p", [0.5], [1]),
    ("KNeighborsRegressor", "leaf_size", [0], []),
    ("KNeighborsRegressor", "metric", ["hamming", "cosine"], []),
    (TREE, "criterion", ["best"], []),
    (TREE, "min_samples_split", [1], [2]),
    (TREE, "min_samples_leaf", [0], []),
    (TREE, "max_leaf_nodes", [1], [2]),
    ("RandomForestClassifier", "n_estimators", [0], []),
    ("RandomForestClassifier", "max_features", [0, "half"], [2]),
    ("MLPRegressor", "activation", ["step"], []),
    ("MLPRegressor", "solver", ["newton"], []),
    ("MLPRegressor", "alpha", [-0.5], []),
    ("MLPRegressor", "batch_size", [0], []),
    ("MLPRegressor", "learning_rate_init", [0], []),
    ("MLPRegressor", "hidden_layer_sizes", [[0]], []),
    ("MinMaxScaler", "feature_range", [[1, 0]], []),
    ("PolynomialFeatures", "degree", [0, 65], [1, 64]),
)
LATER_RANGES = (
    ("Ridge", "alpha", [-0.5], [0]),
    ("Lasso", "alpha", [-0.5], [0]),
    ("RecursiveLeastSquares", "alpha", [0], []),
    ("RecursiveLeastSquares", "forgetting", [0.375, 1.125], [0.5]),
    ("AnomalyDetector", "false_alarm_rate", [0, 0.625], []),
    ("AnomalyDetector", "max_modes", [0, 256], []),
    ("GaussianNB", "var_smoothing", [-0.5], [0]),
    ("GaussianNB", "priors", [[1], [-0.5, 1.5]], []),
    ("MultinomialNB", "alpha", [-0.5], [0]),
    ("MultinomialNB", "class_prior", [[0.5, 0.25, 0.25]], []),
    ("KMeans", "n_clusters", [0, 6], [1, 5]),
    ("KMeans", "init", [[[0]], [[0, 0], [1, 1]], "spread"], []),
    ("PCA", "n_components", [0], []),
    ("RobustScaler", "quantile_range", [[75, 25], [-1, 50], [50, 101]], []),
    ("RandomForestRegressor", "max_samples", [0], [1]),
    ("GradientBoostingRegressor", "learning_rate", [-0.5], [0]),
    ("IsolationForest", "max_samples", [1], []),
    ("IsolationForest", "contamination", [0, 0.625], [0.5]),
)


def add_refusals(fits):
    two = column(0, 1)
    for name, catches, learner, X, y in (
        ("one-class", "a fit on one class", "SVC", two, [7, 7]),
        ("one-class-tree", "a fit on one class", "DecisionTreeClassifier", two, ["a", "a"]),
        ("nan", "NaN accepted", "SVC", column(0.5, NAN, 2), [0, 1, 0]),
        ("huge", "a value past single precision", "DecisionTreeClassifier", [[0], [1e39]], [0, 1]),
        ("nan-target", "targets unchecked", "KernelRidge", two, [0.5, NAN]),
        ("ragged", "ragged rows", "SVC", [[0], [1, 2]], [0, 1]),
        ("no-rows", "a fit on nothing", "KernelRidge", [], []),
        ("long-y", "spare labels ignored", "SVC", two, [0, 1, 0]),
        ("mixed-labels", "text among integer labels", "SVC", two, [0, "1"]),
        ("fraction-label", "a real taken for a label", "SVC", two, [0, 1.5]),
        ("two-targets", "a second target ignored", "SVR", two, [[0, 1], [1, 0]]),
    ):
        fits.refused(name, catches, learner, {}, X, y)
    for name, learner, params in (
        ("negative-C", "SVC", {"C": -1}),
        ("zero-C", "LogisticRegression", {"C": 0}),
        ("negative-gamma", "SVC", {"gamma": -0.5}),
        ("unknown-kernel", "SVC", {"kernel": "cubic"}),
        ("stray-weight", "SVC", {"class_weight": {2: 3}}),
        ("negative-epsilon", "SVR", {"epsilon": -0.5}),
        ("zero-nu", "OneClassSVM", {"nu": 0}),
        ("large-nu", "OneClassSVM", {"nu": 1.125}),
        ("negative-alpha", "KernelRidge", {"alpha": -0.5}),
        ("zero-depth", "DecisionTreeClassifier", {"max_depth": 0}),
        ("many-neighbours", "KNeighborsClassifier", {"n_neighbors": 3}),
    ):
        fits.refused(name, "an unchecked parameter", learner, params, two, [0, 1])
    for learner in ("LogisticRegression", "Perceptron", "MLPClassifier", NEIGHBOURS, "LookupTable"):
        fits.refused(f"one-class-{learner}", "a fit on one class", learner, {}, ROWS, [7] * 5)
    fits.refused("short-y", "spare rows ignored", "KernelRidge", {}, two, [1])
    fits.refused("huge-target", "a target past single precision", "SVR", {}, two, [0, 1e39])


def add_later_refusals(fits):
    for learner in ("RidgeClassifier", "GaussianNB", "MultinomialNB", "GradientBoostingClassifier"):
        fits.refused(f"one-class-{learner}", "a fit on one class", learner, {}, ROWS, [7] * 5)
    args = "GradientBoostingRegressor", {}, column(0, 1), [[0, 1], [1, 0]]
    fits.refused("two-targets-boosting", "a second target ignored", *args)
    args = "RandomForestRegressor", {"bootstrap": False, "max_samples": 2}, ROWS, LABELS
    fits.refused("samples-without-draws", "max_samples ignored", *args)
    fits.refused("one-row-isolation", "a division by c(1)", "IsolationForest", {}, [[1]], None)
    fits.scale("one-row-PCA", "a division by n - 1", "PCA", {}, [[1]], [[1]], error("input"))


def add_ranges(fits, ranges):
    def case(name, catches, learner, params, expected):
        start = [learner, sent(BESIDES.get(learner, {}) | params), ROWS]
        if learner in TRANSFORMS:
            fits.add("scale", name, catches, [*start, [[0]]], expected)
        else:
            y = None if learner in UNLABELLED else LABELS
            fits.add("fit", name, catches, [*start, y, [[0]]], expected)

    for learner, key, refused, taken in ranges:
        for i, value in enumerate(refused):
            name = f"range-{learner}-{key}-outside-{i}"
            case(name, "an unchecked parameter", learner, {key: value}, error("input"))
        for i, value in enumerate(taken):
            name = f"range-{learner}-{key}-inside-{i}"
            case(name, "the end of a range refused", learner, {key: value}, ANY)


def add_cases(suite):
    fits, later = Fits(suite, "B0"), Fits(suite.of("batch-2"), "B0")
    add_refusals(fits)
    add_later_refusals(later)
    add_ranges(fits, RANGES)
    add_ranges(later, LATER_RANGES)
