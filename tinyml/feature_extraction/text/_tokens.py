"""Cutting a text into terms, alike on every interpreter."""

from tinyml.core.delay import delayed
from tinyml.core.platform import IN_MONTY, ON_BOARD
from tinyml.core.spelling import SPACES, is_ascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinyml.feature_extraction.text import _word_characters
else:
    _word_characters = delayed("tinyml.feature_extraction.text._word_characters")
if not ON_BOARD:
    import re
    import unicodedata

USUAL_PATTERN = r"(?u)\b\w\w+\b"


def words_of(text: str, pattern: str) -> "list[str]":
    """The pattern's matches. The usual one's are the runs of two or more letters, digits or _."""
    # MicroPython has no findall, and Monty's \w differs from CPython's beyond ASCII.
    if pattern != USUAL_PATTERN or not (ON_BOARD or (IN_MONTY and not is_ascii(text))):
        return re.findall(pattern, text)
    spaced = "".join([character if _is_in_word(character) else " " for character in text])
    return [word for word in spaced.split(" ") if len(word) > 1]


def _is_in_word(character: str) -> bool:
    if ord(character) < 128:
        return character.isalpha() or character.isdigit() or character == "_"
    return _word_characters.is_in_word(character)


def without_accents(text: str, only_ascii: bool) -> str:
    parts = unicodedata.normalize("NFKD", text)
    if only_ascii:
        return "".join([part for part in parts if ord(part) < 128])
    return "".join([part for part in parts if not unicodedata.combining(part)])


def word_grams(words: "list[str]", sizes: range) -> "list[str]":
    """Each run of so many words."""
    return [" ".join(words[at : at + n]) for n in sizes for at in range(len(words) - n + 1)]


def character_grams(text: str, sizes: range) -> "list[str]":
    """Each run of so many characters, once two or more spaces have become one."""
    kept: list[str] = []
    for character in text:
        if kept and _is_space(character) and _is_space(kept[-1]):
            kept[-1] = " "
        else:
            kept.append(character)
    return ["".join(kept[at : at + n]) for n in sizes for at in range(len(kept) - n + 1)]


def grams_within_words(text: str, sizes: range) -> "list[str]":
    """The same within each word, with a space at both its ends. A short word counts once."""
    grams = []
    for word in "".join([" " if _is_space(each) else each for each in text]).split():
        padded = " " + word + " "
        for n in sizes:
            grams += [padded[at : at + n] for at in range(max(1, len(padded) - n + 1))]
            if n >= len(padded):
                break
    return grams


def _is_space(character: str) -> bool:
    return character.isspace() or character in SPACES
