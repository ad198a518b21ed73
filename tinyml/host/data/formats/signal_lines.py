"""Files with a whole signal on each line, as NanoEdge AI Studio and the UCR archive have them."""

import re
from collections.abc import Sequence
from itertools import groupby

from tinyml.core.spelling import is_missing
from tinyml.host.data.columns.values import is_numeric
from tinyml.host.data.limits import check_size
from tinyml.host.data.table import TextTable


def unfolded(wide: TextTable, n_channels: int, aside: Sequence[str]) -> TextTable:
    """A row for each sample, and a block for each line, which runs x y z x y z ...

    Text and the columns named in `aside` describe the line, so each of its samples repeats them.
    The channels take the names and places of the first sample.
    """
    places = range(len(wide.names))
    named = {wide.resolve(name) for name in aside}
    if not wide.has_header and all(sum(map(bool, row)) % n_channels == 0 for row in wide.rows):
        named = named if len(named - {None}) % n_channels == 0 else set()  # they have no labels
    if named and "last" in aside and not wide.has_header:  # the lines may differ in length
        for row in wide.rows:
            row.append(row.pop(max(j for j in places if row[j])))
    signal = [j for j in places if j not in named and _may_be_readings(wide.column(j))]
    signal = _interleaved(signal, wide.names, n_channels)
    kept = sorted({*places} - {*signal[n_channels:]})
    names = [wide.names[j] for j in kept]
    table = TextTable(wide.source, names, has_header=wide.has_header, notes=wide.notes)
    table.separator, table.usual_mark = wide.separator, wide.usual_mark
    for block, (row, line) in enumerate(zip(wide.rows, wide.lines)):
        values = [row[j] for j in signal]
        while values and is_missing(values[-1]):  # a short signal is padded
            values.pop()
        if len(values) % n_channels:
            raise ValueError(
                f"{wide.source}, line {line}: {len(values)} values are no whole samples of "
                f"{n_channels} channels; name a label with --target, and any other with --ignore"
            )
        for at in range(0, len(values), n_channels):
            sample = dict(zip(signal, values[at : at + n_channels]))
            table.add_row([sample.get(j, row[j]) for j in kept], line, block)
        check_size(f"{wide.source}, with a row for each sample,", len(table.rows), len(kept))
    return table


def _may_be_readings(cells: list[str]) -> bool:
    return is_numeric(cells) or all(map(is_missing, cells))


def _interleaved(signal: list[int], names: list[str], n_channels: int) -> list[int]:
    """A header such as x1 x2 ... y1 y2 ... says that the channels come one after another."""
    runs = [list(run) for _, run in groupby(signal, lambda j: re.sub(r"\d+\W*$", "", names[j]))]
    if len(runs) == n_channels and len(set(map(len, runs))) == 1:
        return [j for sample in zip(*runs) for j in sample]
    return signal
