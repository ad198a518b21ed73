"""The two ways to get a take: listening to a board's own program, or running a sensor.py there."""

import threading
import time
from typing import Protocol

from tinyml.host.board.link import BoardError, Link
from tinyml.host.board.takes import Take, take_of

# It prints each sample after its time, by the board's clock.
ON_BOARD = """
import time

def take(milliseconds):
    start = None
    for sample in sensor["samples"]():
        now = time.ticks_ms()
        start = now if start is None else start
        if time.ticks_diff(now, start) >= milliseconds:
            break
        print("@%d" % time.ticks_diff(now, start), *sample)
"""


class Recorder(Protocol):
    """Either way."""

    def prepare(self) -> None:
        """Do what takes time, so that the next take can start at once."""

    def take(self, seconds: float) -> Take:
        """The samples from now on."""

    def close(self) -> None:
        """Stop using the link."""


class Listener:
    """It sends the board nothing, so any firmware will do.

    It reads all the time. Or else the lines from between two takes would wait, and join the next.
    """

    def __init__(self, link: Link) -> None:
        self._link = link
        self._lines: list[tuple[float, str]] | None = None  # a list during a take
        self._error: OSError | None = None
        self._is_closed = False
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def prepare(self) -> None:
        if self._error:
            raise self._error

    def take(self, seconds: float) -> Take:
        lines: list[tuple[float, str]] = []
        self._lines = lines
        self._reader.join(seconds)  # which ends only if the board is lost
        self._lines = None
        self.prepare()
        return take_of(lines)

    def close(self) -> None:
        self._is_closed = True
        self._reader.join()

    def _read(self) -> None:
        unfinished, n_lines = b"", 0
        try:
            while not self._is_closed:
                *whole, unfinished = (unfinished + self._link.listen()).split(b"\n")
                lines, now = self._lines, time.monotonic()
                for line in whole:
                    n_lines += 1  # the first may have begun before the port was open
                    if lines is not None and n_lines > 1:
                        lines.append((now, line.decode(errors="replace")))
        except OSError as error:
            self._error = error


class SensorRunner:
    """It runs the `samples()` of a source on MicroPython, and leaves the disk alone."""

    def __init__(self, link: Link, source: bytes) -> None:
        self._link = link
        self._source = source

    def prepare(self) -> None:
        self._link.start_afresh()  # which stops any timer of the last take
        try:
            self._link.run(f"sensor = dict(__name__='sensor'); exec({self._source!r}, sensor)")
        except BoardError as error:
            raise ValueError(f"in the sensor's file, {error}; check its code and the wiring")
        if not self._link.ask("'samples' in sensor"):
            raise ValueError("the sensor's file must define samples(), which yields each sample")
        self._link.run(ON_BOARD)

    def take(self, seconds: float) -> Take:
        self._link.printed.clear()
        self._link.run(f"take({round(1000 * seconds)})")
        lines, now = [], 0.0
        for line in self._link.printed:
            stamp, _, sample = line.partition(" ")
            if stamp.startswith("@") and stamp[1:].isdecimal():
                now, line = int(stamp[1:]) / 1000, sample
            lines.append((now, line))
        return take_of(lines)

    def close(self) -> None:
        pass
