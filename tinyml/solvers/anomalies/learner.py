"""Learning the modes of a stream of normal rows, in fixed memory.

Rows gather in a block, because modes can be told apart only among many rows. A review adds the
block to a copy of the summary of all earlier blocks, and draws the model's boxes from that draft.
When the block is full the draft becomes the summary, and the block starts again. It keeps its
latest strays, so that a rare mode can gather enough rows.

A review takes a board seconds. So there a row that comes alone only gives it a turn, and rows that
come while a full block is reviewed wait in a queue. The blocks are thus the same however the rows
come, and only the boxes lag behind. So that they lag less, the review of a block that is not yet
full starts from the model's boxes, unless the rows are few.

A review depends only on what is saved. So it is itself never saved or mended: after a load or a
failure, its turns are taken again.
"""

from tinyml.core.buffers import INFINITY, copy, packed, zeros
from tinyml.core.platform import ON_BOARD
from tinyml.core.progress import commit
from tinyml.matrix import Matrix
from tinyml.models.modes import ModesModel
from tinyml.solvers.anomalies.alarm_level import N_BINS
from tinyml.solvers.anomalies.cuts import SMALLEST_MODE
from tinyml.solvers.anomalies.review import Review
from tinyml.solvers.anomalies.summary import ModeSummary, summary_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Row

REVIEW_EVERY = 16  # rows, at most; and after each row while it has seen fewer than twice this
IN_TURNS = ON_BOARD
TURN_EFFORT, TURN_WIDTH = 8300, 18  # a turn's allowance, which grows with rows wider than this
FEW_ROWS = 64  # of that width or more


def learner_bytes(d: int, max_modes: int, block_size: int) -> int:
    n_rows = 2 * block_size - SMALLEST_MODE + 4 * max_modes
    return 4 * d * n_rows + 2 * summary_bytes(d, max_modes)


class ModeLearner:
    """It holds `n_rows` rows, of which the last `n_unseen` have come since a review last began.

    While it `is_reviewing`, that review has had one turn more than `n_unseen`.
    """

    def __init__(self, d: int, max_modes: int, block_size: int) -> None:
        self.block, n_queued = Matrix(block_size, d), block_size - SMALLEST_MODE
        self.queue = Matrix(n_queued, d, "f", self.block.data[: n_queued * d])
        self.n_rows = self.n_unseen = 0
        self.is_reviewing = False
        self.review: Review | None = None
        size = max_modes * d
        blank = zeros("f", max(size, N_BINS))  # a board copies zeros far sooner than it makes them
        self.summary = ModeSummary(d, max_modes, blank)
        self.draft = ModeSummary(d, max_modes, blank)
        self.model = ModesModel(d, 0, blank[:size], blank[:size])
        self.boxes = ModesModel(d, 0, blank[:size], blank[:size])  # the draft's

    def add_one(self, row: "Row", rate: float) -> None:
        """Take a row and give any review a turn, or if that fails change nothing."""
        n_rows, n_unseen, size = self.n_rows + 1, self.n_unseen + 1, self.block.capacity
        if n_rows > size:
            self.queue._store(self.n_rows - size, row)
        else:
            self.block._store(self.n_rows, row)
        if n_rows == size or (not self.is_reviewing and self._is_due(row)):
            review, n_unseen = self._begin_alone(n_rows, rate), 0
        elif self.is_reviewing:
            review = self._resume(rate)
        else:
            self._note(n_rows, n_unseen, None)
            return
        can_wait = IN_TURNS and self.model.n_modes and n_rows < size + self.queue.capacity
        if self._turn(review, n_rows, n_unseen) or not can_wait:
            self._finish(review, n_rows, n_unseen)
        else:
            self._note(n_rows, n_unseen, review)

    def add_in_bulk(self, row: "Row", rate: float, is_last: bool) -> None:
        """Take a row, and do at once the review of a full block, or that after the last row."""
        if self.n_rows >= self.block.capacity:
            self._finish(self._resume(rate), self.n_rows, self.n_unseen)
        self.block._store(self.n_rows, row)
        n_rows = self.n_rows + 1
        if is_last or n_rows == self.block.capacity:
            self._finish(self._begin(n_rows, rate, None), n_rows, 0)
        else:
            self._note(n_rows, self.n_unseen + 1, None)

    def take_up_review(self, rate: float) -> None:
        """Go on with the review that was under way when the counts and rows were saved."""
        self._note(self.n_rows, self.n_unseen, self._resume(rate))

    def _is_due(self, row: "Row") -> bool:
        """Whether to review once it has this row: if young, behind, or about to call it a fault."""
        young = self.n_rows + sum(self.summary.counts) < 2 * REVIEW_EVERY
        return young or self.n_unseen + 1 >= REVIEW_EVERY or self.model.apply(row)[0] <= 0

    def _begin(self, n_rows: int, rate: float, known: "ModesModel | None") -> Review:
        self.review = None
        self.draft.become(self.summary)
        return Review(self.block, n_rows, known, self.draft, self.boxes, rate)

    def _begin_alone(self, n_rows: int, rate: float) -> Review:
        """The review for a row that has come alone."""
        are_few = n_rows * min(self.block.n_features, TURN_WIDTH) <= FEW_ROWS * TURN_WIDTH
        afresh = are_few or n_rows == self.block.capacity or not IN_TURNS
        return self._begin(n_rows, rate, None if afresh else self.model)

    def _resume(self, rate: float) -> Review:
        """The review under way. It is let go, since a step that fails would leave it unsound."""
        review, self.review = self.review, None
        if review is None:
            first = self.n_rows - self.n_unseen
            review = self._begin_alone(first, rate)
            for n_unseen in range(self.n_unseen + 1):
                self._turn(review, first + n_unseen, n_unseen)
        return review

    def _turn(self, review: Review, n_rows: int, n_unseen: int) -> bool:
        """True once the review is done. Unless the block is full, the new row may yet be in it."""
        if n_unseen and n_rows < self.block.capacity:
            review.loose.append(n_rows - 1)
        return review.agenda.work(TURN_EFFORT * max(self.block.n_features / TURN_WIDTH, 1))

    def _note(self, n_rows: int, n_unseen: int, review: "Review | None") -> None:
        def change() -> None:
            self.n_rows, self.n_unseen = n_rows, n_unseen
            self.review, self.is_reviewing = review, review is not None

        commit(change, 0)

    def _finish(self, review: Review, n_rows: int, n_unseen: int) -> None:
        review.agenda.work(INFINITY)
        block, boxes, model, d = self.block, self.boxes, self.model, self.block.n_features
        full = n_rows >= block.capacity
        strays = sorted(review.strays)[1 - SMALLEST_MODE :] if full else []
        kept = packed("f", [x for i in strays for x in block._row(i)])

        def change() -> None:
            copy(model.centres, 0, boxes.centres, 0, boxes.n_modes * d)
            copy(model.radii, 0, boxes.radii, 0, boxes.n_modes * d)
            model.n_modes = boxes.n_modes
            if full:
                self.summary.become(self.draft)
                copy(block.data, 0, kept, 0, len(kept))
                copy(block.data, len(kept), self.queue.data, 0, n_unseen * d)
            self.n_rows = len(strays) + n_unseen if full else n_rows
            self.n_unseen, self.is_reviewing = n_unseen, False

        commit(change)
