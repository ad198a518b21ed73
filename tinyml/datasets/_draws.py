"""The random draws from which tables are made."""

from tinyml.core.generator import Generator
from tinyml.core.params import check_flag, check_integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import T

MAX_CELLS = 1 << 26


def check_table(n_samples: int, n_features: int, shuffle: bool) -> None:
    check_integer("n_samples", n_samples, 1)
    check_integer("n_features", n_features, 1)
    check_flag("shuffle", shuffle)
    if n_samples * n_features > MAX_CELLS:
        raise ValueError("that would be %d cells; the limit is 2**26" % (n_samples * n_features))


def normals(count: int, generator: Generator) -> "list[float]":
    return [generator.normal() for _ in range(count)]


def uniforms(count: int, low: float, high: float, generator: Generator) -> "list[float]":
    return [low + (high - low) * generator.uniform() for _ in range(count)]


def permutation(count: int, shuffle: bool, generator: Generator) -> "list[int]":
    """The numbers below `count`: in a random order, if `shuffle`."""
    order = list(range(count))
    if shuffle:
        generator.shuffle(order, count)
    return order


def picked(items: "list[T]", order: "list[int]") -> "list[T]":
    return [items[i] for i in order]


def times(matrix: "list[list[float]]", vector: "list[float]") -> "list[float]":
    return [sum([a * x for a, x in zip(row, vector)]) for row in matrix]
