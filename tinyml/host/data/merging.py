"""Joining the tables of several files into one, which remembers where each row came from."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, compress

from tinyml.core.spelling import name_key
from tinyml.host.data.columns.notation import THOUSANDS, is_number
from tinyml.host.data.columns.values import is_numeric
from tinyml.host.data.limits import check_size
from tinyml.host.data.table import TextTable
from tinyml.host.text import listed

MAX_NOTES = 5  # on single files
WHOLE_THOUSANDS = re.compile(r"-?[1-9]\d{2,}")  # or hundreds, which are nearer to them than to 4


def require_alike(what: str, files: Iterable[tuple[str, Hashable]]) -> None:
    """Raise a ValueError that names the files, unless each has the same description."""
    kinds: dict[Hashable, list[str]] = {}
    for path, description in files:
        kinds.setdefault(description, []).append(path)
    if len(kinds) > 1:
        ranked = sorted(kinds.items(), key=lambda kind: -len(kind[1]))
        told = [
            f"{kind} in {listed(paths, 2 if at == 0 else 8)}"
            for at, (kind, paths) in enumerate(ranked)
        ]
        raise ValueError(f"the files have mixed {what}: " + "; ".join(told[:MAX_NOTES]))


def merge(source: str, tables: Sequence[TextTable], is_spare: Callable[[str], bool]) -> TextTable:
    """Columns are matched by name, or without a header by position.

    All files must have the same ones, except those that `is_spare` says are not used.
    """
    names = _shared_names(tables, is_spare)
    check_size(source, sum(len(table.rows) for table in tables), len(names))
    [(separator, _)] = Counter(table.separator for table in tables).most_common(1)
    whole = TextTable(
        source,
        names,
        has_header=any(table.has_header for table in tables),
        separator=separator,
        sparse=all(table.sparse for table in tables),
        usual_mark=tables[0].usual_mark,
        several=True,
    )
    absent = "0" if whole.sparse else ""
    parts = []
    for table in tables:
        places: Sequence[int | None] = range(len(names))
        if table.has_header and table.names != names:
            places = [table.find(name) for name in names]
        places = [None if j is None or j >= len(table.names) else j for j in places]
        parts.append([[absent if j is None else row[j] for j in places] for row in table.rows])
        whole.rows += parts[-1]
        whole.lines += table.lines
        whole.origins += table.origins
        whole.nominal |= {at for at, j in enumerate(places) if j in table.nominal}
    _settle_commas(tables, parts)
    _settle_points(tables, parts)
    notes = [f"{table.source}: {note}" for table in tables for note in table.notes]
    whole.notes = notes[:MAX_NOTES]
    if len(notes) > MAX_NOTES:
        whole.notes.append(f"{len(notes) - MAX_NOTES:,} more notes on single files are not shown")
    return whole


def _settle_commas(tables: Sequence[TextTable], parts: list[list[list[str]]]) -> None:
    """Beside files with decimal points, one that shows decimal commas is rewritten like them."""
    has_commas = [table.number_reader.mark == "," for table in tables]
    others = (row for rows, has in zip(parts, has_commas) if not has for row in rows)
    cells = (cell for row in others for cell in row if "." in cell)
    if any(has_commas) and any(is_number(c) and not THOUSANDS.fullmatch(c) for c in cells):
        for row in chain.from_iterable(compress(parts, has_commas)):
            row[:] = [c.replace(".", "").replace(",", ".") if is_number(c) else c for c in row]


def _settle_points(tables: Sequence[TextTable], parts: list[list[list[str]]]) -> None:
    """4.086 is read as 4086 in a column where other files have such whole numbers, and no points.

    `parts` are the tables' rows, with their columns in one order. A real fraction rules it out.
    """
    for j in range(len(parts[0][0]) if parts[0] else 0):
        columns = [{row[j] for row in rows} for rows in parts]
        pointed = [[cell for cell in cells if "." in cell] for cells in columns]
        if not all(THOUSANDS.fullmatch(cell) for cells in pointed for cell in cells):
            continue
        plain = (cell for cells, own in zip(columns, pointed) if not own for cell in cells)
        if any(pointed) and any(map(WHOLE_THOUSANDS.fullmatch, plain)):
            for table, rows, cells in zip(tables, parts, pointed):
                if cells:
                    note = f"read the point in {min(cells)} as a thousands mark, as the other"
                    table.notes.append(f"{note} files have whole numbers of that size")
                    for row in rows:
                        row[j] = row[j].replace(".", "")


def _shared_names(tables: Sequence[TextTable], is_spare: Callable[[str], bool]) -> list[str]:
    """The commonest header's names, and then any that only other files have."""
    headed = [table for table in tables if table.has_header]
    if all(table.sparse for table in tables):
        label, *_ = tables[0].names
        return [label, *sorted({name for table in tables for name in table.names[1:]}, key=int)]
    if not headed:
        require_alike("channels", [(table.source, _count(table)) for table in tables])
        return tables[0].names

    def needed(table: TextTable) -> frozenset[str]:
        return frozenset(name_key(name) for name in table.names if not is_spare(name))

    spelled = {needed(table): f"the columns {listed(table.names, 8)}" for table in reversed(headed)}
    require_alike("channels", [(table.source, spelled[needed(table)]) for table in headed])
    orders = Counter(tuple(table.names) for table in headed)
    [(usual, _)] = orders.most_common(1)
    if bare := [table for table in tables if not table.has_header]:
        require_alike("channels", [(table.source, _count(table)) for table in tables])
        if len({tuple(map(name_key, order)) for order in orders}) > 1:
            raise ValueError(
                f"there is no header in {listed([table.source for table in bare], 5)}, and the "
                "other files do not agree on the order of the columns; add one"
            )
    others = {name_key(name): name for order in orders for name in order}
    for name in usual:
        others.pop(name_key(name), None)
    return [*usual, *others.values()]


def _count(table: TextTable) -> str:
    return f"{len(table.names)} column{'s' * (len(table.names) != 1)}"


def without_prose(tables: list[TextTable], faults: list[str]) -> list[TextTable]:
    """Leave out each file that has no column of numbers, if most files have one."""
    has_numbers = [any(map(is_numeric, map(list, zip(*table.rows[:50])))) for table in tables]
    if 2 * sum(has_numbers) < len(tables):
        return tables
    faults += [f"{t.source} holds no numbers" for t, has in zip(tables, has_numbers) if not has]
    return [table for table, has in zip(tables, has_numbers) if has]
