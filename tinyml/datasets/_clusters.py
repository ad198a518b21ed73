"""Classes of simple shapes: round blobs, two half moons, and two circles."""

from math import cos, pi, sin

from tinyml.core.arrays import results
from tinyml.core.checks import checked_row, plain
from tinyml.core.generator import Generator
from tinyml.core.params import check_flag, check_integer, check_nonnegative, check_real, check_that
from tinyml.datasets._draws import check_table, permutation, picked, uniforms
from tinyml.model_selection._rows import seeded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tinyml.core.arrays import Array
    from tinyml.core.hints import Label, Values


def make_blobs(
    n_samples: "int | Sequence[int]" = 100,
    n_features: int = 2,
    *,
    centers: "int | Sequence[Values] | None" = None,
    cluster_std: "float | Values" = 1.0,
    center_box: "tuple[float, float]" = (-10.0, 10.0),
    shuffle: bool = True,
    random_state: "int | None" = None,
    return_centers: bool = False,
) -> "tuple[Array[Label], ...]":
    """X and y, where each class is a normal cloud; with `return_centers`, also the centres.

    `n_samples` and `cluster_std` are one number, or one for each class. `centers` is a list of
    points, or how many to draw within `center_box`: by default 3.
    """
    check_flag("return_centers", return_centers)
    generator, given, counts = seeded(random_state), plain(centers), plain(n_samples)
    if isinstance(given, (list, tuple)):
        check_that(len(given) > 0, "centers", given, "at least one point")
        points = [list(checked_row(p, len(given[0]), c, "d")) for c, p in enumerate(given)]
    else:
        usual = len(counts) if isinstance(counts, (list, tuple)) else 3
        k = usual if given is None else given
        check_integer("centers", k, 1)
        check_table(k, n_features, shuffle)
        points = [uniforms(n_features, center_box[0], center_box[1], generator) for _ in range(k)]
    k, spreads = len(points), plain(cluster_std)
    if not isinstance(spreads, (list, tuple)):
        spreads = [spreads] * k
    check_that(len(spreads) == k, "cluster_std", spreads, "a number, or %d of them" % k)
    for spread in spreads:
        check_nonnegative("cluster_std", spread)
    sizes = _class_sizes(counts, k)
    check_table(sum(sizes), len(points[0]), shuffle)
    classes = [[point] * size for point, size in zip(points, sizes)]
    X, y = _scattered(classes, spreads, shuffle, generator)
    return (X, y, results.result(points)) if return_centers else (X, y)


def make_moons(
    n_samples: "int | tuple[int, int]" = 100,
    *,
    shuffle: bool = True,
    noise: "float | None" = None,
    random_state: "int | None" = None,
) -> "tuple[Array[list[float]], Array[int]]":
    """X and y of two half circles that hook into each other. `noise` is a standard deviation."""
    upper, lower = _two_sizes(n_samples, noise, shuffle)
    first = _arc(upper, pi / max(1, upper - 1), 1.0)
    second = [[1 - a, 0.5 - b] for a, b in _arc(lower, pi / max(1, lower - 1), 1.0)]
    return _scattered([first, second], [noise or 0.0] * 2, shuffle, seeded(random_state))


def make_circles(
    n_samples: "int | tuple[int, int]" = 100,
    *,
    shuffle: bool = True,
    noise: "float | None" = None,
    random_state: "int | None" = None,
    factor: float = 0.8,
) -> "tuple[Array[list[float]], Array[int]]":
    """X and y of the unit circle, and one of radius `factor`. `noise` is a standard deviation."""
    check_real("factor", factor, 0, 1)
    outer, inner = _two_sizes(n_samples, noise, shuffle)
    first = _arc(outer, 2 * pi / max(1, outer), 1.0)
    second = _arc(inner, 2 * pi / max(1, inner), factor)
    return _scattered([first, second], [noise or 0.0] * 2, shuffle, seeded(random_state))


def _class_sizes(n_samples: "int | Sequence[int]", k: int) -> "list[int]":
    """The sizes as given, or a total shared among k classes, the first of which get any more."""
    if isinstance(n_samples, (list, tuple)):
        check_that(len(n_samples) == k, "n_samples", n_samples, "a number, or %d of them" % k)
        for size in n_samples:
            check_integer("n_samples", size, 0)
        return list(n_samples)
    check_integer("n_samples", n_samples, 1)
    total: int = plain(n_samples)
    return [total // k + int(c < total % k) for c in range(k)]


def _two_sizes(
    n_samples: "int | tuple[int, int]", noise: "float | None", shuffle: bool
) -> "list[int]":
    """Of an odd total, the second class gets the row that is left over."""
    check_nonnegative("noise", noise, None)
    sizes = _class_sizes(n_samples, 2)
    check_table(sum(sizes), 2, shuffle)
    return sizes if isinstance(n_samples, (list, tuple)) else sorted(sizes)


def _arc(count: int, step: float, radius: float) -> "list[list[float]]":
    return [[radius * cos(i * step), radius * sin(i * step)] for i in range(count)]


def _scattered(
    classes: "list[list[list[float]]]", spreads: "Values", shuffle: bool, generator: Generator
) -> "tuple[Array[list[float]], Array[int]]":
    """X and y from each class's points, with normal noise of that class's spread."""
    X, y = [], []
    for c, points in enumerate(classes):
        for point in points:
            X.append([x + spreads[c] * generator.normal() for x in point])
            y.append(c)
    order = permutation(len(y), shuffle, generator)
    return results.result(picked(X, order)), results.result(picked(y, order))
