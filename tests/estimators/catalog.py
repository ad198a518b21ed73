"""One small instance of every estimator, for the tests that run over all of them."""

from tests.data import blobs
from tinyml.anomaly import AnomalyDetector
from tinyml.cluster import KMeans
from tinyml.decomposition import PCA
from tinyml.ensemble import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    IsolationForest,
    RandomForestClassifier,
    RandomForestRegressor,
)
from tinyml.kernel_ridge import KernelRidge
from tinyml.linear_model import (
    Lasso,
    LinearRegression,
    LogisticRegression,
    Pegasos,
    Perceptron,
    RecursiveLeastSquares,
    Ridge,
    RidgeClassifier,
    TeachableClassifier,
)
from tinyml.naive_bayes import GaussianNB, MultinomialNB
from tinyml.neighbors import (
    KNeighborsClassifier,
    KNeighborsRegressor,
    LookupTable,
    NearestNeighbors,
)
from tinyml.neural_network import CNNClassifier, MLPClassifier, MLPRegressor
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import (
    MinMaxScaler,
    PolynomialFeatures,
    Quantizer,
    RobustScaler,
    StandardScaler,
)
from tinyml.svm import SVC, SVR, KernelPegasos, LinearSVC, OneClassSVM
from tinyml.tree import DecisionTreeClassifier, DecisionTreeRegressor

NETWORK = {"hidden_layer_sizes": (6,), "learning_rate_init": 0.05, "tol": 1e-3}
CLASSIFIERS = {
    "svc": SVC,
    "svc-linear-ovr": lambda: SVC(kernel="linear", multi_class="ovr"),
    "svc-probability": lambda: SVC(probability=True),
    "linear-svc": LinearSVC,
    "hinge": lambda: LinearSVC(loss="hinge"),
    "crammer-singer": lambda: LinearSVC(multi_class="crammer_singer"),
    "kernel-pegasos": lambda: KernelPegasos(0.01, budget=12),
    "perceptron": Perceptron,
    "logistic": LogisticRegression,
    "pegasos": lambda: Pegasos(0.01),
    "ridge-classifier": RidgeClassifier,
    "teachable": TeachableClassifier,
    "gaussian-bayes": lambda: GaussianNB(var_smoothing=0.01),
    "multinomial-bayes": lambda: make_pipeline(MinMaxScaler((3, 7)), MultinomialNB()),
    "mlp": lambda: MLPClassifier(**NETWORK),
    "mlp-sigmoid": lambda: MLPClassifier(loss="squared_error", solver="sgd", **NETWORK),
    "cnn": lambda: CNNClassifier(layers=[(6, 2, 1)], learning_rate_init=0.1, max_iter=6),
    "knn": KNeighborsClassifier,
    "knn-kd": lambda: KNeighborsClassifier(algorithm="kd_tree", leaf_size=4, weights="distance"),
    "knn-lsh": lambda: KNeighborsClassifier(algorithm="lsh", n_tables=4),
    "knn-store": lambda: KNeighborsClassifier(3, capacity=30, when_full="random"),
    "lookup": LookupTable,
    "tree": DecisionTreeClassifier,
    "forest": lambda: RandomForestClassifier(8, max_depth=3),
    "boosting": lambda: GradientBoostingClassifier(n_estimators=3, max_depth=2, learning_rate=0.5),
    "pipeline": lambda: make_pipeline(StandardScaler(), PolynomialFeatures(), LogisticRegression()),
    "bytes": lambda: make_pipeline(Quantizer(), SVC()),
    "svc-integer": lambda: make_pipeline(Quantizer(), SVC(probability=True, arithmetic="integer")),
    "mlp-integer": lambda: make_pipeline(Quantizer(), MLPClassifier((6,), arithmetic="integer")),
}
REGRESSORS = {
    "svr": SVR,
    "ridge": lambda: KernelRidge(0.1, kernel="rbf"),
    "least-squares": LinearRegression,
    "linear-ridge": Ridge,
    "lasso": lambda: Lasso(0.01),
    "recursive": RecursiveLeastSquares,
    "mlp-regressor": lambda: MLPRegressor(**NETWORK),
    "knn-regressor": KNeighborsRegressor,
    "tree-regressor": lambda: DecisionTreeRegressor(max_depth=3),
    "forest-regressor": lambda: RandomForestRegressor(3, max_depth=3),
    "boosting-regressor": lambda: GradientBoostingRegressor(n_estimators=4, learning_rate=0.6),
}
DETECTORS = {
    "one-class": OneClassSVM,
    "isolation": lambda: IsolationForest(n_estimators=5, max_samples=16, contamination=0.1),
}
LEARNERS = {**CLASSIFIERS, **REGRESSORS, **DETECTORS}
LEARNERS["k-means"] = lambda: KMeans(3)
TRANSFORMERS = {
    "standard": StandardScaler,
    "min-max": MinMaxScaler,
    "robust": RobustScaler,
    "polynomial": PolynomialFeatures,
    "pca": PCA,
    "quantizer": Quantizer,
}
FLOAT_ONLY = {"anomaly": AnomalyDetector}  # learners that have no 8-bit copy
FLOAT_ONLY["gaussian-bayes"] = LEARNERS.pop("gaussian-bayes")
FLOAT_ONLY["nearest"] = NearestNeighbors
EVERY = {**LEARNERS, **FLOAT_ONLY, **TRANSFORMERS}
ONLINE = ("kernel-pegasos", "perceptron", "logistic", "pegasos", "mlp", "knn", "knn-store")
ONLINE += ("gaussian-bayes", "teachable")


def problem(name, k=3):
    X, y = blobs(k=k)
    return X, [0.3 * row[0] - 0.2 * row[1] for row in X] if name in REGRESSORS else y


def fitted(name, k=3):
    return EVERY[name]().fit(*problem(name, k))


def answers(estimator, X):
    """All that it says about these rows."""
    if not hasattr(estimator, "predict"):
        return list(estimator.transform(X))
    return [
        estimator._predictor().for_each_row(X, estimator._predictor().outputs_of),
        estimator.predict(X),
    ]
