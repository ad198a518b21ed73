"""Every way to change one comparison, constant or sign of a source file."""

import io
import re
import tokenize
from pathlib import Path
from typing import NamedTuple

SWAPS = {
    **{"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="},
    **{"+": "-", "-": "+", "+=": "-=", "-=": "+=", "++": "--", "--": "++"},
}
C_TOKEN = re.compile(
    r"""/\*.*?\*/ | \#include[^\n]* | "(?:\\.|[^"])*" | '(?:\\.|[^'])' | [A-Za-z_]\w*
    | \d(?:[ep][-+]\d|[\w.])* | -> | <<=? | >>=? | \+\+ | -- | [-+<>=!]=? """,
    re.DOTALL | re.VERBOSE,
)
EQUIVALENT = Path(__file__).with_name("equivalent")


class Mutant(NamedTuple):
    """In the file's text, `old` at `start` becomes `new`."""

    path: Path
    text: str
    start: int
    old: str
    new: str

    def source(self):
        return self.text[: self.start] + self.new + self.text[self.start + len(self.old) :]

    def place(self):
        return f"{self.path.name}:{self.text.count(chr(10), 0, self.start) + 1}"

    def name(self):
        """Its line, with the change marked. It stays the same when other lines move."""
        before = self.text[: self.start].rpartition("\n")[2]
        after = self.text[self.start + len(self.old) :].partition("\n")[0]
        return f"{before}[[{self.old} => {self.new}]]{after}".strip()


def other_number(token):
    """An integer gains 1, and a real is doubled. A real 0 becomes 1."""
    if integer := re.fullmatch(r"(0x[0-9A-Fa-f]+|[\d_]+)(u?)", token):
        value = int(integer[1], 0)
        return f"{value - 1 if value == 0xFFFFFFFF else value + 1}{integer[2]}"
    return f"(2 * {token})" if token != "0.0" else "1.0"


def c_mutants(path):
    text = path.read_text()
    for match in C_TOKEN.finditer(text):
        token, start = match[0], match.start()
        if token in SWAPS:
            yield Mutant(path, text, start, token, SWAPS[token])
        elif token[0].isdigit():
            yield Mutant(path, text, start, token, other_number(token))
        elif token[0] == "'":
            yield Mutant(path, text, start, token, f"({token} + 1)")
        elif re.fullmatch('"[bBhHif]+"', token):  # the types of arrays: change each one's sign
            for code in re.finditer("[bBhH]", token):
                yield Mutant(path, text, start + code.start(), code[0], code[0].swapcase())


def python_mutants(path):
    text = path.read_text()
    line_starts = [0] + [match.end() for match in re.finditer("\n", text)]
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        line, column = token.start
        if token.type == tokenize.OP and token.string in SWAPS:
            new = SWAPS[token.string]
        elif token.type == tokenize.NUMBER:
            new = other_number(token.string)
        else:
            continue
        yield Mutant(path, text, line_starts[line - 1] + column, token.string, new)


def shown_equivalent(path):
    """The names of the mutants that no case could catch. In the list, a reason precedes them."""
    listing = EQUIVALENT / f"{path.name}.txt"
    lines = listing.read_text().splitlines() if listing.exists() else []
    return {line.strip() for line in lines if line.startswith("    ")}
