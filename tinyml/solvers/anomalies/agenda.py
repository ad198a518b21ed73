"""Work that is done a little at a time. A generator would serve, but Monty has none."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence


class _Loop:
    def __init__(self, step: "Callable[[int], None]", items: "Sequence[int]", effort: int) -> None:
        self.step, self.items, self.effort = step, items, effort
        self.n_done = 0


class Agenda:
    """Steps that wait for their turn. Those that a step adds are done, in order, right after it.

    A step's `effort` is a guess at its time, in thousands of instructions on a chip. It is never
    measured, so every platform pauses at the same step.
    """

    def __init__(self) -> None:
        self.waiting: list[_Loop] = []  # the next is last
        self.added: list[_Loop] = []

    def each(self, step: "Callable[[int], None]", items: "Sequence[int]", effort: int) -> None:
        """Add `step(item)` for each item. The list may grow or shrink until its last step."""
        self.added.append(_Loop(step, items, effort))

    def once(self, step: "Callable[[], None]", effort: int) -> None:
        self.each(lambda _: step(), (0,), effort)

    def work(self, allowance: float) -> bool:
        """Do as many steps as the allowance covers, and at least one. True once all are done."""
        spent = 0
        while self.added or self.waiting:
            while self.added:
                self.waiting.append(self.added.pop())
            loop = self.waiting[-1]
            if loop.n_done >= len(loop.items):
                self.waiting.pop()
            elif spent and spent + loop.effort > allowance:
                return False
            else:
                spent += loop.effort
                loop.step(loop.items[loop.n_done])
                loop.n_done += 1
        return True
