"""Labels that come from where files are, or from what they are called."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from tinyml.core.hints import Label
from tinyml.core.spelling import folded
from tinyml.base.estimator import REGRESSOR
from tinyml.host.data.columns.verdicts import (
    NORMAL,
    OUTLIER,
    name_of,
    normal_as_asked,
    normal_by_words,
    verdicts,
)
from tinyml.host.data.formats.reading import DataFile
from tinyml.host.data.recipe import Recipe
from tinyml.host.data.recordings.places import (
    DATED,
    Place,
    compile_pattern,
    depth_of,
    found_by,
    label_level,
    levels_of,
    name_readings,
    names_at,
    only_counts,
    own_names,
    pattern_for,
    places_of,
    require_found,
    top_of,
)
from tinyml.host.text import as_typed, listed

OPTION = "--label-pattern"
WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,8}")  # but "007" is a name
# A pattern from a model's file is tried only if it is too simple to take long:
MAX_PATTERN_LENGTH = 80
MAX_OF_EACH = {"*+{": 3, "?": 4, "(": 3}


class Content(Protocol):
    """What was read from some files: a table, sounds or pictures."""

    @property
    def notes(self) -> list[str]:
        """For the user."""

    @property
    def lost(self) -> Mapping[str, str]:
        """The files that could not be read, each with its fault."""

    def paths(self) -> list[str]:
        """The files that could."""


class _Files:
    """Those that were read, and after them the lost ones, whose names count too."""

    def __init__(self, content: Content, file: DataFile) -> None:
        self.paths = content.paths()
        self.faults = list(content.lost.values())
        self.top = top_of(file.named())
        self.places = places_of([*self.paths, *content.lost], self.top)

    def by_pattern(self, pattern: str) -> list[str]:
        names = found_by(compile_pattern(OPTION, pattern), self.places)
        require_found(OPTION, pattern, self.paths, names)
        return names

    def by_level(self, level: int | None) -> list[str]:
        """A lost file that lies beside the folders is of no class."""
        names = names_at(self.places, level)
        for at in range(len(self.paths), len(names)):
            if level is not None and not self.places[at].folders:
                names[at] = ""
        return names

    def of_those_read(self, names: list[str]) -> list[str]:
        """Raises ValueError if only lost files have some name."""
        read, lost = names[: len(self.paths)], names[len(self.paths) :]
        present = set(map(folded, read))
        for name, fault in zip(lost, self.faults):
            if name and folded(name) not in present:
                raise ValueError(f"the class {name!r} has no file that can be read: {fault}")
        return read


def _note_choice(places: list[Place], level: int | None, notes: list[str]) -> None:
    """Where the paths could be read in another way, say how to ask for that."""
    if level is None:
        pairs = zip(places, own_names(places))
        if shortened := [(place.name, name) for place, name in pairs if name != place.stem()]:
            notes.append(
                f"{shortened[0][0]} has the label {shortened[0][1]!r}; {OPTION} picks out "
                "another part of the names"
            )
    elif rivals := [at for at in levels_of(places) if at != level and not only_counts(places, at)]:
        taken, others = (sorted(set(names_at(places, at))) for at in (level, rivals[0]))
        notes.append(
            f"the labels are {listed(taken, 3)}; if they should be {listed(others, 3)}, pass "
            f"{OPTION} '{pattern_for(rivals[0])}' --group-pattern '{pattern_for(level)}'"
        )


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


def labels_for_training(content: Content, file: DataFile, role: int | None) -> list[Label]:
    """One for each file."""
    paths, notes = content.paths(), content.notes
    names = _names_for_training(content, file)
    if role == REGRESSOR:
        return _as_quantities(paths, names)
    labels = _as_classes(names)
    if len(set(labels)) == 1:
        fault = f"every file has the label {labels[0]!r}, and a classifier needs two or more"
        advice = "give each label a folder, or name a column with --target"
        raise ValueError("; ".join([fault, advice, *notes]))
    return labels


def labels_for_detector(
    content: Content, file: DataFile, asked: Sequence[str]
) -> tuple[list[str], set[str]]:
    """Each file's name, at the first level that tells of faults; and the names that are normal."""
    files, count = _Files(content, file), len(content.paths())
    if file.label_pattern is not None:
        readings = [files.by_pattern(file.label_pattern)]
    else:
        readings = [*map(files.by_level, levels_of(files.places)), files.by_level(None)]
    readings = [names[:count] for names in readings]
    if asked:
        names = max(readings, key=lambda names: name_of(asked[0]) in map(name_of, names))
        return names, normal_as_asked(names, asked)
    for names in readings:
        if (normal := normal_by_words(names)) is not None:
            return names, normal
    if len(folders := sorted({os.path.dirname(path) for path in files.paths})) > 1:
        content.notes.append(
            f"a detector takes all its files as normal: those in {listed(folders, 5)}; if some "
            "are faults, name the others with --normal"
        )
    return readings[0], set(map(name_of, readings[0]))


