"""Labels that come from where files are, or from what they are called."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tinyml.core.hints import Label
from tinyml.core.spelling import folded
from tinyml.base.estimator import DETECTOR, REGRESSOR
from tinyml.host.text import as_typed, listed

WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,8}")  # but "007" is a name
TAKE_NUMBER = re.compile(r"[-_. (]*\d+\)?$")
TAKE_PATTERN = r"^(.+?)[-_. (]*\d+\)?\."
NORMAL, OUTLIER = 1, -1
NORMAL_WORDS = frozenset(["normal", "ok", "good", "healthy"])
# A pattern from a model's file is tried only if it is too simple to take long:
MAX_PATTERN_LENGTH = 80
MAX_OF_EACH = {"*+{": 3, "?": 4, "(": 3}


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """The value of --label-pattern. ValueError if it is none, or has no group."""
    try:
        compiled = re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"--label-pattern {pattern!r} is not a regular expression: {error}")
    if not compiled.groups:
        raise ValueError("--label-pattern needs brackets around the label, as in '^([a-z]+)_'")
    return compiled


def _names_of(paths: Sequence[str], pattern: str | None, notes: list[str]) -> list[str]:
    """Each file's label as text: by the pattern, or its subfolder's name, or else its own."""
    if pattern is None:
        names = _by_place(paths, notes)
    else:
        names = _by_pattern(paths, pattern)
        if lacking := [path for path, name in zip(paths, names) if not name]:
            raise ValueError(f"--label-pattern {pattern!r} finds no label in {listed(lacking, 5)}")
    return [unicodedata.normalize("NFC", as_typed(name)) for name in names]


def _by_pattern(paths: Sequence[str], pattern: str) -> list[str]:
    compiled = compile_pattern(pattern)
    matches = [compiled.search(as_typed(os.path.basename(path))) for path in paths]
    return [match[1] or "" if match else "" for match in matches]


def _by_place(paths: Sequence[str], notes: list[str]) -> list[str]:
    """Subfolders are those below the folder that all the files share.

    The label is the deepest that every file in a subfolder has, so `train/walk/1.csv` and
    `train/walk/old/2.csv` both give "walk".
    """
    places = [Path(os.path.abspath(path)) for path in paths]
    shared = os.path.commonpath([place.parent for place in places])
    chains = [place.parent.relative_to(shared).parts for place in places]
    depth = min((len(chain) for chain in chains if chain), default=0)
    names = [chain[depth - 1] if chain else place.stem for chain, place in zip(chains, places)]
    if nested := [i for i, chain in enumerate(chains) if len(chain) > 1]:
        notes.append(
            f"the folders are nested, and {paths[nested[0]]} has the label {names[nested[0]]!r}; "
            "if that is wrong, keep one folder for each label"
        )
    if not depth and 1 < len({TAKE_NUMBER.sub("", name) for name in names}) < len(set(names)):
        notes.append(
            f"each file's whole name is its label, as in {listed(names, 3)}; "
            f"--label-pattern '{TAKE_PATTERN}' leaves out the numbers"
        )
    return names


def _as_classes(names: list[str]) -> list[Label]:
    """Integers if all the names are, and else text, each word in its commonest spelling."""
    if all(WHOLE_NUMBER.fullmatch(name) for name in names):
        return [int(name) for name in names]
    commonest = {folded(name): name for name, _ in reversed(Counter(names).most_common())}
    return [name if len(name) == 1 else commonest[folded(name)] for name in names]


def _as_quantities(paths: Sequence[str], names: list[str]) -> list[Label]:
    """The names as the targets of a regression."""
    for path, name in zip(paths, names):
        if not re.fullmatch(r"[-+]?[0-9]{1,30}(\.[0-9]+)?", name):
            raise ValueError(
                f"{path} has the label {name!r}, but a regression model needs numbers; name a "
                "column with --target, or pick the number out with --label-pattern"
            )
    return [float(name) for name in names]


def labels_for_training(
    paths: list[str], pattern: str | None, role: int | None, notes: list[str]
) -> list[Label]:
    """One for each file. A detector needs none."""
    if role == DETECTOR:
        folders = sorted({os.path.dirname(path) for path in paths})
        if len(folders) > 1:
            notes.append(f"a detector takes all its files as normal: those in {listed(folders, 5)}")
        return []
    names = _names_of(paths, pattern, notes)
    if role == REGRESSOR:
        return _as_quantities(paths, names)
    labels = _as_classes(names)
    if len(set(labels)) == 1:
        fault = f"every file has the label {labels[0]!r}, and a classifier needs two or more"
        advice = "give each label a folder, or name a column with --target"
        raise ValueError("; ".join([fault, advice, *notes]))
    return labels


def labels_for_model(
    paths: Sequence[str], pattern: str | None, stored_pattern: str, classes: list[Label] | None
) -> list[Label]:
    """Each file's label as a model spells it. A regressor has no `classes`.

    The files may be those of one class, and then their folder has its name.
    """
    if pattern is None and _is_quick(stored_pattern) and all(_by_pattern(paths, stored_pattern)):
        pattern = stored_pattern
    names = _names_of(paths, pattern, notes=[])
    if classes is None:
        return _as_quantities(paths, names)
    choices = [names]
    if pattern is None:
        folders = [as_typed(Path(os.path.abspath(path)).parent.name) for path in paths]
        choices.insert(0, folders)  # it wins a tie, since takes 0.wav, 1.wav... look like digits
    spelled = [_spelled_like(classes, choice) for choice in choices]
    best = max(spelled, key=lambda labels: sum(label in classes for label in labels))
    if not any(label in classes for label in best):
        raise ValueError(
            f"the files' names and folders give the labels {listed(sorted(set(names)), 5)}, but "
            f"the model's are {listed(classes, 5)}; put the files in a folder for each label, or "
            "pass --label-pattern or --target"
        )
    return best


def _spelled_like(classes: list[Label], names: list[str]) -> list[Label]:
    if classes == [OUTLIER, NORMAL] and NORMAL_WORDS.intersection(map(folded, names)):
        return [NORMAL if folded(name) in NORMAL_WORDS else OUTLIER for name in names]
    exact = {str(label): label for label in classes}
    loose = {folded(name): label for name, label in exact.items()}
    return [exact.get(name, loose.get(folded(name), _unseen(name, classes))) for name in names]


def _unseen(name: str, classes: list[Label]) -> Label:
    return int(name) if not isinstance(classes[0], str) and WHOLE_NUMBER.fullmatch(name) else name


def _is_quick(pattern: str) -> bool:
    repeats_a_group = re.search(r"\)[*+{]|\(\?[^:]", pattern)
    return (
        0 < len(pattern) <= MAX_PATTERN_LENGTH
        and not repeats_a_group
        and all(sum(map(pattern.count, marks)) <= most for marks, most in MAX_OF_EACH.items())
    )
