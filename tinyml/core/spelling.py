"""When two pieces of text are the same word, and which words stand for no value."""

from tinyml.core.delay import delayed
from tinyml.core.platform import ON_BOARD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.core import lower_case
elif ON_BOARD:
    lower_case = delayed("tinyml.core.lower_case")
if not ON_BOARD:
    import unicodedata

_MISSING = r"na n/a n.a. #n/a <na> nan -nan null \n ? #null! #div/0! #value! #num! #ref!"
MISSING = frozenset([""] + _MISSING.split())
# These mean "missing" among numbers, but may be real values among words.
MAYBE_MISSING = frozenset("none nil missing unknown - -- \u2013 \u2014 .".split())
# What CPython takes for white space, besides what MicroPython does:
SPACES = (
    "\x1c\x1d\x1e\x1f\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008"
    "\u2009\u200a\u2028\u2029\u202f\u205f\u3000"
)


def is_missing(cell: str) -> bool:
    """Whether a cell among numbers is missing."""
    word = cell.lower()
    return word in MISSING or word in MAYBE_MISSING


def is_ascii(text: str) -> bool:
    return len(text.encode()) == len(text) if ON_BOARD else text.isascii()


def lower(text: str) -> str:
    return lower_case.lower(text) if ON_BOARD and not is_ascii(text) else text.lower()


def folded(text: str) -> str:
    """What two spellings of one word have in common. A board cannot compose accents."""
    if ON_BOARD:
        text = lower(text).replace("\u00df", "ss").replace("\u03c2", "\u03c3")
        text = text.replace("\u00a0", " ")
    else:
        text = unicodedata.normalize("NFKC", text).casefold()
    plain = " ".join(text.split())
    return plain[:-1] if len(plain) > 1 and plain.endswith(".") else plain


def name_key(name: str) -> str:
    """What two spellings of a column's name have in common."""
    key = folded(name).replace("_", " ")
    while "  " in key:
        key = key.replace("  ", " ")
    return key
