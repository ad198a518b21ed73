"""What a logger or its wire did to a recording: garbled lines, gaps, and wild values."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median

from tinyml.core.spelling import folded, is_missing
from tinyml.models.recipe import declared_gaps
from tinyml.host.data.columns.decorations import split_cell
from tinyml.host.data.columns.notation import is_number
from tinyml.host.data.recordings.samples import Recording
from tinyml.host.data.table import TextTable

SURELY_NUMERIC = 0.5  # with over this share of readings in a column, any other cell is damage
MAX_GARBLED_SHARE = 0.1
# A channel's reach is how far from its median it stays for three samples on end. In reaches:
SUSPECT = 2
GARBLED_IN_TRAINING = 100
GARBLED_IN_USE = 10_000  # past any real knock, since a file may hold just one
MIN_KNOCKS = 5


def skip_garbled(table: TextTable, places: Iterable[int], missing: Sequence[str]) -> None:
    """Leave out each row that has other text in one of these columns of readings.

    ValueError if much of a file has digits in that text: that is a notation, and no accident.
    """
    wanted = [True] * len(table.rows)
    n_rows = Counter(origin.path for origin in table.origins)
    for j in places:
        cells = table.column(j)
        counts = Counter(cells)
        declared = declared_gaps(missing, table.names[j])
        words = {cell for cell in counts if not is_number(cell)}
        gaps = {cell for cell in words if is_missing(cell) or folded(cell) in declared}
        forms = {cell: (split_cell(cell) or [None])[0] for cell in words - gaps}
        votes = Counter(forms[cell] for cell in cells if forms.get(cell))
        n_present = len(cells) - sum(counts[cell] for cell in gaps)
        is_decorated = votes.total() > SURELY_NUMERIC * n_present
        # Among decorated numbers, another unit is for `find_decoration` to refuse.
        labels = {form.before for form, _ in votes.most_common(1) if form and is_decorated}
        odd = {cell for cell, form in forms.items() if not (form and form.before in labels)}
        n_odd = sum(counts[cell] for cell in odd)
        is_names = is_decorated and not any(label.endswith((":", "=")) for label in labels)
        if is_names or not 0 < n_odd < SURELY_NUMERIC * n_present:
            continue
        n_unread = Counter[str]()
        for i in (i for i, cell in enumerate(cells) if cell in odd):
            wanted[i], path = False, table.origins[i].path
            n_unread[path] += any(map(str.isdigit, cells[i]))
            if n_unread[path] > max(2, MAX_GARBLED_SHARE * n_rows[path]):
                raise table.fault(i, j, f"{cells[i][:40]!r} is not a number, like many in the file")
    if table.rows:
        table.keep_rows(wanted, "with text in place of a number")


def hold_gaps(table: TextTable, places: Iterable[int], recordings: list[Recording]) -> None:
    """An empty cell takes the last reading of its recording, or at the start the first."""
    counts = Counter[str]()
    for j in places:
        gaps = set(filter(is_missing, set(table.column(j))))
        for recording in recordings if gaps else ():
            rows = table.rows[recording.start : recording.stop]
            last = next((row[j] for row in rows if row[j] not in gaps), None)
            if last is None:  # it takes the training mean
                continue
            for i, row in enumerate(rows, recording.start):
                if row[j] in gaps:
                    table.set_cell(i, j, last)
                    counts[table.names[j]] += 1
                last = row[j]
    if counts:
        where = ", ".join(f"{count:,} in {name!r}" for name, count in counts.most_common(8))
        table.notes.append(f"held the last reading over missing cells: {where}")


def mend_wild(
    values: "array[float]", width: int, recordings: list[Recording], garbled: float
) -> list[int]:
    """Hold the last good sample over each garbled one, and return their numbers.

    Lost bytes run digits together, which gives values of any size for a sample or two. So once a
    channel has a value `garbled` times its reach, all its brief leaps are suspect.
    """
    wild = {i for c in range(width) for i in _wild(values[c::width], garbled)}
    for recording in recordings if wild else ():
        numbers = range(recording.start, recording.stop)
        last = next((i for i in numbers if i not in wild), recording.start)
        for i in numbers:
            if i not in wild:
                last = i
                continue
            values[i * width : (i + 1) * width] = values[last * width : (last + 1) * width]
    return sorted(wild)


def _wild(channel: Sequence[float], garbled: float) -> list[int]:
    centre = median(channel or [0])
    sizes = [abs(value - centre) for value in channel]
    reach = max(map(min, sizes, sizes[1:], sizes[2:]), default=0)
    leaps = [size for size in sizes if size > SUSPECT * reach]
    knocks = sorted(size for size in leaps if size < GARBLED_IN_USE * reach)
    if len(knocks) >= MIN_KNOCKS:
        n_odd = max(1, len(knocks) // 10)
        low, high = knocks[n_odd], knocks[-1 - n_odd]
        if high / low <= low / (SUSPECT * reach):  # nearer to each other than to the rest
            reach = high
    if not (reach and leaps and max(leaps) > garbled * reach):
        return []
    return [i for i, size in enumerate(sizes) if size > SUSPECT * reach]
