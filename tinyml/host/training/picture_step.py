"""The step that puts a picture's stage at the start of the command's pipeline."""

from tinyml.core.hints import Column, Table
from tinyml.core.progress import Progress
from tinyml.models.picture import Picture
from tinyml.base.state import State
from tinyml.base.transformer import Transformer


class PictureStep(Transformer):
    """It learns nothing, since each picture is standardised by itself."""

    _PARAMS = ("stage",)
    _TYPECODE = "b"

    def __init__(self, stage: Picture) -> None:
        self.stage = stage

    def _origin_for(self, X: Table, y: Column | None) -> None:
        """However far from 0 the pixels lie, the stage takes them as they are."""

    def _train(self, X: Table, y: Column | None, progress: Progress) -> State:
        return State([self.stage])
