"""Adding a block of rows to a summary, and drawing the boxes, in steps that are each short.

The rows are parted into groups. A group that is large and distinct enough starts a mode, with its
core. All other rows are loose, and go one by one to the likeliest mode that is near enough. Those
that have none are strays, and are left out unless they are many.

The search for groups is most of the work. A review can be given boxes that are `known` already. The
rows that lie in just one of them are then taken for its group, and only the others are searched.
"""

from math import log

from tinyml.core.buffers import packed
from tinyml.core.generator import Generator
from tinyml.solvers.anomalies.agenda import Agenda
from tinyml.solvers.anomalies.cuts import SMALLEST_MODE, STRAY
from tinyml.solvers.anomalies.grouping import (
    STEP_EFFORT,
    Group,
    Grouping,
    column_of,
    deviation_of,
    moments_of,
)
from tinyml.solvers.anomalies.summary import HoldOut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Values
    from tinyml.matrix import Matrix
    from tinyml.models.modes import ModesModel
    from tinyml.solvers.anomalies.summary import ModeSummary

DISTINCT = 3.0  # a new mode lies this many of its own deviations from each other, in some column
MOST_STRAYS = 2 * SMALLEST_MODE  # more than this in one block are no accident

# The effort for each value: to measure steps, take moments, and test it against a box;
STEPS_EFFORT, MOMENTS_EFFORT, INSIDE_EFFORT = 5, 7, 4
# and to score it in a mode, hold it out, and draw a box.
SCORE_EFFORT, HOLD_EFFORT, BOX_EFFORT = 5, 22, 30


