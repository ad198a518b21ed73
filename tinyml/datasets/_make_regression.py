"""A linear regression problem."""

from tinyml.core.arrays import results
from tinyml.core.params import check_choice, check_flag, check_integer, check_real
from tinyml.datasets._draws import check_table, normals, permutation, picked, times, uniforms
from tinyml.model_selection._rows import seeded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.arrays import Array
    from tinyml.core.hints import Label, Scores


def make_regression(
    n_samples: int = 100,
    n_features: int = 100,
    *,
    n_informative: int = 10,
    n_targets: int = 1,
    bias: float = 0.0,
    effective_rank: None = None,
    noise: float = 0.0,
    shuffle: bool = True,
    coef: bool = False,
    random_state: "int | None" = None,
) -> "tuple[Array[Label], ...]":
    """Standard normal X, and y = w . x + bias + noise; with `coef`, also w.

    `n_informative` weights lie between 0 and 100, and the others are 0. Those come first, unless
    `shuffle`. `noise` is a standard deviation. With several targets, each feature has a list of
    weights, and each row a list of targets.
    """
    check_table(n_samples, n_features, shuffle)
    check_integer("n_informative", n_informative, 0)
    check_integer("n_targets", n_targets, 1, 1024)
    check_real("bias", bias)
    check_choice("effective_rank", effective_rank, None)
    check_real("noise", noise, 0)
    check_flag("coef", coef)
    generator, n_used = seeded(random_state), min(n_informative, n_features)
    columns = permutation(n_features, shuffle, generator)
    unused = [0.0] * (n_features - n_used)
    W = [picked(uniforms(n_used, 0, 100, generator) + unused, columns) for _ in range(n_targets)]
    X = [normals(n_features, generator) for _ in range(n_samples)]
    Y = [[sum_ + bias + noise * generator.normal() for sum_ in times(W, row)] for row in X]
    y: Scores = Y if n_targets > 1 else [targets[0] for targets in Y]
    w: Scores = [list(weights) for weights in zip(*W)] if n_targets > 1 else W[0]
    return tuple([results.figure(each) for each in ((X, y, w) if coef else (X, y))])
