"""Reading the files of LIBSVM's svm-train and svm-scale."""

from argparse import Namespace
from os import PathLike
from typing import Any

from tinyml.host import _output
from tinyml.host._assembly import Output, assemble, kernel_stage, pair_outputs, stage
from tinyml.host._sparse import parse_pairs
from tinyml.host._table import check_size, read_text
from tinyml.models import PAIRS

KERNELS = ("linear", "polynomial", "rbf", "sigmoid")
TYPES = ("c_svc", "nu_svc", "one_class", "epsilon_svr", "nu_svr")
Path = str | PathLike[str]


def _lines(path: Path) -> list[tuple[str, list[str]]]:
    """The words of each line that has any, and where it is."""
    lines = enumerate(read_text(str(path)).split("\n"), 1)
    return [(f"{path}, line {number}", line.split()) for number, line in lines if line.strip()]


def _numbers(where: str, words: list[str], count: int) -> list[float]:
    try:
        values = [float(word) for word in words]
    except ValueError:
        values = []
    if len(values) != count or not all(abs(value) < 3e38 for value in values):
        raise ValueError(f"{where}: expected {count} numbers")
    return values


def _ranges(path: Path) -> tuple[list[float], dict[int, list[float]], tuple[float, float]]:
    """The features' new ends, each one's old ends, and the factor and offset that unscale y."""
    lines, unscale = _lines(path), (1.0, 0.0)
    if len(lines) > 2 and lines[0][1] == ["y"]:
        (low, high), (least, most) = _numbers(*lines[1], 2), _numbers(*lines[2], 2)
        factor = (most - least) / ((high - low) or 1.0)
        lines, unscale = lines[3:], (factor, least - low * factor)
    if len(lines) < 2 or lines[0][1] != ["x"] or (ends := _numbers(*lines[1], 2))[0] >= ends[1]:
        raise ValueError(f"{path} is not a range file from svm-scale -s")
    rows = [_numbers(*line, 3) for line in lines[2:]]
    return ends, {int(j): old for j, *old in rows if old[0] < old[1]}, unscale


def _scaler(ends: list[float], spans: dict[int, list[float]], d: int) -> dict[str, Any]:
    """svm-scale makes a constant feature 0. So does a scale so huge that the value vanishes."""
    low, high = ends
    centres = [spans[j][0] if j in spans else low * 2.0**100 for j in range(1, d + 1)]
    scales = [
        (spans[j][1] - spans[j][0]) / (high - low) if j in spans else 2.0**100
        for j in range(1, d + 1)
    ]
    return stage(2, [d, d, 0], centres, scales, ends)


def from_libsvm(model: Path, ranges: Path | None = None, *, n_features: int | None = None) -> Any:
    """The model in a file from svm-train. With a file from `svm-scale -s`, it takes raw rows.

    A row has `n_features` numbers: by default, as many as the highest index in the files.
    Probability estimates are not carried over.
    """
    lines = _lines(model)
    end = next((at for at, (_, words) in enumerate(lines) if words == ["SV"]), 0)
    header = {words[0]: (where, words[1:]) for where, words in lines[:end]}
    kind, kernel = [" ".join(header.get(key, ("", []))[1]) for key in ("svm_type", "kernel_type")]
    if kind not in TYPES:
        raise ValueError(f"{model} is not a model from svm-train")
    if kernel not in KERNELS:
        raise ValueError(f"{model}: cannot convert the kernel {kernel!r}")

    def field(key: str, count: int = 1, needed: bool = True) -> list[float]:
        if key not in header and needed:
            raise ValueError(f"{model} lacks its {key} line")
        return _numbers(*header[key], count) if key in header else [0.0]

    k = int(field("nr_class")[0]) if kind.endswith("svc") else 2
    if k < 2:
        raise ValueError(f"{model} has only one class")
    biases, body = [-rho for rho in field("rho", k * (k - 1) // 2)], lines[end + 1 :]
    if len(body) != field("total_sv")[0]:
        raise ValueError(f"{model} has {len(body)} vectors, not the total_sv that it states")
    coefs = [_numbers(where, words[: k - 1], k - 1) for where, words in body]
    sparse = [parse_pairs(words[k - 1 :], where) for where, words in body]
    ends, spans, (factor, offset) = _ranges(ranges) if ranges else ([], {}, (1.0, 0.0))
    first = min([1, *(j for pairs in sparse for j in pairs)])
    d = max([1, *spans, *(j for pairs in sparse for j in pairs)]) + 1 - first
    if (n_features or d) < d or (ranges and not first):
        raise ValueError(f"{model} has {d} features, from index {first}")
    d = n_features or d
    check_size(str(model), len(sparse), d)
    vectors = [[float(pairs.get(j + first, 0)) for j in range(d)] for pairs in sparse]
    classes = [-1, 1] if kind == "one_class" else []
    if kind.endswith("svc"):
        classes, counts = [[int(value) for value in field(key, k)] for key in ("label", "nr_sv")]
        if sum(counts) != len(body) or min(counts) < 0 or len(set(classes)) < k:
            raise ValueError(f"{model}: its label and nr_sv lines do not match its vectors")
        outputs: list[Output] = pair_outputs(
            classes, counts, [list(row) for row in zip(*coefs)], biases
        )
    else:
        factor, offset = (1.0, 0.0) if classes else (factor, offset)
        outputs = [
            ([(v, factor * own[0]) for v, own in enumerate(coefs)], factor * biases[0] + offset)
        ]
    number = KERNELS.index(kernel)
    settings = (
        field("gamma", 1, number > 0)
        + field("coef0", 1, number % 2 > 0)
        + field("degree", 1, number == 1)
    )
    stages = [_scaler(ends, spans, d)] if ranges else []
    return assemble(
        [*stages, kernel_stage(vectors, outputs, (number, *settings), d)], sorted(classes), PAIRS
    )


def convert(args: Namespace) -> None:
    _output.check_output(args.output, args.source, args.range)
    model = from_libsvm(args.source, args.range, n_features=args.features)
    content = _output.model_bytes(model, b"")
    _output.write_file(args.output, content)
    print(
        f"Saved {args.output}: {len(content):,} bytes, for rows of {model.n_features_in_} features."
    )
