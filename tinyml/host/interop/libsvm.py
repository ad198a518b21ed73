"""Reading the model file of LIBSVM's svm-train."""

from tinyml.core.kernels import LINEAR, POLY, RBF, SIGMOID, Kernel
from tinyml.core.platform import warn
from tinyml.models.head import PAIRS
from tinyml.models.predictor import Predictor
from tinyml.models.stage import Stage
from tinyml.host.data.formats.sparse import parse_pairs
from tinyml.host.data.limits import check_size
from tinyml.host.interop.assembly import assemble
from tinyml.host.interop.expansions import Expansion, kernel_model, pair_expansions
from tinyml.host.interop.libsvm_check import ExactKernel, Source, complaint
from tinyml.host.interop.libsvm_lines import FilePath, Line, read_lines
from tinyml.host.interop.libsvm_ranges import Ranges, read_ranges

KERNELS = {"linear": LINEAR, "polynomial": POLY, "rbf": RBF, "sigmoid": SIGMOID}
CLASSIFIERS = ("c_svc", "nu_svc")
REGRESSORS = ("epsilon_svr", "nu_svr")
ONE_CLASS = "one_class"


def from_libsvm(
    model: FilePath, ranges: FilePath | None = None, *, n_features: int | None = None
) -> Predictor:
    """The model in a file from svm-train. With a file from `svm-scale -s`, it takes raw rows.

    A row has `n_features` numbers: by default, as many as the highest index in the files.
    Probability estimates are not carried over. It warns if the result would disagree with
    svm-predict on rows among the support vectors, as it does where votes are tied.
    """
    file = ModelFile(model)
    scaling = read_ranges(ranges) if ranges else None
    indices = _feature_indices(file, scaling, n_features)
    check_size(str(model), len(file.vectors), len(indices))
    vectors = [[float(vector.get(index, 0)) for index in indices] for vector in file.vectors]

    if file.svm_type in CLASSIFIERS:
        classes, counts = file.classes_and_counts()
        outputs = pair_expansions(classes, counts, list(zip(*file.coefs)), file.biases)
    elif file.svm_type == ONE_CLASS:
        classes, outputs = [1, -1], [file.only_output()]
    elif scaling:
        classes, outputs = [], [file.only_output(scaling.target_factor, scaling.target_offset)]
    else:
        classes, outputs = [], [file.only_output()]

    stages: list[Stage] = [scaling.scaler(len(indices))] if scaling else []
    kernel = file.kernel()
    stages.append(kernel_model(vectors, outputs, Kernel(*kernel), len(indices)))
    converted = assemble(stages, sorted(classes), PAIRS)
    source = Source(kernel, vectors, outputs, classes, file.svm_type == ONE_CLASS)
    if message := complaint(converted, source, scaling):
        warn(message)
    return converted


class ModelFile:
    """Named fields, the line "SV", and then a line for each vector: its coefficients and pairs."""

    def __init__(self, path: FilePath) -> None:
        self.path = path
        lines = read_lines(path)
        end = next((at for at, line in enumerate(lines) if line.words == ["SV"]), 0)
        self._fields = {name: Line(where, words) for where, (name, *words) in lines[:end]}
        body = lines[end + 1 :]

        self.svm_type = self._text("svm_type")
        self.kernel_type = self._text("kernel_type")
        if self.svm_type not in (*CLASSIFIERS, *REGRESSORS, ONE_CLASS):
            raise ValueError(f"{path} is not a model from svm-train")
        if self.kernel_type not in KERNELS:
            raise ValueError(f"{path}: cannot convert the kernel {self.kernel_type!r}")
        self.n_classes = int(self._number("nr_class")) if self.svm_type in CLASSIFIERS else 2
        if self.n_classes < 2:
            raise ValueError(f"{path} has only one class")
        n_pairs = self.n_classes * (self.n_classes - 1) // 2
        self.biases = [-rho for rho in self._numbers("rho", n_pairs)]
        if len(body) != self._number("total_sv"):
            raise ValueError(f"{path} has {len(body)} vectors, not the total_sv that it states")

        n_coefs = self.n_classes - 1
        self.coefs = [Line(where, words[:n_coefs]).numbers(n_coefs) for where, words in body]
        self.vectors = [parse_pairs(words[n_coefs:], where) for where, words in body]

    def classes_and_counts(self) -> tuple[list[int], list[int]]:
        """A classifier's labels in the file's order, and the number of vectors of each."""
        classes = [int(label) for label in self._numbers("label", self.n_classes)]
        counts = [int(count) for count in self._numbers("nr_sv", self.n_classes)]
        if sum(counts) != len(self.vectors) or min(counts) < 0 or len(set(classes)) < len(classes):
            raise ValueError(f"{self.path}: its label and nr_sv lines do not match its vectors")
        return classes, counts

    def only_output(self, factor: float = 1.0, offset: float = 0.0) -> Expansion:
        """The output of a model that has no pairs of classes, times `factor`, plus `offset`."""
        coefs = {v: factor * coef for v, (coef,) in enumerate(self.coefs)}
        return Expansion(coefs, factor * self.biases[0] + offset)

    def kernel(self) -> ExactKernel:
        """The kernel. The file may lack the settings that it does not use."""
        kind = KERNELS[self.kernel_type]
        return ExactKernel(
            kind,
            gamma=self._number("gamma", needed=kind != LINEAR),
            coef0=self._number("coef0", needed=kind in (POLY, SIGMOID)),
            degree=int(self._number("degree", needed=kind == POLY)),
        )

    def _text(self, name: str) -> str:
        return " ".join(self._fields[name].words) if name in self._fields else ""

    def _numbers(self, name: str, count: int) -> list[float]:
        if name not in self._fields:
            raise ValueError(f"{self.path} lacks its {name} line")
        return self._fields[name].numbers(count)

    def _number(self, name: str, needed: bool = True) -> float:
        if name not in self._fields and not needed:
            return 0.0
        (value,) = self._numbers(name, 1)
        return value


def _feature_indices(file: ModelFile, scaling: Ranges | None, n_features: int | None) -> range:
    """LIBSVM's index for each number in a row. They start at 1, unless the model uses 0."""
    used = {1}.union(*file.vectors)
    first = min(used)
    last = max(used.union(scaling.raw) if scaling else used)
    n_used = last - first + 1
    if (n_features and n_features < n_used) or (scaling and first == 0):
        raise ValueError(f"{file.path} has {n_used} features, from index {first}")
    return range(first, first + (n_features or n_used))
