"""CSV and its kin, however a spreadsheet or a person saved them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import accumulate, pairwise

from tinyml.core.spelling import is_missing, name_key
from tinyml.host.data.columns.decorations import split_cell
from tinyml.host.data.columns.notation import is_number
from tinyml.host.data.formats.captures import sift
from tinyml.host.data.formats.rows import SAMPLE_ROWS, FileRow, guess_separator, split_rows
from tinyml.host.data.limits import check_size
from tinyml.host.data.table import TextTable

REMARK_MARKS = ("#", "```")
SPARSE_ENDS = 3  # rows to a block


class Lines(Enum):
    """What each line of a file holds."""

    EXAMPLES = auto()
    SAMPLES = auto()  # of a recording, with any other lines among them
    SIGNALS = auto()  # of any length


def parse_delimited(
    source: str, text: str, header: bool | None, known: Sequence[str], kind: Lines
) -> TextTable:
    """With `header` None, guess whether there is one. `known` are names that mark a row as it."""
    separator = guess_separator(source, text, kind is Lines.SIGNALS)
    lines: list[FileRow] = []
    for line in split_rows(source, text, separator):
        check_size(source, len(lines), len(line.cells))
        lines.append(line)
    skipped: list[int] = []
    if kind is Lines.SAMPLES:
        lines, seen, skipped = sift(
            lines, lambda row: _has_known_name(row, known), text[-1:] == "\n"
        )
        header = seen if header is None else header
    if not lines:
        raise ValueError(f"{source} is empty")

    if kind is Lines.SIGNALS:
        width = max(len(line.cells) for line in lines)
        check_size(source, len(lines), width)
        for line in lines:
            line.cells.extend([""] * (width - len(line.cells)))

    start = _title_length(lines)
    has_row_names = header is not False and _has_row_names(source, text, lines, start, known)
    if has_row_names:
        start, header = max(start - 1, 0), True
        lines[start + 1 :] = [
            line if line.cells == lines[start].cells else line._replace(cells=line.cells[1:])
            for line in lines[start + 1 :]
        ]
        lines = [line for line in lines if any(line.cells)]
    first, *body = lines[start:]
    if header is None:
        header = _is_header(source, first, body, known)
    width = max(line.width() for line in [first, *body])
    names = _column_names(first, header)[:width]
    table = TextTable(source, names, has_header=header, separator=separator)
    if start:
        table.notes.append(f"skipped the title on line {lines[0].number}")
    if skipped:
        table.notes.append(
            f"skipped the lines that are no whole samples: {len(skipped):,}, from line {skipped[0]}"
        )
    if has_row_names:
        table.notes.append("left out the first column, which has no heading and names the rows")

    rows = []
    for line in body if header else [first, *body]:
        is_header_again = header and line.cells == first.cells  # as in joined files
        is_remark = line.cells[0].startswith(REMARK_MARKS) and line.width() == 1 < len(names)
        if not (is_header_again or is_remark):
            rows.append(line)
    for line, block in zip(rows, _blocks(rows)):
        table.add_row(_cells(source, line, len(names)), line.number, block)
    return table


def _blocks(rows: list[FileRow]) -> Iterator[int]:
    """Each row's block. If a blank line follows every row, it takes more to end a block."""
    gaps = [later.n_blanks - earlier.n_blanks for earlier, later in pairwise(rows)]
    usual = min(gaps, default=0)
    ends = [True, *(gap > usual for gap in gaps), True]
    if SPARSE_ENDS * sum(ends) < len(rows):  # then a lone row is no block, but a slip
        ends = [is_end and not ends[i - 1] and i != len(rows) - 1 for i, is_end in enumerate(ends)]
    return accumulate(ends[1:-1], initial=0)


def _title_length(lines: list[FileRow]) -> int:
    """How many rows of title or remarks stand above the table."""
    sample = lines[:SAMPLE_ROWS]
    widths = Counter(line.width() for line in sample)
    usual_width = max(widths, key=lambda width: (widths[width], width))
    for at, line in enumerate(sample):
        cells = line.cells
        n_used = sum(map(bool, cells))
        if not cells[0]:  # a column of row numbers often has no name
            n_used += 1
        mostly_numbers = 2 * sum(map(is_number, cells)) > n_used
        fills_the_table = len(cells) >= usual_width and 2 * n_used > usual_width
        following = sample[min(at + 1, len(sample) - 1)]
        is_remark = cells[0].startswith("#") and not any(map(is_number, following.cells))
        if (mostly_numbers or fills_the_table) and not is_remark:
            return at
    return 0


