"""Reading the file of `svm-scale -s`, which says how features and target were scaled."""

from dataclasses import dataclass
from typing import NamedTuple

from tinyml.core.buffers import packed
from tinyml.models.affine import Affine
from tinyml.host.interop.libsvm_lines import FilePath, read_lines

# svm-scale makes a constant feature 0. So does a scale so huge that the value vanishes.
VANISHING_SCALE = 2.0**100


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
