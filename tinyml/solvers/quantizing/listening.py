"""A listener in bytes. Its windows are bytes already, so only its network changes."""

from tinyml.matrix import Matrix
from tinyml.models.examples import Recordings
from tinyml.models.listening import Listening
from tinyml.models.listening_predictor import ROOM, ListeningPredictor
from tinyml.models.stage import Model
from tinyml.solvers.quantizing.sample import Sample

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tinyml.core.hints import Table
    from tinyml.models.predictor import Predictor

SPACING = 8  # the frames between the windows on which it is calibrated


def convert(
    source: "Predictor", X: "Table", in_bytes: "Callable[[Model, Sample], tuple[object, Model]]"
) -> ListeningPredictor:
    """X holds recordings. The threshold stays, since the scores keep their unit."""
    given, (stream, network, head) = Recordings(1, X, None), source.stages
    assert isinstance(stream, Listening) and isinstance(network, Model)
    windows = [row for i in given.ends for row in stream.windows_of(given.series(i), SPACING)]
    if not windows:
        raise ValueError("X has no recordings to calibrate on")
    rows = Matrix(len(windows), stream.n_outputs, "b")
    for window in windows:
        rows.append(window)
    _, model = in_bytes(network, Sample(rows, True, ROOM))
    copy = ListeningPredictor([stream.fresh(), model, head])
    copy.recipe_json = source.recipe_json
    return copy
