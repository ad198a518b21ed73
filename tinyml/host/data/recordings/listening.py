"""Reading sound for a model that listens, and the word that each file holds."""

import os
from contextlib import suppress
from pathlib import Path

from tinyml.core.hints import Label
from tinyml.core.spelling import folded
from tinyml.signal.series import Series
from tinyml.models.listening_predictor import ListeningPredictor, is_background
from tinyml.host.data.formats.reading import DataFile
from tinyml.host.data.inputs import Expected, Sounds, read_input
from tinyml.host.data.recipe import recipe_of
from tinyml.host.data.recordings.file_labels import labels_for_model
from tinyml.host.data.recordings.places import top_of
from tinyml.host.text import as_typed, listed

USUAL_MOST_RATE = 16000  # speech has little above half of it, and a board could not keep up


def read_sounds(file: DataFile, rate: float | None) -> Sounds:
    """In one channel at this rate, or else at that of the files, unless that is needlessly high."""
    content = read_input(file, Expected((), lambda _: False, rate=rate, is_mono=True))
    if not isinstance(content, Sounds):
        raise ValueError(f"a model that listens takes WAV files, and {content.source} has none")
    if rate is None and (content.samples.rate or 0) > USUAL_MOST_RATE:
        return read_sounds(file, USUAL_MOST_RATE)
    return content


def each_sound(sounds: Sounds) -> list[Series]:
    """The samples of each file."""
    return [sounds.samples.series(each.start, each.stop) for each in sounds.recordings]


def words_in(sounds: Sounds, file: DataFile, listener: ListeningPredictor) -> list[Label]:
    """Each file's word, by its folders or else by its name. Any other file is background."""
    classes = listener.classes_
    words = {folded(str(label)): label for label in classes}
    top = top_of(file.named()).parent

    def by_folder(path: str) -> Label:
        for folder in Path(os.path.abspath(path)).parents:
            name = as_typed(folder.name)
            if folder == top:
                break
            if is_background(name) or folded(name) in words:
                return words.get(folded(name), name)
        return None

    labels = [by_folder(path) for path in sounds.paths()]
    if file.label_pattern is not None:
        labels = labels_for_model(sounds, file, recipe_of(listener), classes)
    elif not any(labels):
        with suppress(ValueError):  # no name is a word either
            labels = labels_for_model(sounds, file, recipe_of(listener), classes)
    is_named = [label in classes or is_background(label) for label in labels]
    if strangers := [path for path, named in zip(sounds.paths(), is_named) if not named]:
        sounds.notes.append(
            f"taken as background, since no folder or name gives a word: {listed(strangers, 3)}"
        )
    other = classes[listener.stream.background]
    return [label if label in classes else other for label in labels]
