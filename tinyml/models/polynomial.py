"""The stage that multiplies features together."""

from tinyml.core import checked_row
from tinyml.models import Stage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Row


def n_terms(d: int, degree: int, distinct: int, bias: int) -> int:
    """The number of products of up to `degree` of d features, which are `distinct` or not."""
    total, count = bias, 1
    for r in range(1, degree + 1):
        count = count * (d - r + 1 if distinct else d + r - 1) // r
        total += count
    return total


class Polynomial(Stage):
    """Perhaps a 1; then the products by degree, each degree in dictionary order of its factors."""

    kind = 3

    def apply(self, row: "Row") -> "Row":
        d, _, degree, distinct, bias = self.sizes
        terms = [1.0] * bias + list(row)
        # starts[j] is where the last degree's terms that begin with feature j begin.
        starts = list(range(bias, bias + d + 1))
        for _ in range(1, degree):
            end = starts[d]
            for j in range(d):
                first, starts[j] = starts[j + distinct], len(terms)
                terms += [row[j] * term for term in terms[first:end]]
            starts[d] = len(terms)
        return checked_row(terms, len(terms), -1)
