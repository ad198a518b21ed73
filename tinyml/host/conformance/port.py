"""A port as a running program, which answers a line with a line."""

import contextlib
import queue
import subprocess
import threading
from collections.abc import Sequence

from tinyml.host.conformance.wire import PortFailure, decode, encode

MAX_REPLY_BYTES = 1 << 24
MAX_EXIT_SECONDS = 5


class Port:
    """A running port. Threads do the talking, so that neither pipe can block the runner."""

    def __init__(self, command: list[str], timeout: float) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.timeout = timeout

    def ask(self, op: str, args: Sequence[object]) -> object:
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
        match line.decode(errors="replace").split():
            case ["ok", *words]:
                return decode(words)
            case ["error", kind]:
                return {"error": kind}
        raise PortFailure(f"the reply makes no sense: {line[:80]!r}")

    def close(self) -> int:
        """End its input. Returns its exit status; one that lingers is killed."""
        try:
            with contextlib.suppress(OSError):
                assert self.process.stdin
                self.process.stdin.close()
            return self.process.wait(min(self.timeout, MAX_EXIT_SECONDS))
        except subprocess.TimeoutExpired:
            self.process.kill()
            return self.process.wait()

    def _exchange(self, request: str, replies: queue.Queue[bytes]) -> None:
        line = b""
        with contextlib.suppress(OSError, ValueError):
            assert self.process.stdin and self.process.stdout
            self.process.stdin.write(request.encode() + b"\n")
            self.process.stdin.flush()
            line = self.process.stdout.readline(MAX_REPLY_BYTES)
        replies.put(line)
