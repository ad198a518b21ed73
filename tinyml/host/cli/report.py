"""What a command says when it is done: as lines for a person, or as JSON."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TextIO

from tinyml.host.text import printable


def print_notes(notes: Sequence[str], stream: TextIO | None = None) -> None:
    """Tell the user what was done unasked: by default on stderr, apart from the results."""
    for note in notes:
        print("Note:", printable(note), file=stream or sys.stderr)


@dataclass
class Report:
    """The same facts twice: `fields` for --json, and otherwise `notes` and `lines`."""

    fields: dict[str, object]
    lines: list[str] = field(default_factory=list)
    notes: Sequence[str] = ()

    def show(self, as_json: bool) -> None:
        """Print one form or the other."""
        if as_json:
            print(json.dumps(self.fields, indent=2))
        else:
            print_notes(self.notes, sys.stdout)
            print("\n".join(self.lines))
