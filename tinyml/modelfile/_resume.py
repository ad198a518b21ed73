"""The section from which learning resumes: each step's parameters, counts and working buffers.

It is a run of arrays, each after its typecode and length. A step has a text of tagged words, then
the real numbers that they refer to, then its buffers. docs/spec/format.md has the details.
"""

from tinyml.core.buffers import ITEM_BYTES
from tinyml.core.checks import plain
from tinyml.core.progress import commit
from tinyml.models.stage import require
from tinyml.modelfile._records import check_finite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, Protocol, TypeAlias

    from tinyml.core.hints import Ints, Values
    from tinyml.models.predictor import Fitted, Predictor
    from tinyml.models.stage import Stage

    Buffer: TypeAlias = tuple[str, Values]  # with its typecode

    class State(Protocol):
        """What this file needs of base/state.py, which is in a later layer."""

        n_steps: int
        adapts: bool

        def buffers(self) -> Sequence[Buffer]: ...

        def fits(self, saved: Sequence[Buffer]) -> bool: ...

        def restore(self, saved: Sequence[Buffer]) -> None: ...

    class Step(Protocol):
        """Likewise, of base/estimator.py."""

        _state: Any

        def get_params(self) -> dict[str, object]: ...

        def set_params(self, **params: object) -> object: ...

        def _check_params(self) -> None: ...

        def _apply_params(self) -> None: ...

        def _can_resume(self) -> bool: ...

        def _loaded(self, stages: list[Stage], learning: bool) -> State: ...

        def _publish(self) -> None: ...

    class Resumable(Fitted, Protocol):
        def _steps(self) -> Sequence[Step]: ...


def state_arrays(learner: object) -> "list[Buffer]":
    """The whole section."""
    arrays: list[Buffer] = []
    own = learner._saved_state() if hasattr(learner, "_saved_state") else _state_of(learner)
    for typecode, array in own:
        arrays += [("i", [ord(typecode), len(array)]), (typecode, array)]
    return arrays


def _state_of(learner: object) -> "list[Buffer]":
    if hasattr(learner, "best_estimator_"):  # a search is saved as its best estimator
        learner = learner.best_estimator_
    steps: Sequence[Step] = learner._steps() if hasattr(learner, "_steps") else []
    if not (steps and steps[-1]._can_resume()):
        last = steps[-1] if steps else learner
        raise ValueError("a %s cannot go on learning" % type(last).__name__)
    arrays: list[Buffer] = []
    for step in steps:
        step._check_params()  # a file whose parameters belie its buffers could not resume
        step._apply_params()
        state: State = step._state
        buffers = state.buffers()
        values: list[object] = [type(step).__name__, len(buffers), state.n_steps, state.adapts]
        params = step.get_params()
        for name in sorted(params):
            values += [name, params[name]]
        text, reals = _as_words(values)
        own: list[Buffer] = [("B", text), ("d", reals)]
        arrays += own + list(buffers)
    return arrays


def _as_words(values: "list[object]") -> "tuple[bytes, list[float]]":
    """A tuple or a dict is a word with its length, followed by the words of its items."""
    words: list[str] = []
    reals: list[float] = []
    for value in values:
        items = [value]
        if isinstance(value, dict):
            words.append("d%d" % len(value))
            items = [part for item in sorted(value.items()) for part in item]
        elif isinstance(value, (list, tuple)):
            words.append("t%d" % len(value))
            items = list(value)
        words += [_word(plain(item), reals) for item in items]
    return "\0".join(words).encode(), reals


def _word(value: object, reals: "list[float]") -> str:
    if value is None:
        return "n"
    if isinstance(value, bool):
        return "T" if value else "F"
    if isinstance(value, float):
        reals.append(value)
        return "f"
    if not isinstance(value, (int, str)) or "\0" in str(value):
        raise ValueError("cannot save the parameter value %r" % (value,))
    return ("s" if isinstance(value, str) else "i") + str(value)


