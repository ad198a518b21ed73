"""The twin of rows.py, for rows of 32-bit floats. The reference does what the assembler cannot."""

from math import exp

from tinyml.ops import rows as reference
from tinyml.ops.rows import Sums as Sums
from tinyml.ops.thumb import floats

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core.hints import Floats, Row


class Rows(reference.Rows):
    def dots(self, query: "Row", out: "Floats") -> "Floats":
        if floats.suits(self.data, query):
            cells, width = floats.with_cell(query), len(query)
            for n, i in enumerate(self.numbers()):
                if not floats.total(self.data, cells, width, 2 * (self.start + i * self.width)):
                    break
                out[n] = cells[width]
            else:
                return out
        return reference.Rows.dots(self, query, out)

    def gaussians(self, query: "Row", gamma: float, out: "Floats") -> "Floats":
        if floats.suits(self.data, query):
            cells, width = floats.with_cell(query), len(query)
            for n, i in enumerate(self.numbers()):
                if not floats.total(self.data, cells, width, 2 * (self.start + i * self.width) + 1):
                    break
                out[n] = exp(-gamma * cells[width])
            else:
                return out
        return reference.Rows.gaussians(self, query, gamma, out)
