"""What a command says when it is done: as lines for a person, or as JSON."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TextIO

from tinyml.models.events import Events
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


def trigger_fields(events: Events) -> dict[str, object]:
    """By the names that --set gives them."""
    trigger = events.trigger
    return {"level": trigger.level, "pause": trigger.pause, "max_length": events.length}


def level_text(events: Events) -> str:
    """The trigger's level to four digits, or if it is larger to the nearest whole number."""
    level = events.trigger.level
    return f"{level:.4g}" if level < 1000 else f"{level:.0f}"


def describe_trigger(events: Events) -> str:
    """When an event starts and ends."""
    trigger = events.trigger
    return (
        f"an event starts when a channel swings by over {level_text(events)} within "
        f"{trigger.span:,} samples, and ends after {trigger.pause:,} of rest"
    )
