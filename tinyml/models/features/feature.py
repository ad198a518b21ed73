"""What the kinds of feature share.

A feature is stored as a stage is, with `layout` and `from_record` beside its class. But its record
lies inside that of a window or of events, since several features read the same samples.
"""

from tinyml.models.stage import Stage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.signal.series import Series


class Feature(Stage):
    """Makes `n_outputs` numbers from a series of `n_inputs` channels."""

    def extract(self, series: "Series") -> "list[float]":
        """The series has any length from 1 up, and is left as it is."""
        raise NotImplementedError
