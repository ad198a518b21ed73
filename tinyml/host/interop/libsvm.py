"""Converting a LIBSVM model, and checking it against what svm-predict computes in doubles."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from tinyml.core.kernels import Kernel
from tinyml.core.platform import warn
from tinyml.models.head import PAIRS
from tinyml.models.predictor import Predictor
from tinyml.models.stage import Stage
from tinyml.host.data.limits import check_size
from tinyml.host.interop import agreement
from tinyml.host.interop.assembly import assemble
from tinyml.host.interop.expansions import Expansion, kernel_model, pair_expansions
from tinyml.host.interop.libsvm_files import (
    CLASSIFIERS,
    ONE_CLASS,
    ExactKernel,
    FilePath,
    ModelFile,
    Ranges,
    read_ranges,
)


def from_libsvm(
    model: FilePath, ranges: FilePath | None = None, *, n_features: int | None = None
) -> Predictor:
    """The model in a file from svm-train. With a file from `svm-scale -s`, it takes raw rows.

    A row has `n_features` numbers: by default, as many as the highest index in the files.
    Probability estimates are not carried over. It warns if the result would disagree with
    svm-predict on rows among the support vectors, as it does where votes are tied.

    If svm-scale scaled a regression target, predictions come back unscaled.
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
    source = ExactModel(kernel, vectors, outputs, classes, file.svm_type == ONE_CLASS)
    if message := _disagreement(converted, source, scaling):
        warn(message)
    return converted


def _feature_indices(file: ModelFile, scaling: Ranges | None, n_features: int | None) -> range:
    """LIBSVM's index for each number in a row. They start at 1, unless the model uses 0."""
    used = {1}.union(*file.vectors)
    first = min(used)
    last = max(used.union(scaling.raw) if scaling else used)
    n_used = last - first + 1
    if (n_features and n_features < n_used) or (scaling and first == 0):
        raise ValueError(f"{file.path} has {n_used} features, from index {first}")
    return range(first, first + (n_features or n_used))


class ExactModel(NamedTuple):
    """The model as its file has it. A regressor has no classes."""

    kernel: ExactKernel
    vectors: agreement.Rows
    outputs: list[Expansion]
    classes: list[int]  # in LIBSVM's order, which settles ties
    detector: bool

    def scores(self, row: Sequence[float]) -> list[float]:
        """The value of each output."""
        values = [self.kernel.value(vector, row) for vector in self.vectors]
        return [
            sum(coef * values[v] for v, coef in output.coefs.items()) + output.bias
            for output in self.outputs
        ]

    def leaders(self, scores: list[float]) -> list[int]:
        """The classes with the most votes. svm-predict answers with the first."""
        votes = dict.fromkeys(self.classes, 0)
        for (low, high), score in zip(combinations(sorted(self.classes), 2), scores):
            if score:
                votes[high if score > 0 else low] += 1
            else:
                votes[max(low, high, key=self.classes.index)] += 1
        most = max(votes.values())
        return [label for label in self.classes if votes[label] == most]


def _disagreement(model: Predictor, source: ExactModel, scaling: Ranges | None) -> str:
    """How `model` departs from `source` on rows among its vectors, or "" if it does not."""
    if not source.vectors:
        return ""
    size = len(source.vectors) * (model.n_features_in_ + len(source.classes))
    rows = agreement.rows_among(source.vectors, agreement.affordable_rows(size), source.detector)
    scores = [source.scores(row) for row in rows]
    try:
        ours = model.answers([scaling.raw_row(row) for row in rows] if scaling else rows)
    except ValueError as error:
        return agreement.warning("only the source has an answer", f"tinyml says: {error}", True)

    cause = agreement.ROUNDING
    if source.classes:
        leaders = [source.leaders(own) for own in scores]
        theirs = [tied[0] for tied in leaders]
        difference = agreement.compare_labels(ours, theirs)
        if all(ours[i] in leaders[i] for i in agreement.differing_labels(ours, theirs)):
            cause = agreement.TIED_VOTES
    else:
        difference = agreement.compare_values(ours, scores, "predictions")
    return difference and agreement.warning(difference, cause, derived=True)
