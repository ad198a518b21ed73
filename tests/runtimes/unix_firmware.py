"""For the unix port: what it lacks of a board. Its working folder is the disk.

It serves the raw REPL, as mpremote speaks it, or with the argument "main" runs main.py. It has an
MPU-6050, which plays ../movements.csv, and a timer. Its clock moves only while it is idle.
"""

import gc
import os
import struct
import sys
import time as real_time

MOVEMENTS = "../movements.csv"
BANNER = "raw REPL; CTRL-B to exit\r\n>"
RAW_REPL, END_OF_TEXT, PASTE = b"\x01", b"\x04", b"\x05"


class Over(BaseException):
    """The sensor has nothing more to read."""


class Clock:
    now = 0
    ticks_us, ticks_diff = real_time.ticks_us, real_time.ticks_diff

    def ticks_ms():
        return Clock.now


class Machine:
    timer = None
    samples = iter(())

    def Pin(number):
        return number

    def idle():
        Clock.now += Machine.timer.period
        Machine.timer.callback(Machine.timer)

    class Timer:
        def __init__(self, number, freq, callback):
            self.period, self.callback = 1000 // freq, callback
            Machine.timer = self

    class I2C:
        def __init__(self, bus, sda, scl):
            pass

        def writeto_mem(self, address, register, value):
            pass

        def readfrom_mem(self, address, register, count):
            if "movements.csv" in os.listdir(".."):
                Machine.samples = open(MOVEMENTS)
                os.remove(MOVEMENTS)
            for line in Machine.samples:
                return struct.pack(">hhh", *map(int, line.split(",")))
            raise Over


def run_file(name, names):
    if name in os.listdir():
        with open(name) as file:
            exec(file.read(), names)


def soft_reset():
    """Returns the new globals."""
    sys.modules.clear()
    sys.modules.update(machine=Machine, time=Clock)
    sys.path[:] = [""]
    names = {"__name__": "__main__"}
    run_file("boot.py", names)
    gc.collect()
    return names


def run_pasted(names):
    read, write = sys.stdin.buffer.read, sys.stdout.write
    read(2)
    write(b"R\x01\xff\x7f")  # it takes up to 32,767 bytes at once
    source = bytearray()
    while (byte := read(1)) != END_OF_TEXT:
        source.extend(byte)
    write(END_OF_TEXT)
    try:
        exec(bytes(source), names)
        write(END_OF_TEXT)
    except Exception as error:
        write(END_OF_TEXT)
        sys.print_exception(error)
    write(END_OF_TEXT + b">")


def serve():
    names, is_raw = soft_reset(), False
    while byte := sys.stdin.buffer.read(1):
        if byte == RAW_REPL:
            is_raw = True
            sys.stdout.write(BANNER)
        elif byte == PASTE:
            run_pasted(names)
        elif byte == END_OF_TEXT and is_raw:
            names.clear()
            names = soft_reset()
            sys.stdout.write("soft reboot\r\n" + BANNER)
        elif byte == b"\x02":
            is_raw = False


if sys.argv[1:] == ["main"]:
    try:
        run_file("main.py", soft_reset())
    except Over:
        pass
else:
    serve()
