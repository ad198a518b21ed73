"""Which column a model predicts, which it learns from, and notes on those that it does not."""

from collections import Counter
from collections.abc import Container

from tinyml.core.hints import Label
from tinyml.base.estimator import CLASSIFIER, REGRESSOR
from tinyml.host.data.choices import ColumnChoices
from tinyml.host.data.columns.decorations import split_cell
from tinyml.host.data.columns.screening import is_clock, is_named_for_time, is_sorted, why_useless
from tinyml.host.data.columns.values import holds_numbers, is_numeric, read_quantities
from tinyml.host.data.formats.sparse import LABEL_COLUMN
from tinyml.host.data.table import TextTable
from tinyml.host.text import listed

ALWAYS_CLASSES = 20  # a target with no more integers than this is never taken as a quantity

CLOCK = "a clock or counter"
MIN_RUN = 5  # rows of one label in a row, on average, where classes were recorded in turn


def find_target(table: TextTable, choices: ColumnChoices, needed: bool) -> int | None:
    if choices.target:
        return table.place(choices.target)
    if table.sparse:
        return table.place(LABEL_COLUMN)
    if needed:
        raise ValueError(f"say which column to predict with --target; it has {listed(table.names)}")
    return None


def may_be_quantity(table: TextTable, j: int, role: int | None) -> bool:
    """Labels such as "5 kg" and "10 kg" stay as they are, unless there are many."""
    if role is not None:
        return role == REGRESSOR
    n_distinct, n_rows = len(set(table.column(j))), len(table.rows)
    return 2 * n_distinct > n_rows or n_distinct > max(ALWAYS_CLASSES, 2 * n_rows**0.5)


def is_regression(y: list[Label], role: int | None, name: str) -> bool:
    is_text = isinstance(y[0], str)
    has_fractions = any(isinstance(value, float) for value in y)
    if role == REGRESSOR and is_text:
        raise ValueError(f"{name!r} holds text, but a regression model needs numbers")
    if role == CLASSIFIER and has_fractions:
        raise ValueError(
            f"{name!r} holds fractions, not labels; choose a regression model such as svr, or pass "
            f"--categorical {name!r}"
        )
    if role is not None or is_text:
        return role == REGRESSOR
    return has_fractions or len(set(y)) > max(ALWAYS_CLASSES, 2 * len(y) ** 0.5)


def note_rare_classes(table: TextTable, y: list[Label]) -> None:
    rare = [label for label, count in Counter(y).items() if count == 1]
    if 2 * len(rare) > len(y) and not isinstance(y[0], str):
        table.notes.append(
            f"{len(rare):,} of the classes have one row each; if the target is a quantity, choose "
            "a regression model such as svr"
        )
    elif rare:
        table.notes.append(f"these classes have one row each, and may be typos: {listed(rare, 5)}")


def choose_inputs(
    table: TextTable,
    choices: ColumnChoices,
    reserved: set[int | None],
    categorical: set[int],
    in_runs: bool,
    starts: Container[int],
) -> list[int]:
    """The columns that become features. `in_runs` says that each label fills a stretch of rows."""
    kept = categorical | {table.place(name) for name in choices.keep}
    are_channels = choices.are_samples()
    inputs = []
    left_out: dict[int, str] = {}
    for j, name in enumerate(table.names):
        if j in reserved:
            continue
        table.find(name)  # refuses a name that two columns share
        why = None if j in kept or table.sparse else why_useless(table, j)
        if not why and are_channels and not holds_numbers(table, j):
            why = "text, which is no sensor channel"
        if why:
            left_out[j] = why
        else:
            inputs.append(j)
    doubtful = [j for j in inputs if j not in kept and holds_numbers(table, j)]
    clocks = [] if table.sparse else _clocks(table, doubtful, are_channels, in_runs, starts)
    if len(clocks) < len(inputs):  # else it is the x of a curve, or a sensor that drifts
        left_out |= dict.fromkeys(clocks, CLOCK)
        inputs = [j for j in inputs if j not in clocks]
    _note_left_out(table, left_out)
    if not (are_channels or table.sparse):
        _note_order(table, [j for j in doubtful if j in inputs and is_sorted(table, j)])
        if clocks and in_runs and not (choices.group or table.several):
            table.notes.append(
                "the rows seem to be a recording, in which neighbours are alike, so shuffled folds "
                "give an optimistic score; --window or --group keeps neighbours together"
            )
    if not inputs:
        raise ValueError("; ".join([f"{table.source} has no column to learn from", *table.notes]))
    return inputs


def _clocks(
    table: TextTable, places: list[int], are_channels: bool, in_runs: bool, starts: Container[int]
) -> list[int]:
    """In a table, even steps may be an experiment's settings. It takes a name or runs to tell."""
    return [
        j
        for j in places
        if (are_channels or in_runs or is_named_for_time(table, j))
        and is_clock(table, j, read_quantities(table, j), are_channels, starts)
    ]


def _note_left_out(table: TextTable, left_out: dict[int, str]) -> None:
    if left_out:
        told = [f"{table.names[j]!r} ({why})" for j, why in sorted(left_out.items())]
        table.notes.append(f"left out {', '.join(told)}; --keep COLUMN overrides this")
    for j, why in left_out.items():
        cells = table.column(j)
        example = cells[len(cells) // 2]
        has_digits = split_cell(example) or sum(map(str.isdigit, example)) * 3 > len(example)
        if why != "dates" and has_digits and not is_numeric(cells):
            table.notes.append(
                f"{table.names[j]!r} has cells such as {example[:40]!r}, which are not read as "
                "numbers; if they are readings, remove the text around them"
            )


def _note_order(table: TextTable, places: list[int]) -> None:
    if places:
        table.notes.append(
            f"the rows are in the order of {listed([table.names[j] for j in places], 5)}; "
            "if that is a clock, the score is optimistic, so pass it to --ignore"
        )


def copies_of_label(
    table: TextTable, label_of: dict[str, Label], exempt: set[int | None]
) -> set[int]:
    """The columns that have one value for each label of the files, and would give it away."""
    labels = table.by_row(label_of)
    n_labels, copies = len(set(labels)), set()
    for j in range(len(table.names)) if len(labels) > MIN_RUN * n_labels else ():
        cells = table.column(j)
        if j not in exempt and len(set(cells)) == n_labels == len(set(zip(cells, labels))):
            copies.add(j)
    if len(copies) == len(set(range(len(table.names))) - exempt):  # there is nothing else
        return set()
    if copies:
        table.notes.append(
            f"left out {listed([table.names[j] for j in sorted(copies)], 5)}, which only repeats "
            "the files' labels; --keep COLUMN overrides this"
        )
    return copies
