"""Writing the section from which learning resumes: each step's parameters, counts and buffers.

It is a run of arrays, each after its typecode and length. A step has a text of tagged words, then
the real numbers that they refer to, then its buffers. docs/format.md has the details.
"""

from tinyml.core import packed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Data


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
    steps = [step for _, step in getattr(learner, "steps", [("", learner)])]
    if not hasattr(steps[-1], "_kept"):
        raise ValueError("a %s cannot go on learning" % type(steps[-1]).__name__)
    for step in steps:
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
