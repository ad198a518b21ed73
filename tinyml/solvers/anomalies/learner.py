"""Learning the modes of a stream of normal rows, in fixed memory.

Rows gather in a block, because modes can be told apart only among many rows. A review adds the
block to a copy of the summary of all earlier blocks, and draws the model's boxes from that draft.
When the block is full the draft becomes the summary, and the block starts again. It keeps its
latest strays, so that a rare mode can gather enough rows.
"""

from tinyml.core.buffers import copy, packed, zeros
from tinyml.core.progress import commit
from tinyml.matrix import Matrix
from tinyml.models.modes import ModesModel
from tinyml.solvers.anomalies.grouping import SMALLEST_MODE
from tinyml.solvers.anomalies.summary import ModeSummary, summary_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Row

REVIEW_EVERY = 16  # rows, at most; and after each row while it has seen fewer than twice this


def learner_bytes(d: int, max_modes: int, block_size: int) -> int:
    return 4 * d * (block_size + 4 * max_modes) + 2 * summary_bytes(d, max_modes)


class ModeLearner:
    """The block has `n_rows` rows, and the model has yet to see the last `n_unseen` of them."""

    def __init__(self, d: int, max_modes: int, block_size: int) -> None:
        size = max_modes * d
        self.block = Matrix(block_size, d)
        self.n_rows = self.n_unseen = 0
        self.summary, self.draft = ModeSummary(d, max_modes), ModeSummary(d, max_modes)
        self.model = ModesModel(d, 0, zeros("f", size), zeros("f", size))
        self.centres, self.radii = zeros("f", size), zeros("f", size)  # the draft's boxes

    def is_due(self, row: "Row") -> bool:
        """Whether to review once it has this row: if young, behind, or about to call it a fault."""
        young = self.n_rows + sum(self.summary.counts) < 2 * REVIEW_EVERY
        return young or self.n_unseen + 1 >= REVIEW_EVERY or self.model.apply(row)[0] <= 0

    def add(self, row: "Row", rate: float, review: bool) -> None:
        """Take a row, or if that fails change nothing. A full block is reviewed in any case."""
        self.block._store(self.n_rows, row)
        n_rows, n_unseen = self.n_rows + 1, self.n_unseen + 1
        if review or n_rows == self.block.capacity:
            self._review(n_rows, rate)
            return

        def change() -> None:
            self.n_rows, self.n_unseen = n_rows, n_unseen

        commit(change, 0)

    def _review(self, n_rows: int, rate: float) -> None:
        block, draft, model, d = self.block, self.draft, self.model, self.block.n_features
        draft.become(self.summary)
        strays = draft.absorb(block, n_rows)
        n_modes, full = draft.boxes(rate, self.centres, self.radii), n_rows == block.capacity
        kept = packed("f", [x for i in strays[1 - SMALLEST_MODE :] for x in block._row(i)])

        def change() -> None:
            copy(model.centres, 0, self.centres, 0, n_modes * d)
            copy(model.radii, 0, self.radii, 0, n_modes * d)
            model.n_modes = n_modes
            if full:
                self.summary.become(draft)
                copy(block.data, 0, kept, 0, len(kept))
            self.n_rows, self.n_unseen = len(kept) // d if full else n_rows, 0

        commit(change)
