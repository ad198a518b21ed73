"""What a model is to learn: which column or which names of files, and whether as classes."""

import os
from collections import Counter

from tinyml.core.hints import Label
from tinyml.base.estimator import CLASSIFIER, DETECTOR, REGRESSOR
from tinyml.host.data.choices import ColumnChoices
from tinyml.host.data.formats.reading import DataFile
from tinyml.host.data.formats.sparse import LABEL_COLUMN
from tinyml.host.data.recordings.file_labels import as_classes, as_quantities, names_of
from tinyml.host.data.table import Table
from tinyml.host.text import listed

ALWAYS_CLASSES = 20  # a target with no more integers than this is never taken as a quantity


def find_target(table: Table, choices: ColumnChoices, needed: bool) -> int | None:
    if choices.target:
        return table.place(choices.target)
    if table.sparse:
        return table.place(LABEL_COLUMN)
    if needed:
        raise ValueError(f"say which column to predict with --target; it has {listed(table.names)}")
    return None


def labels_of_files(
    paths: list[str], file: DataFile, role: int | None, notes: list[str]
) -> list[Label]:
    """One for each file. A detector needs none."""
    if role == DETECTOR:
        folders = sorted({os.path.dirname(path) for path in paths})
        if len(folders) > 1:
            notes.append(f"a detector takes all its files as normal: those in {listed(folders, 5)}")
        return []
    names = names_of(paths, file.label_pattern, notes)
    if role == REGRESSOR:
        return as_quantities(paths, names)
    labels = as_classes(names)
    if len(set(labels)) == 1:
        raise ValueError(
            "; ".join(
                [
                    f"every file has the label {labels[0]!r}, and a classifier needs two or more",
                    "give each label a folder, or name a column with --target",
                    *notes,
                ]
            )
        )
    return labels


def may_be_quantity(table: Table, j: int, role: int | None) -> bool:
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


def note_rare_classes(table: Table, y: list[Label]) -> None:
    rare = [label for label, count in Counter(y).items() if count == 1]
    if 2 * len(rare) > len(y) and not isinstance(y[0], str):
        table.notes.append(
            f"{len(rare):,} of the classes have one row each; if the target is a quantity, choose "
            "a regression model such as svr"
        )
    elif rare:
        table.notes.append(f"these classes have one row each, and may be typos: {listed(rare, 5)}")