def _names_for_training(content: Content, file: DataFile) -> list[str]:
    files = _Files(content, file)
    if file.label_pattern is not None:
        return files.of_those_read(files.by_pattern(file.label_pattern))
    level = label_level(files.places)
    names = files.of_those_read(files.by_level(level))
    if all(map(DATED.fullmatch, names)):
        raise ValueError(
            f"the files are named only by dates, such as {names[0]!r}; give each label a folder, "
            f"or pass {OPTION} or --target"
        )
    _note_choice(files.places, level, content.notes)
    return names


def labels_for_model(
    content: Content, file: DataFile, recipe: Recipe, classes: list[Label] | None
) -> list[Label]:
    """Each file's label as a model spells it. A regressor has no `classes`."""
    files = _Files(content, file)
    if file.label_pattern is not None:
        readings = [files.by_pattern(file.label_pattern)]
    else:
        readings = list(_readings(files, recipe.label_pattern, classes))
    if classes is None:
        return _as_quantities(files.paths, files.of_those_read(readings[0]))
    for names in readings if classes == [OUTLIER, NORMAL] else ():
        if (normal := normal_by_words(names, recipe.normal)) is not None:
            return verdicts(files.of_those_read(names), normal)
    for names in readings:
        if _count_known(classes, names):
            return _spelled_like(classes, files.of_those_read(names))
    raise ValueError(
        f"the files' names and folders give the labels {listed(sorted(set(readings[0])), 5)}, but "
        f"the model's are {listed(classes, 5)}; put the files in a folder for each label, or "
        "pass --label-pattern or --target"
    )


def _readings(
    files: _Files, stored_pattern: str, classes: list[Label] | None
) -> Iterator[list[str]]:
    """The names that the files could have, the likeliest first.

    The files may be those of one class, and then a folder that holds them all has its name. That
    comes before their own names if the classes are numbers, as takes 0.wav, 1.wav... are too.
    """
    places = files.places
    if _is_quick(stored_pattern):
        names = found_by(compile_pattern(OPTION, stored_pattern), places)
        if all(names[: len(files.paths)]):
            yield names
    if classes is None:
        yield files.by_level(label_level(places))
        return
    levels = dict.fromkeys([*levels_of(places), *range(depth_of(places))])
    yield from sorted(map(files.by_level, levels), key=lambda names: -_count_known(classes, names))
    shared = [[as_typed(folder.name)] * len(places) for folder in (files.top, files.top.parent)]
    own = [[place.stem() for place in places], *name_readings(places)]
    own.sort(key=lambda names: -_count_known(classes, names))
    yield from own + shared if isinstance(classes[0], str) else shared + own


def _count_known(classes: list[Label], names: list[str]) -> int:
    return sum(label in classes for label in _spelled_like(classes, names))


def _spelled_like(classes: list[Label], names: list[str]) -> list[Label]:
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
