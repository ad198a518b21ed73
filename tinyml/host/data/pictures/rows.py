"""From an album to a dataset, whose rows are the pictures as a model's first stage takes them."""

from collections import Counter
from collections.abc import Sequence

from tinyml.core.hints import Label
from tinyml.matrix import Matrix
from tinyml.models.picture import Picture
from tinyml.base.estimator import DETECTOR, REGRESSOR
from tinyml.host.data.dataset import Dataset
from tinyml.host.data.formats.reading import DataFile
from tinyml.host.data.limits import MAX_CELLS
from tinyml.host.data.pictures.album import Album
from tinyml.host.data.pictures.decoding import Size, read_picture
from tinyml.host.data.pictures.design import THUMBNAIL, PictureChoices, glance_at, stage_for
from tinyml.host.data.recipe import recipe_for_pictures
from tinyml.host.data.recordings.file_labels import labels_for_training


def pictures_for_training(
    album: Album, file: DataFile, asked: PictureChoices, role: int | None
) -> Dataset:
    """Thumbnails settle the stage, so that no more than one large picture is ever held."""
    if role == DETECTOR:
        raise ValueError("a detector takes no pictures; give each class a folder, and no --model")
    glances = album.read_each(lambda path: glance_at(read_picture(path, THUMBNAIL)))
    y = labels_for_training(album, file, role)
    stage = stage_for(glances, y, asked, album.notes)
    frame = Size(stage.frame_width, stage.frame_height)
    others = Counter(each.original for each in glances if each.original != frame)
    if others and not asked.size:
        ((size, _),) = others.most_common(1)
        album.notes.append(
            f"scaled {others.total():,} pictures, such as those of {size}, to {frame}; --size "
            "names the frame of a board's camera"
        )
    label_of = dict(zip(album.paths(), y))
    X = pixel_rows(album, stage)
    return picture_dataset(album, X, [label_of[p] for p in album.paths()], stage, role == REGRESSOR)


def pixel_rows(album: Album, stage: Picture) -> Matrix:
    """A row for each picture that can be read."""
    if len(album.files) * stage.n_inputs > MAX_CELLS:
        raise ValueError(
            f"{len(album.files):,} pictures of {stage.n_inputs:,} values are past the limit of "
            f"{MAX_CELLS:,} values"
        )
    X = Matrix(len(album.files), stage.n_inputs)
    album.read_each(lambda path: X.append(_row(path, stage)))
    return X


def _row(path: str, stage: Picture) -> Sequence[float]:
    """Bytes pass through the stage's own code, so they give just what they would on a board."""
    pixels = read_picture(path, Size(stage.frame_width, stage.frame_height))
    if isinstance(pixels.values, bytes):
        lacks_colour = pixels.n_channels < stage.n_channels
        frame = bytearray(map(int, pixels.with_channels(3)) if lacks_colour else pixels.values)
        return stage.from_frame(frame)[: stage.n_inputs]
    if stage.factor > 1:
        pixels = read_picture(path, Size(stage.width, stage.height))
    if stage.takes_bytes and not stage.standardises:
        raise ValueError(f"{path} does not hold bytes, from whose brightness the model learned")
    return pixels.with_channels(stage.n_channels)


def picture_dataset(
    album: Album, X: Matrix, y: list[Label], stage: Picture, regression: bool
) -> Dataset:
    """It shares the album's notes."""
    recipe, files = recipe_for_pictures(stage), album.paths()
    return Dataset(X, y, recipe, album.notes, regression, files=files, several=True, picture=stage)
