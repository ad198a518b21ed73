"""A recording in Edge Impulse's data acquisition format, which is JSON."""

import json

from tinyml.host.data.limits import check_size
from tinyml.host.data.table import TextTable

CLOCK_NAME = "time (ms)"


def parse_json(source: str, text: str) -> TextTable:
    """A column for each sensor, and one for the time. Its samples count as lines."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        document = None
    match document:
        case {"payload": {"sensors": list(sensors), "values": list(values)} as payload}:
            names = [str(s.get("name", "") if isinstance(s, dict) else s) for s in sensors]
            interval = payload.get("interval_ms")
        case _:
            raise ValueError(f"{source} is JSON, but no recording of Edge Impulse; save it as CSV")
    check_size(source, len(values), len(names))
    has_clock = isinstance(interval, (int, float))
    table = TextTable(source, names + [CLOCK_NAME] * has_clock)
    for i, sample in enumerate(values):
        cells = sample if isinstance(sample, list) else [sample]
        if len(cells) != len(names):
            raise ValueError(f"{source}, sample {i + 1}: {len(cells)} values, not {len(names)}")
        cells += [i * interval] if has_clock else []
        table.add_row(["" if cell is None else str(cell) for cell in cells], i + 1)
    return table
