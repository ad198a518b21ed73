"""The flat slice through many features on which decision regions are drawn."""

from collections.abc import Sequence
from itertools import combinations
from operator import mul
from statistics import fmean, pvariance
from typing import NamedTuple

from tinyml.core.hints import Label
from tinyml.models.predictor import Predictor
from tinyml.host.plot.chart import Point

SAMPLE_ROWS = 150  # on which the axes are chosen
SHORTLIST = 8  # the features whose pairs are tried
MIN_DETERMINANT = 1e-6  # relatively; it keeps the slopes finite where the two features coincide


def _dot(a: Sequence[float], b: Sequence[float]) -> float:
    total: float = sum(map(mul, a, b))
    return total


class Plane:
    """The least-squares plane through the rows, with two of their features as its coordinates."""

    def __init__(self, rows: list[list[float]], x_feature: int, y_feature: int) -> None:
        self.x_feature = x_feature
        self.y_feature = y_feature
        columns = list(zip(*rows))
        self.means = [fmean(column) for column in columns]
        centred = [[value - mean for value in own] for own, mean in zip(columns, self.means)]

        # Each feature's two slopes solve the normal equations, here by Cramer's rule.
        x, y = centred[x_feature], centred[y_feature]
        xx, xy, yy = _dot(x, x) or 1.0, _dot(x, y), _dot(y, y) or 1.0
        determinant = max(xx * yy - xy * xy, MIN_DETERMINANT * xx * yy)
        self.x_slopes = []
        self.y_slopes = []
        for column in centred:
            with_x, with_y = _dot(column, x), _dot(column, y)
            self.x_slopes.append((with_x * yy - with_y * xy) / determinant)
            self.y_slopes.append((with_y * xx - with_x * xy) / determinant)

    def point_of(self, row: Sequence[float]) -> Point:
        """Where a row is drawn."""
        return Point(row[self.x_feature], row[self.y_feature])

    def row_at(self, point: Point) -> list[float]:
        """The row on the plane at this point."""
        dx = point.x - self.means[self.x_feature]
        dy = point.y - self.means[self.y_feature]
        row = [
            mean + x_slope * dx + y_slope * dy
            for mean, x_slope, y_slope in zip(self.means, self.x_slopes, self.y_slopes)
        ]
        row[self.y_feature] = point.y
        row[self.x_feature] = point.x  # last, in case the two are one feature
        return row


class Merit(NamedTuple):
    """How good an axis a feature would make. Greater is better."""

    is_varied: bool  # a one-hot column makes a poor axis
    separation: float  # the share of its variance that lies between the classes
    feature: int


def telling_features(fitted: Predictor, rows: list[list[float]]) -> tuple[int, int]:
    """The pair whose plane best agrees with the model, among those that part its labels most."""
    sample = rows[:: 1 + len(rows) // SAMPLE_ROWS]
    labels = [fitted.predict_one(row) for row in sample]

    def agreement(pair: tuple[int, int]) -> int:
        plane = Plane(sample, *pair)
        flattened = [plane.row_at(plane.point_of(row)) for row in sample]
        return sum(fitted.predict_one(row) == label for row, label in zip(flattened, labels))

    merits = [_merit(j, column, labels) for j, column in enumerate(zip(*sample))]
    shortlist = sorted(merits, reverse=True)[:SHORTLIST]
    features = [merit.feature for merit in shortlist if merit.is_varied]
    if len(features) < 2:
        features = [merit.feature for merit in shortlist]
    pair = max(combinations(features, 2), key=agreement)
    return min(pair), max(pair)


def _merit(feature: int, column: Sequence[float], labels: list[Label]) -> Merit:
    class_means = {
        label: fmean(value for value, own in zip(column, labels) if own == label)
        for label in set(labels)
    }
    between = pvariance([class_means[label] for label in labels])
    return Merit(len(set(column)) > 2, between / (pvariance(column) or 1), feature)
