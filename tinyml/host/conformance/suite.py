"""A suite: a folder of JSON files, each with the cases for one operation."""

import json
from pathlib import Path
from typing import Any, TypedDict

# In the order of running. A port of version 1 needs only the first group.
FIRST_PROFILES = ("core", "file", "predict", "8-bit", "online", "batch")
LATER_PROFILES = ("signals", "integer-signals", "models-2", "tables", "integer-training", "batch-2")
THIRD_PROFILES = ("signals-3", "listening-3", "models-3", "batch-3", "lessons-3")
PROFILES = FIRST_PROFILES + LATER_PROFILES + THIRD_PROFILES


class Case(TypedDict):
    """A request, and the replies that it allows. docs/spec/porting.md describes the fields."""

    op: str
    profile: str
    id: str
    rule: str
    catches: str
    source: str
    args: list[Any]
    expect: Any


def read_suite(folder: str | Path) -> list[Case]:
    """Every case in the folder, or in its folders v1, v2 and so on, profile by profile."""
    cases = []
    for path in sorted([*Path(folder).glob("*.json"), *Path(folder).glob("v[0-9]*/*.json")]):
        try:
            cases += _read_file(path)
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} is not a file of cases: {error!r}")
    if not cases:
        raise ValueError(f"{folder} holds no cases; the suite is in tests/conformance")
    return sorted(cases, key=lambda case: PROFILES.index(case["profile"]))


def _read_file(path: Path) -> list[Case]:
    content = json.loads(path.read_text(encoding="utf-8"), object_hook=_expanded)
    op, profile = content["op"], content["profile"]
    if profile not in PROFILES:
        raise ValueError(f"there is no profile {profile!r}")
    return [
        Case(
            op=op,
            profile=profile,
            id=entry["id"],
            rule=entry["rule"],
            catches=entry["catches"],
            source=entry["source"],
            args=entry["args"],
            expect=entry["expect"],
        )
        for entry in content["cases"]
    ]


def _expanded(entry: dict[str, Any]) -> object:
    """{"runs": [[part, count], ...]} is short for a long list or text: each part, so many times."""
    if "runs" not in entry:
        return entry
    parts = [part * count for part, count in entry["runs"]]
    return "".join(parts) if isinstance(parts[0], str) else [x for part in parts for x in part]
