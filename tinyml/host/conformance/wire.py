"""How the protocol in docs/spec/porting.md spells values: as words that each start with a tag."""

import re
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

MAX_DEPTH = 16  # of lists within lists
UNSUPPORTED = {"unsupported": True}  # the reply of a port that lacks what a case asks for


class PortFailure(Exception):
    """The port crashed, hung or talked nonsense."""


class Nonsense(PortFailure):
    """A line from the port is no reply."""


class Decoded(NamedTuple):
    """A value, and how deeply its lists nest."""

    value: object
    depth: int = 0


def request_for(op: str, args: Sequence[object]) -> str:
    """The line that asks a port this, without its end."""
    return " ".join([op, *map(encode, args)])


def reply_in(line: bytes) -> object:
    """A port's value, or {"error": kind}, or UNSUPPORTED."""
    match line.decode(errors="replace").split():
        case ["ok", *words]:
            return decode(words)
        case ["error", kind]:
            return {"error": kind}
        case ["unsupported", *_]:
            return UNSUPPORTED
    raise Nonsense(f"the reply makes no sense: {line[:80]!r}")


def encode(value: Any) -> str:
    """The words for a value of a case.

    JSON has neither bytes nor NaN, so a case writes {"bytes": hex} and {"real": "nan"}.
    """
    if value is None:
        return "n"
    if isinstance(value, dict):
        return "b" + value["bytes"] if "bytes" in value else encode(float(value["real"]))
    if isinstance(value, list):
        return " ".join([f"[{len(value)}", *map(encode, value)])
    if isinstance(value, float):
        return "r" + struct.pack(">d", value).hex()
    if isinstance(value, str):
        return "s" + quote(value, safe="")
    return f"i{int(value)}"


def decode(words: list[str]) -> object:
    """The one value that the words spell. Read backwards, a list finds its items ready."""
    stack: list[Decoded] = []
    for word in reversed(words):
        decoded = _decode_word(word, stack)
        if decoded is None or decoded.depth > MAX_DEPTH:
            raise Nonsense(f"the reply makes no sense at {word[:40]!r}")
        stack.append(decoded)
    if len(stack) != 1:
        raise Nonsense(f"the reply holds {len(stack)} values, not one")
    return stack.pop().value


def _decode_word(word: str, stack: list[Decoded]) -> Decoded | None:
    """None if it makes no sense. A list takes its items off the stack."""
    tag, rest = word[0], word[1:]
    if tag == "[" and re.fullmatch("[0-9]{1,9}", rest) and int(rest) <= len(stack):
        items = [stack.pop() for _ in range(int(rest))]
        deepest = max((item.depth for item in items), default=0)
        return Decoded([item.value for item in items], deepest + 1)
    if tag == "i" and re.fullmatch("-?[0-9]{1,30}", rest):
        return Decoded(int(rest))
    if tag == "r" and re.fullmatch("[0-9a-fA-F]{16}", rest):
        (real,) = struct.unpack(">d", bytes.fromhex(rest))
        return Decoded(real)
    if tag == "b" and re.fullmatch("([0-9a-fA-F]{2})*", rest):
        return Decoded({"bytes": rest.lower()})
    if tag == "s":
        return Decoded(unquote(rest))
    if word == "n":
        return Decoded(None)
    return None
