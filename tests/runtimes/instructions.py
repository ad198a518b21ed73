"""Counting instructions. This runs on the emulated chip, where any script may import it.

QEMU's clock advances one nanosecond with each instruction, whatever the host's load, and the
board's first timer counts down at 25 MHz.
"""

import gc

from machine import mem32

CONTROL, VALUE, RELOAD = 0x40000000, 0x40000004, 0x40000008
FULL = 0xFFFFFFFF
INSTRUCTIONS_PER_TICK = 40


def _elapsed(function, args):
    gc.collect()  # so that the count does not depend on earlier garbage
    mem32[RELOAD] = FULL
    mem32[CONTROL] = 1
    mem32[VALUE] = FULL
    if function is not None:
        function(*args)
    left = mem32[VALUE]
    return INSTRUCTIONS_PER_TICK * (FULL - (left & FULL))


def count(function, *args):
    """The instructions that `function(*args)` takes, the call included, up to 171,000 million."""
    return _elapsed(function, args) - _elapsed(None, args)