class Review:
    """Once its `agenda` is done, `draft` holds the first n rows of X too, and `boxes` are drawn.

    A row that comes later can still be added to `loose`, and counts if its turn has not passed.
    """

    def __init__(
        self,
        X: "Matrix",
        n: int,
        known: "ModesModel | None",
        draft: "ModeSummary",
        boxes: "ModesModel",
        rate: float,
    ) -> None:
        self.X, self.draft, self.d = X, draft, X.n_features
        self.rows = list(range(n))
        self.loose: list[int] = []
        self.strays: list[int] = []
        self.nearest: list[int] = []  # each stray's mode
        self.founders: list[list[int]] = [[] for _ in draft.counts]
        self.joining: list[list[int]] = [[] for _ in draft.counts]
        self.deviations: list[Values] = []  # each mode's, before any loose row joins it
        self.distances: list[float] = []  # of the group in hand from each mode

        self.agenda = agenda = Agenda()
        self.grouping = Grouping(agenda, X, draft.floors)
        agenda.once(self._shuffle, STEP_EFFORT + STEPS_EFFORT * n)
        agenda.each(self._measure_steps, range(self.d), STEP_EFFORT + STEPS_EFFORT * n)
        agenda.once(lambda: self._plan_search(known), STEP_EFFORT)
        agenda.once(self._plan_groups, STEP_EFFORT + SCORE_EFFORT * n)
        agenda.once(self._plan_loose_rows, STEP_EFFORT)
        agenda.once(self._house_strays, STEP_EFFORT)
        agenda.each(self._plan_mode, range(len(draft.counts)), STEP_EFFORT)
        agenda.once(lambda: self._plan_boxes(boxes, rate), 10 * STEP_EFFORT)

    def _shuffle(self) -> None:
        """A board's `sorted` takes quadratic time on values that are in order already."""
        Generator(0).shuffle(self.rows, len(self.rows))

    def _measure_steps(self, j: int) -> None:
        in_turn = column_of(self.X, range(len(self.rows)), j)
        self.draft.measure_steps(j, in_turn, sorted([in_turn[i] for i in self.rows]))

    def _plan_search(self, known: "ModesModel | None") -> None:
        if known is None:
            self.grouping.part(self.rows)
            return
        inside = [Group([]) for _ in range(known.n_modes)]
        others: list[int] = []

        def sort(i: int) -> None:
            row = self.X._row(i)
            homes = [group for box, group in enumerate(inside) if _lies_in(known, box, row)]
            (homes[0].members if len(homes) == 1 else others).append(i)

        def part_others() -> None:
            self.grouping.groups += [group for group in inside if group.members]
            self.grouping.part(others)

        self.agenda.each(sort, self.rows, STEP_EFFORT + INSIDE_EFFORT * self.d * known.n_modes)
        self.agenda.once(part_others, STEP_EFFORT)

    def _plan_groups(self) -> None:
        """The largest go first."""
        groups = self.grouping.groups
        keys = [(-len(group.members), min(group.members)) for group in groups]
        order = sorted(range(len(keys)), key=lambda k: keys[k])
        self.agenda.each(lambda k: self._plan_group(groups[k]), order, STEP_EFFORT)

    def _plan_group(self, group: "Group") -> None:
        n_modes, core = self.draft.n_modes(), group.core
        if n_modes and (n_modes == len(self.founders) or len(core) < SMALLEST_MODE):
            self.loose += group.members
            return
        self.distances = [0.0] * n_modes
        if n_modes:
            effort = STEP_EFFORT + MOMENTS_EFFORT * (len(core) + n_modes)
            self.agenda.each(lambda j: self._compare(core, j), range(self.d), effort)
        self.agenda.once(lambda: self._start_mode(group), STEP_EFFORT)

    def _compare(self, rows: "list[int]", j: int) -> None:
        mean, squares = moments_of(column_of(self.X, rows, j))
        deviation = deviation_of(mean, squares, len(rows), self.draft.floors[j])
        for mode, distance in enumerate(self.distances):
            shift = self.draft.means[mode * self.d + j] - mean
            self.distances[mode] = max(distance, abs(shift) / deviation)

    def _start_mode(self, group: "Group") -> None:
        """Glitches, or rows between two modes, spread so widely that they start none."""
        if all(distance > DISTINCT for distance in self.distances):
            mode = len(self.distances)
            self.founders[mode] = group.core
            self._plan_merge(mode, group.core)
            self.loose += sorted(set(group.members) - set(group.core))
        else:
            self.loose += group.members

    def _plan_merge(self, mode: int, rows: "list[int]") -> None:
        draft, before = self.draft, self.draft.counts[mode]
        draft.counts[mode] = before + len(rows)

        def merge(j: int) -> None:
            draft.merge(mode, j, before, column_of(self.X, rows, j))

        self.agenda.each(merge, range(self.d), STEP_EFFORT // 2 + MOMENTS_EFFORT * len(rows))

    def _plan_loose_rows(self) -> None:
        draft, effort = self.draft, SCORE_EFFORT * self.d

        def measure(mode: int) -> None:
            self.deviations.append(packed("f", draft.deviations(mode)))

        self.agenda.each(measure, range(draft.n_modes()), 3 * effort)
        self.agenda.each(self._place, self.loose, effort * (draft.n_modes() + 1))

    def _place(self, i: int) -> None:
        """A row's home is the likeliest mode within STRAY deviations.

        Nearness alone would give a narrow mode's rows to any wide one beside it.
        """
        row = self.X._row(i)
        scores = [self.draft.scores(mode, row, own) for mode, own in enumerate(self.deviations)]
        largest = [max(own) for own in scores]
        near = [mode for mode, score in enumerate(largest) if score < STRAY]
        if not near:
            self.strays.append(i)
            self.nearest.append(largest.index(min(largest)))
        elif len(near) == 1:
            self.joining[near[0]].append(i)
        else:
            effort = 2 * SCORE_EFFORT * self.d * len(near)
            self.agenda.once(lambda: self._join_likeliest(i, near, scores), effort)

    def _join_likeliest(self, i: int, near: "list[int]", scores: "list[list[float]]") -> None:
        _, home = min([(_surprise(scores[mode], self.deviations[mode]), mode) for mode in near])
        self.joining[home].append(i)

    def _house_strays(self) -> None:
        if len(self.strays) > MOST_STRAYS:
            spare = self.draft.n_modes()
            for i, nearest in zip(self.strays, self.nearest):
                self.joining[spare if spare < len(self.joining) else nearest].append(i)
            self.strays = []

    def _plan_mode(self, mode: int) -> None:
        if self.joining[mode]:
            self._plan_merge(mode, self.joining[mode])
        rows = self.founders[mode] + self.joining[mode]
        if rows and self.draft.counts[mode] >= 3:
            effort = HOLD_EFFORT * self.d + SCORE_EFFORT * len(rows)
            self.agenda.once(lambda: self._plan_hold_out(mode, rows), effort)

    def _plan_hold_out(self, mode: int, rows: "list[int]") -> None:
        held = HoldOut(self.draft, mode)
        self.agenda.each(lambda i: held.record(self.X._row(i)), sorted(rows), HOLD_EFFORT * self.d)

    def _plan_boxes(self, boxes: "ModesModel", rate: float) -> None:
        draft, n_modes = self.draft, self.draft.n_modes()
        levels, boxes.n_modes = draft.levels(rate), 0
        effort = self.d * (BOX_EFFORT + 3 * SCORE_EFFORT * n_modes)
        self.agenda.each(lambda mode: draft.draw(mode, levels, boxes), range(n_modes), effort)


def _lies_in(boxes: "ModesModel", box: int, row: "Values") -> bool:
    centres, radii = boxes.centres, boxes.radii
    for at, value in enumerate(row, box * boxes.n_inputs):
        if abs(value - centres[at]) >= radii[at]:
            return False
    return True


def _surprise(scores: "Values", deviations: "Values") -> float:
    """Minus the logarithm of a row's likelihood, but for a constant."""
    return sum([z * z / 2 + log(s) for z, s in zip(scores, deviations)])
