"""A classification problem with informative, redundant and useless features (Guyon, 2003)."""

from tinyml.core.arrays import results
from tinyml.core.checks import checked_row, plain
from tinyml.core.generator import Generator
from tinyml.core.params import check_flag, check_integer, check_real, check_that
from tinyml.datasets._draws import check_table, normals, permutation, picked, times, uniforms
from tinyml.model_selection._rows import seeded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Values


def make_classification(
    n_samples: int = 100,
    n_features: int = 20,
    *,
    n_informative: int = 2,
    n_redundant: int = 2,
    n_repeated: int = 0,
    n_classes: int = 2,
    n_clusters_per_class: int = 2,
    weights: "Values | None" = None,
    flip_y: float = 0.01,
    class_sep: float = 1.0,
    hypercube: bool = True,
    shift: "float | Values | None" = 0.0,
    scale: "float | Values | None" = 1.0,
    shuffle: bool = True,
    random_state: "int | None" = None,
) -> "tuple[Array[list[float]], Array[int]]":
    """X and y, where each class is some skewed normal clouds at the corners of a hypercube.

    n_informative  the hypercube's dimensions. These features come first, unless `shuffle`.
    n_redundant    the next features, which are linear in those
    n_repeated     the next, which are copies. All further features are noise.
    weights        each class's share of the rows; the last may be left out
    flip_y         the share of labels that are drawn anew
    class_sep      half the hypercube's side. Without `hypercube`, its corners are moved at random.
    shift, scale   are added to the features, and then multiply them; None draws them
    """
    check_table(n_samples, n_features, shuffle)
    check_integer("n_informative", n_informative, 1, n_features)
    check_integer("n_redundant", n_redundant, 0)
    check_integer("n_repeated", n_repeated, 0)
    check_integer("n_classes", n_classes, 1)
    check_integer("n_clusters_per_class", n_clusters_per_class, 1)
    check_real("flip_y", flip_y, 0, 1)
    check_real("class_sep", class_sep, 0)
    check_flag("hypercube", hypercube)
    n_useful, n_clusters = n_informative + n_redundant, n_classes * n_clusters_per_class
    if n_useful + n_repeated > n_features:
        raise ValueError("n_informative + n_redundant + n_repeated is more than n_features")
    if n_clusters > 2 ** min(n_informative, 24):
        raise ValueError("n_classes * n_clusters_per_class is more than 2**n_informative")

    generator = seeded(random_state)
    sizes = _cluster_sizes(n_samples, _shares(weights, n_classes), n_clusters_per_class)
    centres = _centres(n_clusters, n_informative, class_sep, hypercube, generator)
    mixtures = [uniforms(n_informative, -1, 1, generator) for _ in range(n_redundant)]
    repeated = [generator.below(n_useful) for _ in range(n_repeated)]
    shifts = _for_each_feature(shift, uniforms(n_features, -class_sep, class_sep, generator))
    scales = _for_each_feature(scale, uniforms(n_features, 1, 101, generator))
    columns = permutation(n_features, shuffle, generator)
    X, y = [], []
    for cluster, centre in enumerate(centres):
        skew = [uniforms(n_informative, -1, 1, generator) for _ in centre]
        for _ in range(sizes[cluster]):
            row = [a + b for a, b in zip(centre, times(skew, normals(n_informative, generator)))]
            row += times(mixtures, row)
            row += picked(row, repeated)
            row += normals(n_features - len(row), generator)
            X.append([(row[j] + shifts[j]) * scales[j] for j in columns])
            is_flipped = generator.uniform() < flip_y
            y.append(generator.below(n_classes) if is_flipped else cluster % n_classes)
    order = permutation(n_samples, shuffle, generator)
    return results.result(picked(X, order)), results.result(picked(y, order))


def _shares(weights: "Values | None", n_classes: int) -> "list[float]":
    shares = [1.0] * n_classes if weights is None else list(weights)
    for share in shares:
        check_real("weights", share, 0)
    if len(shares) == n_classes - 1:
        shares.append(max(0.0, 1.0 - sum(shares)))
    holds = len(shares) == n_classes and sum(shares) > 0
    check_that(holds, "weights", weights, "the shares of %d classes" % n_classes)
    return [share / sum(shares) for share in shares]


def _cluster_sizes(n_samples: int, shares: "list[float]", per_class: int) -> "list[int]":
    """The clusters go round the classes, and so do the rows that are left over."""
    sizes = [int(n_samples * share / per_class + 0.001) for share in shares * per_class]
    for i in range(n_samples - sum(sizes)):
        sizes[i % len(sizes)] += 1
    return sizes


def _centres(
    count: int, d: int, half_side: float, hypercube: bool, generator: Generator
) -> "list[list[float]]":
    """Different corners. Without `hypercube`, each corner and each axis shrinks at random."""
    corners: list[list[int]] = []
    while len(corners) < count:
        signs = [2 * generator.below(2) - 1 for _ in range(d)]
        if signs not in corners:
            corners.append(signs)
    least = 1.0 if hypercube else 0.0
    axes, reaches = uniforms(d, least, 1, generator), uniforms(count, least, 1, generator)
    return [
        [half_side * sign * axis * reach for sign, axis in zip(signs, axes)]
        for signs, reach in zip(corners, reaches)
    ]


def _for_each_feature(given: "float | Values | None", drawn: "list[float]") -> "Values":
    if given is None:
        return drawn
    values = plain(given)
    return checked_row(
        values if isinstance(values, (list, tuple)) else [values] * len(drawn), len(drawn), 0, "d"
    )
