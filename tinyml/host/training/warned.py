"""The library's warnings, as notes for someone who knows the columns by name."""

import re
from collections.abc import Iterable

from tinyml.host.data import Dataset
from tinyml.host.data.recordings.feature_names import is_level

COLUMNS = re.compile(
    r"\b(column|feature|channel)(s?) (\d+(?:(?:, | and |, and )\d+)*)\b( of [Xy]\b)?"
)
FAR_COLUMN = re.compile(r"column (\d+) of X .*: subtract")
FIGURE = re.compile(r"[-+]?\d[\d.,]*(?:e[-+]?\d+)?")


def notes_of(messages: Iterable[object], data: Dataset) -> list[str]:
    """Each warning once. The folds repeat one with other details, so the first is kept."""
    channels, features = data.recipe.features(), data.feature_names()

    def with_names(match: re.Match[str]) -> str:
        thing, plural, numbers, owner = match.groups()
        if owner == " of y":
            return f"the target {data.recipe.target!r}"
        names = channels if thing == "channel" else features
        if max(map(int, re.findall(r"\d+", numbers))) >= len(names):
            return match[0]
        return f"{thing}{plural} " + re.sub(r"\d+", lambda j: repr(names[int(j[0])]), numbers)

    notes: dict[tuple[str, ...], str] = {}
    for message in map(str, messages):
        far = FAR_COLUMN.match(message)
        if far and data.stream and not is_level(features[int(far[1])]):
            continue  # no offset that the user could subtract would change that feature
        claim, _, _details = message.partition(": ")
        columns = [match[0] for match in COLUMNS.finditer(claim)]
        notes.setdefault((FIGURE.sub("", claim), *columns), COLUMNS.sub(with_names, message))
    return list(notes.values())
