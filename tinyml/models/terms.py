"""The terms of a kernel model, whose outputs share one pool of vectors."""

from tinyml.models.stage import require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Ints


class Terms:
    """Output m is biases[m] + sum_t coefs[t] K(vector number index[t], x).

    Its terms t run from starts[m] up to starts[m + 1].
    """

    def __init__(self, starts: "Ints", index: "Ints", coefs: "Floats", biases: "Floats") -> None:
        self.starts = starts
        self.index = index
        self.coefs = coefs
        self.biases = biases

    def nbytes(self) -> int:
        return 4 * len(self.starts) + 6 * len(self.coefs) + 4 * len(self.biases)


def check_terms(starts: "Ints", index: "Ints", n_vectors: int) -> None:
    for m in range(1, len(starts)):
        require(starts[m - 1] <= starts[m], "terms")
    require(starts[0] == 0 and starts[-1] == len(index), "terms")
    require(not len(index) or max(index) < n_vectors, "terms")
