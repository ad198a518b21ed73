"""The section from which learning resumes: each step's parameters, counts and working buffers.

It is a run of arrays, each after its typecode and length. A step has a text of tagged words, then
the real numbers that they refer to, then its buffers. docs/format.md has the details.
"""

from tinyml.core import ITEM_BYTES, packed
from tinyml.modelfile._schema import require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data

CONSTANTS = {"n": None, "T": True, "F": False}


def _steps(learner: "Data") -> "list[Data]":
    steps = [step for _, step in learner.steps] if hasattr(learner, "steps") else [learner]
    if not hasattr(steps[-1], "_kept"):
        raise ValueError("a %s cannot go on learning, or resume" % type(steps[-1]).__name__)
    return steps


def _word(value: "Data", reals: "list[float]") -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    if value is None or isinstance(value, bool):
        return "n" if value is None else "FT"[value]
    if isinstance(value, float):
        reals.append(value)
        return "f"
    if not isinstance(value, (int, str)) or "\0" in str(value):
        raise ValueError("cannot save the parameter value %r" % (value,))
    return ("s" if isinstance(value, str) else "i") + str(value)


def state_pieces(learner: "Data") -> "list[Data]":
    arrays: list[Data] = []
    for step in _steps(learner):
        kept, params = step._kept() if step._live else [], step.get_params()
        reals: list[float] = []
        words = [
            _word(v, reals) for v in (type(step).__name__, len(kept), step._seen, step._adapts)
        ]
        for name in sorted(params):
            value = params[name]
            words.append("s" + name)
            if isinstance(value, dict):
                words.append("d%d" % len(value))
                items = [part for item in sorted(value.items()) for part in item]
            elif isinstance(value, (list, tuple)):
                words.append("t%d" % len(value))
                items = list(value)
            else:
                items = [value]
            words += [_word(item, reals) for item in items]
        arrays += [("B", "\0".join(words).encode()), ("d", reals)] + kept
    pieces: list[Data] = []
    for typecode, values in arrays:
        pieces.append(("i", 2, packed("i", [ord(typecode), len(values)])))
        values = packed(typecode, values) if isinstance(values, list) else values
        pieces.append(values if isinstance(values, bytes) else (typecode, len(values), values))
    return pieces


def read_state(source: "Data", size: int) -> "list[Data]":
    arrays = []
    while size:
        code, length = source.array("i", 2) if size >= 8 else (0, 0)
        require(0 < code < 128 and chr(code) in ITEM_BYTES, "state")
        size -= 8 + length * ITEM_BYTES[chr(code)]
        require(length >= 0 and size >= 0, "state")
        arrays.append((chr(code), source.array(chr(code), length)))
    return arrays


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
            values.append(CONSTANTS[tag])
    values.reverse()
    return values


def restore(into: "Data", fitted: "Data", state: "Data") -> "Data":
    """Rebuild each step beside the given one, so that a file that does not fit changes nothing."""
    if not state:
        raise ValueError("this file cannot resume: it was saved without resumable=True")
    steps, stages, rebuilt = _steps(into), list(fitted._stages), []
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
            require(False, "state")
        rebuilt.append(fresh)
    if state:
        raise ValueError("the file holds more steps than the estimator to load into")
    for step, fresh in zip(steps, rebuilt):
        for name, value in fresh.__dict__.items():
            setattr(step, name, value)
    into._predictor()._columns = fitted._columns
    return into
