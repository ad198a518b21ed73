"""Giving an estimator back the parameters and buffers that `_state.py` wrote."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


def _values(text: "Data", reals: "list[float]") -> "list[Data]":
    """The words' values, read backwards so that a tuple or dict finds its items ready."""
    values: list[Data] = []
    for word in reversed(str(bytes(text), "utf-8").split("\0")):
        tag, rest = word[0], word[1:]
        if tag in "td":
            items = [values.pop() for _ in range(int(rest) * (1 if tag == "t" else 2))]
            values.append(tuple(items) if tag == "t" else dict(zip(items[::2], items[1::2])))
        elif tag in "sif":
            values.append(rest if tag == "s" else int(rest) if tag == "i" else reals.pop())
        else:
            values.append({"n": None, "T": True, "F": False}[tag])
    values.reverse()
    return values


def restore(into: "Data", fitted: "Data", state: "Data") -> None:
    """Rebuild each step beside the given one, so that a file that does not fit changes nothing."""
    if not state:
        raise ValueError("this file cannot resume: it was saved without resumable=True")
    steps = [step for _, step in getattr(into, "steps", [("", into)])]
    stages, rebuilt = list(fitted._stages), []
    for step in steps:
        if not state:
            raise ValueError("the file holds fewer steps than the estimator to load into")
        try:
            values = _values(state.pop(0)[1], list(state.pop(0)[1]))
            name, count, seen, adapts = values[:4]
            kept = [state.pop(0) for _ in range(count)]
            if name != type(step).__name__:
                raise ValueError("the file holds a %s, not a %s" % (name, type(step).__name__))
            fresh = type(step)(**dict(zip(values[4::2], values[5::2])))
            own = [stages.pop(0)] if step._ROLE == "transformer" else stages
            fresh._resume(own, (seen + 0, bool(adapts)), kept)
        except (IndexError, KeyError, TypeError, AttributeError):
            raise ValueError("invalid model: bad state")
        rebuilt.append(fresh)
    if state:
        raise ValueError("the file holds more steps than the estimator to load into")
    for step, fresh in zip(steps, rebuilt):
        for name, value in fresh.__dict__.items():
            setattr(step, name, value)
    into._predictor()._columns = fitted._columns
