"""What a cell says, if it is no number: nothing, a date, or a word in one of its spellings."""

import re
import unicodedata

MISSING = frozenset(
    ["", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "-nan", "null", "\\n", "?", "#null!"]
    + ["#div/0!", "#value!", "#num!", "#ref!"]
)
# These mean "missing" among numbers, but may be real values among words.
MAYBE_MISSING = frozenset(["none", "nil", "missing", "unknown", "-", "--", "\u2013", "\u2014", "."])

DATE_LENGTH_LIMIT = 60
WEEKDAY = r"[a-z]{3,9},? "
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[-+]\d\d:?\d\d)?"
DAY = (
    r"\d{1,4}([-/.]) ?\d{1,2}\1 ?\d{1,4}"  # 2007-11-09
    r"|\d{4}-\d\d"  # 2007-11
    rf"|\d{{1,4}}(?:st|nd|rd|th|\.)?[-/ ]?{MONTH}[-/, ]*\d{{1,4}}"  # 9 Nov 2007
    rf"|{MONTH}[-/ ]\d{{1,2}}(?:st|nd|rd|th)?[-/, ]*\d{{0,4}}"  # Nov 9, 2007
)
DATE = re.compile(rf"(?:{WEEKDAY})?(?:{DAY})(?:[t, ]+{TIME})?|{TIME}", re.IGNORECASE)


def is_missing(cell: str) -> bool:
    """Whether a cell among numbers is missing."""
    word = cell.lower()
    return word in MISSING or word in MAYBE_MISSING


def is_date(cell: str) -> bool:
    """Whether a cell is a day, a time, or both."""
    return len(cell) < DATE_LENGTH_LIMIT and DATE.fullmatch(cell) is not None


def folded(text: str) -> str:
    """What two spellings of one word have in common."""
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return plain.removesuffix(".") or plain
