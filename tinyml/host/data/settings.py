"""What `train` was told besides the rows. It travels in the recipe, so a bundle can train alike."""

import ast
import math
from collections.abc import Sequence
from typing import NamedTuple

WORDS = {"true": True, "false": False, "none": None, "inf": math.inf}


class Settings(NamedTuple):
    """The values of --set, as they were typed, and of --scale and --seed."""

    assignments: Sequence[str] = ()
    scale: str | None = None
    seed: int = 0

    def to_json(self) -> dict[str, object]:
        """Only what was given, since every byte is in the model's file."""
        fields = {"set": self.assignments, "scale": self.scale, "seed": self.seed}
        return {name: value for name, value in fields.items() if value}


def settings_from_json(entry: object) -> Settings | None:
    """None for a file that does not record them."""
    if entry is None:
        return None
    if isinstance(entry, dict):
        match entry.get("set", []), entry.get("scale"), entry.get("seed", 0):
            case list(assignments), str() | None as scale, int(seed):
                return Settings([str(assignment) for assignment in assignments], scale, seed)
    raise TypeError("expected settings")


def parse_assignments(assignments: Sequence[str]) -> dict[str, object]:
    """An estimator's parameters, from words such as "C=5"."""
    params = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not equals:
            raise ValueError(f"--set takes NAME=VALUE, not {assignment!r}")
        params[name.strip()] = _parse_value(text.strip())
    return params


def _parse_value(text: str) -> object:
    """A Python literal, or else text."""
    if text.lower() in WORDS:
        return WORDS[text.lower()]
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text
