"""How big a data file may be."""

MAX_BYTES = 200 << 20
MAX_FILES = 100_000  # in a folder
MAX_ROWS = 1_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 20_000_000


def check_size(source: str, n_rows: int, n_columns: int) -> None:
    """Raise ValueError if a table of this shape is past a limit."""
    for count, limit, things in (
        (n_rows, MAX_ROWS, "rows"),
        (n_columns, MAX_COLUMNS, "columns"),
        (n_rows * n_columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise ValueError(f"{source} is past the limit of {limit:,} {things}")
