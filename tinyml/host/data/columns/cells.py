"""What a cell says, if it is no number: a date. core/spelling.py knows gaps and words."""

import re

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


def is_date(cell: str) -> bool:
    """Whether a cell is a day, a time, or both."""
    return len(cell) < DATE_LENGTH_LIMIT and DATE.fullmatch(cell) is not None
