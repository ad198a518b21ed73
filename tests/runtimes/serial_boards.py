"""Boards on a pseudo-terminal, which mpremote takes for a serial port.

Each starts with an empty disk, and has an MPU-6050 that plays a recording. `UnixBoard` is quick.
`Pico` is the real firmware on an emulated chip, with littlefs, USB, I2C and timers.
"""

import os
import pty
import select
import subprocess
import time
import tty
from pathlib import Path

from tests.runtimes.tools import TOOLS, absent, built, program

HERE = Path(__file__).resolve().parent


class SerialBoard:
    """It is switched on inside `with`, and is then at `port`."""

    def __init__(self, folder):
        self.folder = folder
        self.disk = folder / "disk"
        self.disk.mkdir(parents=True)

    def __enter__(self):
        self._switch_on()
        return self

    def __exit__(self, *_):
        self._switch_off()

    def reset(self):
        """As by unplugging it, and plugging it in again."""
        self._switch_off()
        self._switch_on()

    def feel(self, samples):
        """Have the sensor read these lines next."""
        draft = self.folder / "draft.csv"
        draft.write_text("".join(f"{sample}\n" for sample in samples))
        draft.rename(self.folder / "movements.csv")

    def stop_program(self):
        """Press Ctrl-C until there is a prompt. mpremote presses it once, maybe too early."""

    def _switch_on(self):
        own_end, self._terminal = pty.openpty()
        tty.setraw(self._terminal)
        self.port = os.ttyname(self._terminal)
        self._process = subprocess.Popen(
            self._command(), stdin=own_end, stdout=own_end, cwd=self.disk
        )
        os.close(own_end)

    def _switch_off(self):
        self._process.terminate()
        self._process.wait()
        os.close(self._terminal)


class UnixBoard(SerialBoard):
    """The 32-bit unix port, with unix_firmware.py. Its files are in the folder `disk`."""

    heap_kb = 235

    def _command(self):
        interpreter = built("single/micropython", "32-bit single-precision MicroPython")
        return [interpreter, "-X", f"heapsize={self.heap_kb}k", HERE / "unix_firmware.py"]

    def output_after_reset(self, samples=(), typed=""):
        """What main.py prints while the sensor reads these samples."""
        self.feel(samples)
        words = [*self._command(), "main"]
        done = subprocess.run(words, cwd=self.disk, input=typed, capture_output=True, text=True)
        return done.stdout + done.stderr


class Pico(SerialBoard):
    """See pico.mjs."""

    READS_TO_ANSWER = 100  # after the last sample
    TIMEOUT = 600  # seconds

    def _command(self):
        if not (TOOLS / "pico/firmware.bin").exists():
            absent("The emulated Pico", "bash .ci/build-pico, as root on Debian 12")
        node = program("node", "apt-get install nodejs npm")
        return [node, HERE / "pico.mjs", TOOLS / "pico", self.folder]

    def output_after_reset(self, samples):
        """What main.py prints while the sensor reads these samples."""
        self._switch_off()
        self.feel(samples)
        (self.folder / "reads.txt").write_text("")
        self._switch_on()
        printed, deadline = b"", time.monotonic() + self.TIMEOUT
        while len(self.read_times()) < len(samples) + self.READS_TO_ANSWER:
            assert b">>> " not in printed and time.monotonic() < deadline, printed
            printed += self._listen()
        return printed.decode().replace("\r\n", "\n")

    def stop_program(self):
        printed, deadline = b"", time.monotonic() + self.TIMEOUT
        while b">>> " not in printed:
            assert time.monotonic() < deadline, printed
            os.write(self._terminal, b"\x03")
            printed += self._listen()

    def _listen(self):
        assert self._process.poll() is None, "the Pico has stopped"
        has_printed = select.select([self._terminal], [], [], 0.2)[0]
        return os.read(self._terminal, 4096) if has_printed else b""

    def read_times(self):
        """When the sensor was read since that reset, in the chip's milliseconds."""
        return [float(line) for line in (self.folder / "reads.txt").read_text().split("\n")[:-1]]
