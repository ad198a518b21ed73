"""Telling a folder's recordings from the files that only describe them."""

import os
import re
from collections import Counter
from collections.abc import Sequence

from tinyml.core.spelling import name_key
from tinyml.host.data.columns.values import is_numeric
from tinyml.host.data.recordings.folders import LOG_SUFFIXES, suffix_of
from tinyml.host.data.table import TextTable
from tinyml.host.text import listed

SENSOR = re.compile(r"acc(el\w*)?|gyro\w*|mag(netometer)?|gravity|orientation|barometer", re.I)


def descriptions_among(tables: Sequence[TextTable]) -> dict[str, str]:
    """The files, such as an index or a device's settings, that are no data, and why.

    The data has the columns that most rows have. A file with other columns describes it if it is
    a log, or has a single row, or is half text. Any other is a recording that does not fit.
    """
    sizes = Counter[tuple[str, ...]]()
    for table in tables:
        sizes[tuple(table.names)] += len(table.rows) * (1 + sum(_numeric_columns(table)))
    usual = set(map(name_key, max(sizes, key=sizes.__getitem__, default=())))

    def describes(table: TextTable) -> bool:
        if table.has_header:
            is_alike = 2 * len(usual.intersection(map(name_key, table.names))) > len(usual)
        else:
            is_alike = table.sparse or len(table.names) == len(usual)
        is_log = suffix_of(table.source) in LOG_SUFFIXES and len(table.names) != len(usual)
        is_text = 2 * sum(_numeric_columns(table)) <= len(table.names)
        return not is_alike and (is_log or is_text or len(table.rows) < 2)

    return {
        table.source: f"{table.source} has other columns, {listed(table.names, 3)}"
        for table in tables
        if describes(table)
    }


def _numeric_columns(table: TextTable) -> list[bool]:
    return [is_numeric(list(cells)) for cells in zip(*table.rows[:50])]


def require_one_sensor(paths: Sequence[str]) -> None:
    """Loggers save a file for each sensor, with the same columns. Those are not takes."""
    names = sorted({os.path.basename(path) for path in paths})
    sensors = {name.partition(".")[0].lower(): name for name in names}
    files = [name for stem, name in sensors.items() if SENSOR.fullmatch(stem)]
    if len(files) > 1:
        example = next(path for path in paths if os.path.basename(path) == files[0])
        raise ValueError(
            f"{listed(files, 3)} are different sensors; name only the files of one, such as "
            f"{example}, or join their columns in one file"
        )
