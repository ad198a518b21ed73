"""The stage that multiplies features together."""

from tinyml.core.checks import TRANSFORMED, checked_row
from tinyml.models.stage import Record, Transform, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Layout, Row, Values

MAX_DEGREE = 64


def n_terms(d: int, degree: int, distinct: bool, bias: bool) -> int:
    """The number of products of up to `degree` of d features, which are `distinct` or not."""
    total, count = int(bias), 1
    for r in range(1, degree + 1):
        count = count * (d - r + 1 if distinct else d + r - 1) // r
        total += count
    return total


class Polynomial(Transform):
    """With `bias` a 1; then the products by degree, each in dictionary order of its factors."""

    kind = 3

    def __init__(self, n_inputs: int, degree: int, distinct: bool, bias: bool) -> None:
        self.n_inputs = n_inputs
        self.n_outputs = n_terms(n_inputs, degree, distinct, bias)
        self.degree = degree
        self.distinct = distinct
        self.bias = bias

    def apply(self, row: "Values") -> "Row":
        d = self.n_inputs
        terms = ([1.0] if self.bias else []) + list(row)
        # starts[j] is where the last degree's terms that begin with feature j begin.
        starts = list(range(len(terms) - d, len(terms) + 1))
        for _ in range(1, self.degree):
            end = starts[d]
            for j in range(d):
                first = starts[j + 1 if self.distinct else j]
                starts[j] = len(terms)
                terms += [row[j] * term for term in terms[first:end]]
            starts[d] = len(terms)
        return checked_row(terms, len(terms), TRANSFORMED)

    def record(self) -> Record:
        sizes = [self.n_inputs, self.n_outputs, self.degree, int(self.distinct), int(self.bias)]
        return Record(self.kind, sizes, [])


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 5, "polynomial")
    n_inputs, n_outputs, degree, distinct, bias = sizes
    require(0 < degree <= MAX_DEGREE and distinct < 2 and bias < 2, "polynomial")
    require(n_outputs == n_terms(n_inputs, degree, bool(distinct), bool(bias)), "polynomial")
    return []


def from_record(record: Record) -> Polynomial:
    n_inputs, _, degree, distinct, bias = record.sizes
    return Polynomial(n_inputs, degree, bool(distinct), bool(bias))
