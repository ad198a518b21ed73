"""The modes of normal behaviour, each a box around a centre."""

from tinyml.models.stage import Model, Record, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Layout, Values

MAX_MODES = 255
FARTHEST = 1e30  # a gap stops here, so that no row makes a score overflow


class ModesModel(Model):
    """A feature's gap from a mode is |x - centre| / radius, and a row's distance from the mode is
    its largest gap. The one output is 1 less the distance from the nearest mode.

    `centres` and `radii` hold a row for each mode, and may have room for more.
    """

    kind = 21
    n_outputs = 1

    def __init__(self, n_inputs: int, n_modes: int, centres: "Floats", radii: "Floats") -> None:
        self.n_inputs = n_inputs
        self.n_modes = n_modes
        self.centres = centres
        self.radii = radii

    def gaps(self, row: "Values", mode: int) -> "list[float]":
        centres, radii = self.centres, self.radii
        places = enumerate(row, mode * self.n_inputs)
        return [min(abs(value - centres[at]) / radii[at], FARTHEST) for at, value in places]

    def apply(self, row: "Values") -> "Values":
        return [1.0 - min([max(self.gaps(row, mode)) for mode in range(self.n_modes)])]

    def worst_feature(self, row: "Values") -> int:
        """The feature with the largest gap from the mode that the row is most like.

        That mode has the least sum of gaps, which one feature, however wrong, does little to sway.
        """
        sums = [sum(self.gaps(row, mode)) for mode in range(self.n_modes)]
        gaps = self.gaps(row, sums.index(min(sums)))
        return gaps.index(max(gaps))

    def record(self) -> Record:
        return Record(self.kind, [self.n_inputs, 1, self.n_modes], [self.centres, self.radii])

    def check(self) -> None:
        require(all(self.radii[at] > 0 for at in range(self.n_modes * self.n_inputs)), "radius")

    def nbytes(self) -> int:
        return 8 * self.n_modes * self.n_inputs


def layout(sizes: "list[int]") -> "Layout":
    require(len(sizes) == 3, "model")
    n_inputs, n_outputs, n_modes = sizes
    require(n_outputs == 1 and 1 <= n_modes <= MAX_MODES, "model")
    return [("f", n_modes * n_inputs), ("f", n_modes * n_inputs)]


def from_record(record: Record) -> ModesModel:
    n_inputs, _, n_modes = record.sizes
    centres, radii = record.arrays
    return ModesModel(n_inputs, n_modes, centres, radii)
