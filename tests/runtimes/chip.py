"""Running a script on MicroPython on a Cortex-M3, which QEMU emulates.

The chip has software floats in single precision, no `time` and no disk to write to. Each run is a
fresh boot. A script can count instructions with `from instructions import count`.

A script for RISC-V or Xtensa runs on such a core instead. Those have a heap of 1 MB, and no counts.
"""

import signal
import struct
import subprocess
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from tests.runtimes import romfs
from tests.runtimes.tools import GET_BOARDS, built, compile_mpy, compiled, program

HEAP_KB = 224  # about a Raspberry Pi Pico's
TIMEOUT = 280  # seconds
QEMU_OPTIONS = "-display none -monitor none -semihosting"


@dataclass
class Core:
    name: str  # as .ci/build-boards knows it
    qemu: str  # the program, and its options. {} is the firmware.
    images: int  # the address of 16 MB that the firmware leaves free


CORTEX_M3 = Core(
    "chip",
    "qemu-system-arm -machine mps2-an385 -serial stdio -icount shift=0 -kernel {}",
    0x21000000,
)
OTHER_CORES = {
    "rv32imc": Core(
        "riscv",
        "qemu-system-riscv32 -machine virt -bios none -serial stdio -kernel {}",
        0x81000000,
    ),
    "xtensa": Core(
        "xtensa",
        "qemu-system-xtensa -machine sim -cpu lx106 -serial none -device loader,file={},cpu-num=0",
        0x61000000,
    ),
}

# The Cortex-M3's memory. Its firmware reads its settings in .ci/boards/chip/settings/settings.c.
STACK_TOP, STACK_BYTES = 0x00400000, 16 * 1024
SETTINGS = 0x20000000
PAINT = 0x25A5A5A5

LIBRARY_BYTES, FILES_BYTES = 2 << 20, 14 << 20

MOUNT = f"""
import os, sys, uctypes, vfs
vfs.mount(vfs.VfsRom(uctypes.bytearray_at({{0}}, {LIBRARY_BYTES})), "/lib")
vfs.mount(vfs.VfsRom(uctypes.bytearray_at({{0}} + {LIBRARY_BYTES}, {FILES_BYTES})), "/rom")
os.chdir("/rom")
sys.path[:] = ["", "/lib"]
"""
PRINT_STACK_USED = f"""
import machine
address = {STACK_TOP - STACK_BYTES}
while machine.mem32[address] == {PAINT}:
    address += 4
print({STACK_TOP} - address)
"""

# In the raw REPL, Ctrl-D ends a command. The reply is OK, then the output and any traceback,
# each ended by Ctrl-D.
RAW_REPL, END_OF_TEXT = "\x01", "\x04"
FAULT = b"exception caught"


def run(
    source, folder=None, heap_kb=HEAP_KB, path=None, flash=False, arch="armv7m", timeout=TIMEOUT
):
    """What a script prints. A traceback, a fault or a time-out is an AssertionError.

    folder:  its files are in the script's working folder, read-only, up to 14 MB.
    heap_kb: up to 4,000. By default it is about a Pico's.
    path:    a library in place of the device code, such as a bundle.
    flash:   run the bytecode where it lies in the image, and do not copy it to the heap.
    arch:    the -march for the device code and the script.

    The script is compiled and imported, so that the compiler's heap does not count.
    """
    with tempfile.TemporaryDirectory() as scratch:
        words = qemu_command(Path(scratch), source, folder, heap_kb, path, flash, arch)
        return converse(words, [MOUNT.format(core_for(arch).images), "import script"], timeout)[-1]


def stack_used(source, folder=None, path=None, flash=False, arch="armv7m", top_level=False):
    """The most bytes of stack that were ever in use, from the boot to the end of a script.

    The stack is painted before the boot, and afterwards searched for the deepest word that has
    changed. The script is imported, as a program is from a board's main.py. With `top_level` it
    runs as main.py itself does, which is one import less deep.
    """
    start = source if top_level else "import script"
    with tempfile.TemporaryDirectory() as scratch:
        words = qemu_command(Path(scratch), source, folder, HEAP_KB, path, flash, arch)
        commands = [MOUNT.format(CORTEX_M3.images), start, PRINT_STACK_USED]
        return int(converse(words, commands, TIMEOUT)[-1])


def core_for(arch):
    return OTHER_CORES.get(arch, CORTEX_M3)


def qemu_command(scratch, source, folder, heap_kb, path, flash, arch):
    """The words that boot the chip, with `source` in its library as the module `script`."""
    core = core_for(arch)
    qemu, *options = core.qemu.split()
    firmware = built(f"{core.name}/firmware.elf", f"MicroPython for {arch}")
    words = [program(qemu, GET_BOARDS), *QEMU_OPTIONS.split()]
    words += [option.format(firmware) for option in options]

    extras = scratch / "extras"
    (scratch / "script.py").write_text(source)
    compile_mpy(scratch / "script.py", extras / "script.mpy", arch)
    compile_mpy(Path(__file__).with_name("instructions.py"), extras / "instructions.mpy", arch)
    files = romfs.image(folder) if folder else romfs.image()
    assert len(files) <= FILES_BYTES, "the folder is too big for the chip"
    memory = {
        core.images: romfs.image(path or compiled(arch), extras),
        core.images + LIBRARY_BYTES: files,
    }
    if core is CORTEX_M3:
        memory[STACK_TOP - STACK_BYTES] = struct.pack("<I", PAINT) * (STACK_BYTES // 4)
        memory[SETTINGS] = struct.pack("<II", heap_kb * 1024, not flash)
    for address, content in memory.items():
        file = scratch / f"{address:x}.bin"
        file.write_bytes(content)
        words += ["-device", f"loader,file={file},addr={address:#x},force-raw=on"]
    return words


def converse(words, commands, timeout):
    """Boot, type each command into the raw REPL, and return what each printed."""
    with tempfile.TemporaryFile() as keys:
        keys.write((RAW_REPL + END_OF_TEXT.join(commands) + END_OF_TEXT).encode())
        keys.seek(0)
        pipes = {"stdin": keys, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(words, **pipes) as qemu:
            alarm = threading.Timer(timeout, qemu.kill)
            alarm.start()
            try:
                # QEMU would take a second to notice that the booted chip's serial port now listens.
                qemu.stdout.peek(1)
                qemu.send_signal(signal.SIGCONT)
                return [read_reply(qemu.stdout) for _ in commands]
            finally:
                alarm.cancel()
                qemu.kill()


def read_reply(stream):
    printed, traceback = read_text(stream), read_text(stream)
    printed = printed.partition(">OK")[2]
    assert not traceback, printed[-6000:] + traceback
    return printed


def read_text(stream):
    """All up to the next Ctrl-D."""
    text = bytearray()
    while (byte := stream.read(1)) != END_OF_TEXT.encode():
        text += byte
        if not byte or text.endswith(FAULT):
            reason = "had a fault" if byte else "stopped or timed out"
            raise AssertionError(f"{text[-6000:].decode(errors='replace')}\nthe chip {reason}")
    return text.decode().replace("\r\n", "\n")
