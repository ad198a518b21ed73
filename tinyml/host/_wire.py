"""The conformance runner's side of the protocol in docs/porting.md."""

import contextlib
import queue
import re
import struct
import subprocess
import threading
from typing import Any
from urllib.parse import quote, unquote

MAX_REPLY = 1 << 24


class PortFailure(Exception):
    """The port crashed, hung or talked nonsense."""


def encode(value: Any) -> str:
    """JSON has neither bytes nor NaN, so a case writes {"bytes": hex} and {"real": "nan"}."""
    if isinstance(value, dict):
        return "b" + value["bytes"] if "bytes" in value else encode(float(value["real"]))
    if isinstance(value, list):
        return " ".join([f"[{len(value)}", *map(encode, value)])
    if isinstance(value, float):
        return "r" + struct.pack(">d", value).hex()
    if isinstance(value, str):
        return "s" + quote(value, safe="")
    return "n" if value is None else f"i{int(value)}"


def decode(words: list[str]) -> Any:
    """The one value that the words spell. Read backwards, a list finds its items ready."""
    stack: list[tuple[Any, int]] = []  # each value, and how deeply its lists nest
    for word in reversed(words):
        value: Any = None
        tag, rest, depth = word[0], word[1:], 0
        if tag == "[" and re.fullmatch("[0-9]{1,9}", rest) and int(rest) <= len(stack):
            items = [stack.pop() for _ in range(int(rest))]
            value, depth = [item for item, _ in items], 1 + max([0] + [d for _, d in items])
        elif tag == "i" and re.fullmatch("-?[0-9]{1,30}", rest):
            value = int(rest)
        elif tag == "r" and re.fullmatch("[0-9a-fA-F]{16}", rest):
            value = struct.unpack(">d", bytes.fromhex(rest))[0]
        elif tag == "b" and re.fullmatch("([0-9a-fA-F]{2})*", rest):
            value = {"bytes": rest.lower()}
        elif tag == "s":
            value = unquote(rest)
        elif word != "n":
            depth = 99
        if depth > 16:
            raise PortFailure(f"the reply makes no sense at {word[:40]!r}")
        stack.append((value, depth))
    if len(stack) != 1:
        raise PortFailure(f"the reply holds {len(stack)} values, not one")
    return stack[0][0]


class Port:
    """A running port. Threads do the talking, so that neither pipe can block the runner."""

    def __init__(self, command: list[str], timeout: float) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.timeout = timeout

    def _exchange(self, request: str, replies: "queue.Queue[bytes]") -> None:
        line = b""
        with contextlib.suppress(OSError, ValueError):
            assert self.process.stdin and self.process.stdout
            self.process.stdin.write(request.encode() + b"\n")
            self.process.stdin.flush()
            line = self.process.stdout.readline(MAX_REPLY)
        replies.put(line)

    def ask(self, op: str, args: list[Any]) -> Any:
        """The reply's value, or {"error": kind}."""
        replies: queue.Queue[bytes] = queue.Queue()
        request = " ".join([op, *map(encode, args)])
        threading.Thread(target=self._exchange, args=(request, replies), daemon=True).start()
        try:
            line = replies.get(timeout=self.timeout)
        except queue.Empty:
            self.process.kill()
            raise PortFailure(f"no reply within {self.timeout:g} seconds; does the port flush?")
        if not line:
            raise PortFailure("the port ended without a reply")
        words = line.decode(errors="replace").split()
        if words[:1] == ["ok"]:
            return decode(words[1:])
        if len(words) == 2 and words[0] == "error":
            return {"error": words[1]}
        raise PortFailure(f"the reply makes no sense: {line[:80]!r}")

    def close(self) -> int:
        """End its input. Returns its exit status; one that lingers is killed."""
        try:
            with contextlib.suppress(OSError):
                assert self.process.stdin
                self.process.stdin.close()
            return self.process.wait(min(self.timeout, 5))
        except subprocess.TimeoutExpired:
            self.process.kill()
            return self.process.wait()
