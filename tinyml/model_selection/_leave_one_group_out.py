"""A fold for each group."""

from tinyml.model_selection._k_fold import KFold
from tinyml.model_selection._rows import by_label, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Column


class LeaveOneGroupOut(KFold):
    """A fold for each group, in their sorted order. It has no parameters."""

    _PARAMS = ()

    def __init__(self) -> None:
        KFold.__init__(self, 2)

    def _deal(
        self, order: "list[int]", y: "Column | None", groups: "Column | None"
    ) -> "list[list[int]]":
        names = listed(groups, len(order), "groups")
        members = by_label(names, order)
        self._count(len(members), "groups")
        return sorted(members, key=lambda rows: names[rows[0]])
