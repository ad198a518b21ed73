"""The part that runs on MicroPython. It prints a line for each fault, and what it has called."""

import sys

from tinyml.core.delay import import_module
from tinyml.ops.twins import IN_THUMB, twin_of

called = set()


def watch(module, name):
    """Note each call of a function. Machine code finds another by name, so its calls count too."""
    function, full_name = getattr(sys.modules[module], name), module + "." + name

    def watched(*args):
        called.add(full_name)
        return function(*args)

    setattr(sys.modules[module], name, watched)


def compare(name, twin):
    """The first result that is not the reference's, which is in the file of this name."""
    check = __import__("tests.matrix.checks." + name, None, None, ["results"])
    with open(name) as expected:
        for number, result in enumerate(check.results(twin)):
            wanted = expected.readline().rstrip()
            if repr(result) != wanted:
                return "result %d is %r, and not %s" % (number, result, wanted)
        return "it gave too few results" if expected.readline() else None


def run(names, functions):
    """Check these twins, with and without any assembler, and watch these (module, function)s."""
    twins = [
        (name, import_module("tinyml.ops.thumb." + name) if name in IN_THUMB else twin_of(name))
        for name in names
    ]
    for module, function in functions:
        if module in sys.modules:
            watch(module, function)
    for name, twin in twins:
        print("checking", name)  # in case it never returns
        fault = compare(name, twin) if twin else "it did not load"
        if not fault and getattr(twin, "thumb", None):
            twin.thumb = False
            fault = compare(name, twin)
        if fault:
            print("fault", name + ":", fault)
    print("called", *called)
