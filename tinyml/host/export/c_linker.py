"""Copying from the C library just those definitions that some code reaches, under new names.

It relies on the library's style. A definition starts in the first column, and the call for a kind
is one line: `case KIND: ...`. Those lines are dropped for kinds that are not in use.
No member of a struct may share its name with a function.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tinyml.host.bundle.c_library import LIBRARY

HEADERS = ("tinyml.h", "stage.h", "series.h")  # each needs those before it
COMMENT = re.compile(r"/\*.*?\*/", re.S)
# Comments, literals and members match too, so that no word in them is taken for a name.
WORD = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?:\.|->)?\w+""", re.S)
FOR_CPP = re.compile(r"#ifdef __cplusplus.*?#endif\n", re.S)
DIRECTIVE = re.compile(r"^#(?!define \w+[ (]).*\n", re.M)  # all but macros
CASES = re.compile(r"(?: +case \w+:\n)* +case \w+: .*;\n")
CASE = re.compile(r"case (\w+):")


@dataclass
class Definition:
    """A function, a prototype, a type, a macro or some constants, with the comment above it."""

    file: str  # such as "float" for tml_float.c, and "" for a header
    scope: str  # that file, if it is private; and else ""
    names: list[str]
    text: str


def kind_numbers() -> dict[str, int]:
    """The number of each kind of stage and feature, by its name in C."""
    numbers = {}
    for members in re.findall(r"^enum \{(.*?)\}", (LIBRARY / "stage.h").read_text(), re.M):
        number = -1
        for member in members.split(","):
            name, _, value = member.partition("=")
            number = int(value) if value else number + 1
            numbers[name.strip()] = number
    return numbers


def link(wiring: str, calls: str, kinds: set[int], prefix: str) -> str:
    """The library's declarations, `wiring`, the library's functions, and then `calls`.

    A function that `wiring` defines replaces the library's. All become static, and the library's
    names take the prefix.
    """
    unused = {name for name, number in kind_numbers().items() if number not in kinds}
    own = list(_definitions(wiring, ""))
    replaced = {name for each in own for name in each.names}
    declarations = [each for name in HEADERS for each in _read(name, unused)]
    functions = [each for path in sorted(LIBRARY.glob("*.c")) for each in _read(path.name, unused)]
    definitions = [
        *(_as_prototype(each) if replaced & {*each.names} else each for each in declarations),
        *own,
        *(each for each in functions if each.scope or not replaced & {*each.names}),
    ]
    known = {(each.scope, name) for each in definitions for name in each.names}
    reached: set[tuple[str, str]] = set()

    def renamed(text: str, file: str) -> str:
        def rename(match: re.Match[str]) -> str:
            word = match[0]
            for owner in (file, ""):
                if (owner, word) in known:
                    reached.add((owner, word))
                    return f"{prefix}_{owner or 'tml'}_{word.removeprefix('tml_')}"
            return word

        return WORD.sub(rename, text)

    ending = renamed(calls, "")
    copies: dict[int, str] = {}
    while waiting := [
        at
        for at, each in enumerate(definitions)
        if at not in copies and any((each.scope, name) in reached for name in each.names)
    ]:
        for at in waiting:
            copies[at] = renamed(_as_static(definitions[at].text), definitions[at].file)
    return "\n\n".join([*(copies[at] for at in sorted(copies)), ending])


def _read(name: str, unused: set[str]) -> Iterator[Definition]:
    text = DIRECTIVE.sub("", FOR_CPP.sub("", (LIBRARY / name).read_text()))
    text = CASES.sub(lambda cases: "" if {*CASE.findall(cases[0])} <= unused else cases[0], text)
    return _definitions(text, "" if name in HEADERS else name[len("tml_") : -len(".c")])


def _definitions(source: str, file: str) -> Iterator[Definition]:
    text = ""
    for line in source.splitlines(keepends=True):
        text += line
        code = COMMENT.sub("", text).strip()
        if not code and not line.strip():
            text = ""  # a comment that stands alone
        elif _is_complete(code):
            is_private = code.startswith(("static", "enum", "typedef", "#"))
            yield Definition(file, file if is_private else "", _names_in(code), text.rstrip())
            text = ""


def _is_complete(code: str) -> bool:
    if code.startswith("#"):
        return not code.endswith("\\")
    return "/*" not in code and code.endswith((";", "}")) and code.count("{") == code.count("}")


def _names_in(code: str) -> list[str]:
    if code.startswith("#"):
        return re.findall(r"#define (\w+)", code)
    names = re.findall(r"[{,]\s*(\w+)", code) if re.match(r"(typedef )?enum", code) else []
    if code.startswith("typedef"):
        return names + re.findall(r"(\w+)(?:\[\w+\])?;$", code)
    return names or re.findall(r"(\w+) ?[(\[=]", code)[:1]


def _as_prototype(function: Definition) -> Definition:
    signature = COMMENT.sub("", function.text).partition("{")[0].strip("; \n")
    return Definition(function.file, function.scope, function.names, signature + ";")


def _as_static(text: str) -> str:
    """A function that is inline draws no warning if a program leaves it unused."""
    function = r"^(?:static )?(?:inline )?(?=\w[\w *]*\()"
    return re.sub(function, "static inline ", text, count=1, flags=re.M)
