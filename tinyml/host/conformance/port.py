"""A port as a running program, which answers a line with a line."""

import contextlib
import queue
import subprocess
import threading
from collections.abc import Sequence

from tinyml.host.conformance.wire import Nonsense, PortFailure, reply_in, request_for

MAX_REPLY_BYTES = 1 << 24
MAX_EXIT_SECONDS = 5
MAX_STRAY_LINES = 1000


class Silence(PortFailure):
    """The port gave no reply in time, and has been killed."""


class Port:
    """A running port. Threads do the talking, so that neither pipe can block the runner."""

    def __init__(self, command: list[str], timeout: float) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.timeout = timeout

    def ask(self, op: str, args: Sequence[object]) -> object:
        """The reply's value, or {"error": kind}, or UNSUPPORTED."""
        return reply_in(self._next_line(request_for(op, args) + "\n"))

    def skip_to(self, greeting: object) -> bool:
        """Say hello, and drop each line before this reply to it. Returns whether that came.

        A port that has printed something besides its replies is then in step again.
        """
        request = "hello\n"
        for _ in range(MAX_STRAY_LINES):
            try:
                if reply_in(self._next_line(request)) == greeting:
                    return True
            except Nonsense:
                pass
            except PortFailure:
                break
            request = ""
        return False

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

    def _next_line(self, request: str) -> bytes:
        lines: queue.Queue[bytes] = queue.Queue()
        threading.Thread(target=self._exchange, args=(request, lines), daemon=True).start()
        try:
            line = lines.get(timeout=self.timeout)
        except queue.Empty:
            self.process.kill()
            raise Silence(f"no reply within {self.timeout:g} seconds; does the port flush?")
        if not line:
            raise PortFailure("the port ended without a reply")
        return line

    def _exchange(self, request: str, lines: queue.Queue[bytes]) -> None:
        line = b""
        with contextlib.suppress(OSError, ValueError):
            assert self.process.stdin and self.process.stdout
            self.process.stdin.write(request.encode())
            self.process.stdin.flush()
            line = self.process.stdout.readline(MAX_REPLY_BYTES)
        lines.put(line)
