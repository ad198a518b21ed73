"""On MicroPython: pushes that allocate nothing, even with the heap locked."""

import gc
from array import array

import micropython

from tinyml.core.generator import Generator
from tinyml.modelfile import load

LOW, HIGH = -32768, 32767
chance = Generator(0)


def noise(n, low=LOW, high=HIGH):
    return [low + chance.below(high - low + 1) for _ in range(n)]


def check_no_allocation(push, given, count):
    """A locked heap raises on any allocation that is needed, and the count shows any other."""
    gc.collect()
    before = gc.mem_alloc()
    for _ in range(count):
        push(given)
    assert gc.mem_alloc() == before
    micropython.heap_lock()
    try:
        for _ in range(count):
            assert not push(given)
    finally:
        micropython.heap_unlock()


def check_pushes(window, events):
    """Windows of at least 100 samples, and events, which rest never completes."""
    sample, block = array("h", [3, -4, 1000]), array("h", [3, -4, 1000] * 8)
    for model in (window, events):
        model.reset()
        check_no_allocation(model.push, sample, 10)
        check_no_allocation(model.push_block, block, 4)
    check_no_allocation(events.push, sample, 200)  # long enough to fill its buffer
    for floats in ([0.5, -4, 1000.25], (1, 2, 3)):
        window.reset()
        window.push(floats)  # which turns the buffers into floats
        check_no_allocation(window.push, floats, 20)


def check_files():
    check_pushes(load("window.tml"), load("events.tml"))
