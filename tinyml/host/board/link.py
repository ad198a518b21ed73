"""The serial line to a board, through mpremote. Whatever goes wrong on it becomes one line."""

import base64
import io
import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from importlib import import_module
from types import ModuleType
from typing import Any, Protocol

from tinyml.host.text import listed

GET_EXTRA = 'install the extra `board`: in a clone, python3 -m pip install ".[board]"'
BAUD_RATE = 115200
MOMENT_SECONDS = 0.1
BYTE_SECONDS = 10  # for the board to take or to acknowledge a byte
WORK_SECONDS = 120  # for it to run a piece of code
CHUNK_BYTES = 1536  # of data in one piece of code, which the board must hold three times over
INTERRUPT, SOFT_RESET = b"\x03", b"\x04"
RESULT = "=>"  # starts a line that carries a value


class Serial(Protocol):
    """What is used of pyserial's port."""

    timeout: float
    write_timeout: float
    in_waiting: int

    def read(self, size: int) -> bytes: ...
    def write(self, data: bytes) -> int: ...
    def close(self) -> None: ...


class Transport(Protocol):
    """What is used of mpremote's SerialTransport."""

    serial: Serial
    in_raw_repl: bool

    def enter_raw_repl(self, *, timeout_overall: float) -> None: ...
    def exit_raw_repl(self) -> None: ...
    def exec_raw(self, command: str, timeout: float) -> tuple[bytes, bytes]: ...


class BoardError(ValueError):
    """Code raised an exception on the board."""


class Link:
    """An open port. With no `port`, it is that of the only board on USB.

    If it ran any code, closing it restarts the board's own program.
    """

    def __init__(self, port: str | None) -> None:
        self._failure: type[Exception] = _extra("mpremote.transport").TransportError
        self.port = port or _only_port()
        try:
            opener = _extra("mpremote.transport_serial").SerialTransport
            self._transport: Transport = opener(self.port, baudrate=BAUD_RATE)
        except self._failure:
            raise OSError(f"cannot open {self.port}: no board is there, or another program has it")
        self._serial: Serial = self._transport.serial
        self._serial.timeout = self._serial.write_timeout = BYTE_SECONDS
        self.printed: list[str] = []  # the lines that code printed beside its results

    def __enter__(self) -> "Link":
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            if self._transport.in_raw_repl:
                self._serial.write(INTERRUPT)  # in case we were interrupted, and it is still busy
                self._transport.exit_raw_repl()
                self._serial.write(SOFT_RESET)
        self._serial.close()

    def start_afresh(self) -> None:
        """Stop the board's program, and empty its heap.

        It takes a second try if the board was starting, or a timer's callback got the interrupt.
        """
        with self._or_else("does not answer as MicroPython; reset it, or name another --port"):
            with redirect_stdout(io.StringIO()):  # mpremote prints what it got instead
                try:
                    self._transport.enter_raw_repl(timeout_overall=BYTE_SECONDS / 3)
                except self._failure:
                    self._transport.enter_raw_repl(timeout_overall=BYTE_SECONDS)

    def run(self, source: str, seconds: float = WORK_SECONDS) -> None:
        """Run code, which may be silent for so many seconds."""
        self.printed += self._lines_from(source, seconds)

    def ask(self, expression: str) -> Any:
        """The value of an expression, as JSON carries it."""
        (value,) = self.ask_each(f"[{expression}]")
        return value

    def ask_each(self, expression: str) -> list[Any]:
        """The values that an expression yields. The board need hold only one at a time."""
        source = f"for _ in {expression}: print({RESULT!r}, __import__('json').dumps(_))\n_ = None"
        values = []
        for line in self._lines_from(source, WORK_SECONDS):
            if line.startswith(RESULT):
                values.append(json.loads(line.removeprefix(RESULT)))
            else:
                self.printed.append(line)
        return values

    def listen(self) -> bytes:
        """What the board's own program has printed, if anything comes in a moment."""
        with self._or_else():
            if self._serial.timeout != MOMENT_SECONDS:
                self._serial.timeout = MOMENT_SECONDS
            return self._serial.read(max(1, self._serial.in_waiting))

    def _lines_from(self, source: str, seconds: float) -> list[str]:
        with self._or_else():
            output, traceback = self._transport.exec_raw(source, seconds)
        if traceback:
            error = traceback.decode(errors="replace").strip().splitlines()[-1]
            raise BoardError(f"the board raised {error}")
        return output.decode(errors="replace").splitlines()

    @contextmanager
    def _or_else(self, trouble: str = "was unplugged, or stopped answering") -> Iterator[None]:
        try:
            yield
        except (self._failure, OSError, struct.error):
            raise OSError(f"the board on {self.port} {trouble}")


def literal(data: bytes) -> str:
    """An expression that gives these bytes on the board, once it has imported `a2b_base64`."""
    return f"a2b_base64({base64.b64encode(data)!r})"


def _extra(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        raise ValueError(f"this needs mpremote, so {GET_EXTRA}")


def _only_port() -> str:
    ports = _extra("serial.tools.list_ports").comports()
    names: list[str] = sorted(port.device for port in ports if port.vid is not None)
    if not names:
        raise OSError("no board is on USB; plug one in, or name its --port")
    if len(names) > 1:
        raise ValueError(f"there may be boards on {listed(names)}; choose one with --port")
    return names[0]
