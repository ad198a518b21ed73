"""The lines of LIBSVM's files, which are words parted by spaces."""

from os import PathLike
from typing import NamedTuple, TypeAlias

from tinyml.host.data import read_text

FilePath: TypeAlias = str | PathLike[str]

NUMBER_LIMIT = 3e38  # so that each fits a 32-bit float


class Line(NamedTuple):
    """Some words, and how a message names their place."""

    where: str
    words: list[str]

    def numbers(self, count: int) -> list[float]:
        """The words as exactly `count` numbers."""
        try:
            values = [float(word) for word in self.words]
        except ValueError:
            values = []
        if len(values) != count or not all(abs(value) < NUMBER_LIMIT for value in values):
            raise ValueError(f"{self.where}: expected {count} numbers")
        return values


def read_lines(path: FilePath) -> list[Line]:
    """Those that are not blank."""
    numbered = enumerate(read_text(str(path)).split("\n"), 1)
    return [
        Line(f"{path}, line {number}", text.split()) for number, text in numbered if text.strip()
    ]