def _has_row_names(
    source: str, text: str, lines: list[FileRow], start: int, known: Sequence[str]
) -> bool:
    """Whether the header is one name short, because each row starts with its own, as R writes.

    `start` is where the table seemed to start: such a header may have been taken for a title.
    """
    heading, *body = lines[max(start - 1, 0) :]
    if not body or not all(heading.cells) or any(map(is_number, heading.cells)):
        return False
    width = len(heading.cells)
    if max(line.width() for line in body) != width + 1 or len(body[0].cells) <= width:
        return False
    is_known = _has_known_name(heading, known)
    if not is_known and (width == 1 or heading.cells[0].startswith(REMARK_MARKS)):
        return False
    if _has_known_name(body[0], known) or (
        not is_known and _is_header(source, body[0], body[1:], ())
    ):
        return False
    names = [line.cells[0] for line in body if line.cells != heading.cells]
    is_quoted = text.split("\n", body[0].number)[body[0].number - 1].lstrip().startswith('"')
    if all(name.isdecimal() for name in names):
        are_names = is_quoted or all(float(a) < float(b) for a, b in pairwise(names))
    else:
        are_names = not any(map(is_number, names))
    if are_names and len(set(names)) == len(names):
        return True
    if is_known and start:
        raise ValueError(
            f"{source}, line {heading.number}: the header has {width} names, "
            f"but the rows have {width + 1} cells"
        )
    return False


def _has_known_name(line: FileRow, known: Sequence[str]) -> bool:
    keys = {name_key(name) for name in known if not is_number(name)}
    return any(name_key(cell) in keys for cell in line.cells if cell)


def _is_header(source: str, first: FileRow, body: list[FileRow], known: Sequence[str]) -> bool:
    """Whether the first row has a known name, or else words above the columns of numbers."""
    if _has_known_name(first, known):
        return True

    rows = [line.cells for line in body[:SAMPLE_ROWS] if len(line.cells) >= len(first.cells)]
    columns = [[cell for cell in column if not is_missing(cell)] for column in zip(*rows)]
    for cell, column in zip(first.cells, columns):
        own, below = split_cell(cell), split_cell(column[0]) if column else None
        if own and below and own[0] == below[0]:  # as "39.1 mm" above "39.5 mm"
            return False
    above_numbers = [
        cell
        for cell, column in zip(first.cells, columns)
        if 2 * sum(map(is_number, column)) > len(column) and not is_missing(cell)
    ]
    if not above_numbers:
        recurs_below = any(cell in column for cell, column in zip(first.cells, columns))
        return not recurs_below and not any(map(is_number, first.cells))

    words = [cell for cell in above_numbers if not is_number(cell)]
    numbers = [cell for cell in above_numbers if is_number(cell)]
    counts_from_zero = numbers == [str(j) for j in range(len(numbers))]  # as pandas names columns
    if counts_from_zero and len(numbers) > (1 if words or not first.cells[0] else 3):
        return True
    if words and len(words) < len(numbers):
        raise ValueError(
            f"{source}, line {first.number}: {words[0]!r} is not a number; "
            "if this line is the header, pass --header"
        )
    return bool(words)


def _column_names(first: FileRow, is_header: bool) -> list[str]:
    if not is_header:
        return [str(j + 1) for j in range(len(first.cells))]
    names = [first.cells[0].removeprefix("# "), *first.cells[1:]]
    return [name or f"column {j + 1}" for j, name in enumerate(names)]


def _cells(source: str, line: FileRow, width: int) -> list[str]:
    cells = line.cells
    if len(cells) < width or any(cells[width:]):
        cause = "; is a quote left open?" if any("\n" in cell for cell in cells) else ""
        raise ValueError(
            f"{source}, line {line.number}: {len(cells)} cells, expected {width}{cause}"
        )
    return cells[:width]