def _from_words(text: "Values", reals: "list[float]") -> "list[Any]":
    """The words' values, read backwards so that a tuple or dict finds its items ready."""
    values: list[object] = []
    for word in reversed(str(bytes(map(int, text)), "utf-8").split("\0")):
        tag, rest = word[0], word[1:]
        if tag == "t":
            values.append(tuple([values.pop() for _ in range(int(rest))]))
        elif tag == "d":
            items = [values.pop() for _ in range(2 * int(rest))]
            values.append(dict(zip(items[::2], items[1::2])))
        elif tag == "s":
            values.append(rest)
        elif tag == "i":
            values.append(int(rest))
        elif tag == "f":
            values.append(reals.pop())
        else:
            values.append({"n": None, "T": True, "F": False}[tag])
    values.reverse()
    return values


def read_arrays(read: "Callable[[str, int], Ints]", size: int) -> "list[Buffer]":
    """The arrays in a section of `size` bytes. `read(typecode, length)` gives the next one."""
    arrays: list[Buffer] = []
    while size:
        code, length = read("i", 2)
        require(0 < code < 128 and chr(code) in ITEM_BYTES, "state")
        size -= 8 + length * ITEM_BYTES[chr(code)]
        require(length >= 0 and size >= 0, "state")
        arrays.append((chr(code), read(chr(code), length)))
    return arrays


def restore(into: "Resumable", saved: "Predictor", arrays: "list[Buffer]") -> None:
    """Rebuild each step beside the given one, so that a file that does not fit changes nothing."""
    if not arrays:
        raise ValueError("this file cannot resume: it was saved without resumable=True")
    steps = into._steps() if hasattr(into, "_steps") else ()
    if not steps:
        raise ValueError("cannot load into a %s: it is no estimator" % type(into).__name__)
    if hasattr(into, "refit"):
        raise ValueError("cannot load into a search: load into an estimator like its best one")
    stages, rebuilt = list(saved.stages), []
    for step in steps:
        if not arrays:
            raise ValueError("the file holds fewer steps than the estimator to load into")
        try:
            rebuilt.append(_rebuilt(type(step), stages, arrays))
        except (IndexError, KeyError, TypeError, AttributeError):
            raise ValueError("invalid model: bad state")
    if arrays:
        raise ValueError("the file holds more steps than the estimator to load into")

    rebuilt[0]._state.predictor.column_names = saved.column_names
    changes = [(step, fresh, fresh.get_params()) for step, fresh in zip(steps, rebuilt)]

    def change() -> None:
        for step, fresh, params in changes:
            step.set_params(**params)
            step._state = fresh._state
            step._publish()
        into._predictor().recipe_json = saved.recipe_json

    commit(change, 2048)  # for the arguments, and a pipeline's joined predictor


def _rebuilt(kind: "type[Step]", stages: "list[Stage]", arrays: "list[Buffer]") -> "Step":
    """A new estimator of this class. It takes its own from the start of both lists."""
    (_, text), (_, reals) = arrays.pop(0), arrays.pop(0)
    name, n_buffers, n_steps, adapts, *params = _from_words(text, list(reals))
    if name != kind.__name__:
        raise ValueError("the file holds a %s, not a %s" % (name, kind.__name__))
    require(isinstance(n_steps, int), "state")
    buffers = [arrays.pop(0) for _ in range(n_buffers)]
    for _, values in buffers:
        check_finite(values)
    step = kind(**dict(zip(params[::2], params[1::2])))
    own = step.get_params()
    if buffers and "capacity" in own:  # None leaves it to the fit, so ask the store's stamps
        _, stamps = buffers[2]
        step.set_params(capacity=len(stamps))
    state = step._state = step._loaded(stages, bool(buffers))
    step.set_params(**own)
    if not state.fits(buffers):
        raise ValueError("invalid model: the state does not match the parameters")
    state.restore(buffers)
    state.n_steps, state.adapts = n_steps, bool(adapts)
    return step
