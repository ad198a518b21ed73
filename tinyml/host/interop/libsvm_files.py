"""Reading LIBSVM's files: the model from svm-train, and the ranges from `svm-scale -s`."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist, exp, prod, tanh
from operator import mul
from os import PathLike
from typing import NamedTuple, TypeAlias

from tinyml.core.buffers import packed
from tinyml.core.kernels import LINEAR, POLY, RBF, SIGMOID
from tinyml.models.affine import Affine
from tinyml.host.data import read_text
from tinyml.host.data.formats.sparse import parse_pairs
from tinyml.host.interop.expansions import Expansion

FilePath: TypeAlias = str | PathLike[str]

KERNELS = {"linear": LINEAR, "polynomial": POLY, "rbf": RBF, "sigmoid": SIGMOID}
CLASSIFIERS = ("c_svc", "nu_svc")
REGRESSORS = ("epsilon_svr", "nu_svr")
ONE_CLASS = "one_class"
NUMBER_LIMIT = 3e38  # so that each fits a 32-bit float

# svm-scale makes a constant feature 0. So does a scale so huge that the value vanishes.
VANISHING_SCALE = 2.0**100


class Line(NamedTuple):
    """Some words, and how a message names their place."""

    where: str
    words: list[str]

    def numbers(self, count: int) -> list[float]:
        """The words as exactly `count` numbers."""
        try:
            values = [float(word) for word in self.words]
        except ValueError:
            values = []
        if len(values) != count or not all(abs(value) < NUMBER_LIMIT for value in values):
            raise ValueError(f"{self.where}: expected {count} numbers")
        return values


def read_lines(path: FilePath) -> list[Line]:
    """Those that are not blank."""
    numbered = enumerate(read_text(str(path)).split("\n"), 1)
    return [
        Line(f"{path}, line {number}", text.split()) for number, text in numbered if text.strip()
    ]


class ExactKernel(NamedTuple):
    """A kernel whose constants are not rounded."""

    kind: int
    gamma: float
    coef0: float
    degree: int

    def value(self, x: Sequence[float], z: Sequence[float]) -> float:
        """K(x, z)."""
        if self.kind == RBF:
            return exp(-self.gamma * dist(x, z) ** 2)
        dot: float = sum(map(mul, x, z))
        if self.kind == LINEAR:
            return dot
        base = self.gamma * dot + self.coef0
        return prod([base] * self.degree) if self.kind == POLY else tanh(base)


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


class Interval(NamedTuple):
    """The ends of a range."""

    low: float
    high: float

    def width(self) -> float:
        """The distance between them."""
        return self.high - self.low


@dataclass
class Ranges:
    """A raw target is `target_factor` times the scaled one, plus `target_offset`."""

    scaled: Interval  # the range that every feature was given
    raw: dict[int, Interval]  # the range that each had, by its index, unless it was constant
    target_factor: float
    target_offset: float

    def scaler(self, n_features: int) -> Affine:
        """The stage that scales a raw row as svm-scale did."""
        centres, scales = [], []
        for index in range(1, n_features + 1):
            if index in self.raw:
                centres.append(self.raw[index].low)
                scales.append(self.raw[index].width() / self.scaled.width())
            else:
                centres.append(self.scaled.low * VANISHING_SCALE)
                scales.append(VANISHING_SCALE)
        return Affine(packed("f", centres), packed("f", scales), self.scaled.low, self.scaled.high)

    def raw_row(self, row: list[float]) -> list[float]:
        """The row that svm-scale would turn into this one."""
        values = []
        for index, value in enumerate(row, 1):
            raw = self.raw.get(index, Interval(0.0, 0.0))
            values.append(raw.low + (value - self.scaled.low) * raw.width() / self.scaled.width())
        return values


def read_ranges(path: FilePath) -> Ranges:
    """The file has an optional section headed "y", and then one headed "x"."""
    lines = read_lines(path)
    factor, offset = 1.0, 0.0
    if len(lines) > 2 and lines[0].words == ["y"]:
        _, scaled_line, raw_line, *lines = lines
        scaled_y, raw_y = Interval(*scaled_line.numbers(2)), Interval(*raw_line.numbers(2))
        factor = raw_y.width() / (scaled_y.width() or 1.0)
        offset = raw_y.low - scaled_y.low * factor

    refusal = f"{path} is not a range file from svm-scale -s"
    if len(lines) < 2 or lines[0].words != ["x"]:
        raise ValueError(refusal)
    _, scaled_line, *feature_lines = lines
    scaled = Interval(*scaled_line.numbers(2))
    if scaled.low >= scaled.high:
        raise ValueError(refusal)
    raw = {}
    for line in feature_lines:
        index, low, high = line.numbers(3)
        if low < high:
            raw[int(index)] = Interval(low, high)
    return Ranges(scaled, raw, factor, offset)
