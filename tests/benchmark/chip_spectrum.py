"""The spectrum's instructions on the emulated chip: python -m tests.benchmark.chip_spectrum"""

from tests.runtimes import chip

SCRIPT = """
from array import array
from instructions import count
from tinyml.solvers.sensors.spectrum_design import design
from tinyml.signal.series import Series

for typecode, length, rate, n_bands in %r:
    samples = array(typecode, (i * i %% 4093 - 2000 for i in range(length)))
    spectrum = design(1, length, rate, n_bands, None)
    print(count(spectrum.extract, Series([samples], length, typecode == "h")))
"""
# The samples' type, their number and rate, and the bands.
CASES = {
    "128 integers, 8 bands": ("h", 128, None, None),
    "128 integers, 16 bands": ("h", 128, None, 16),
    "128 floats, 8 bands": ("f", 128, None, None),
    "A second of 8 kHz sound, with no silence": ("h", 8000, 8000, None),
    "A second of 16 kHz sound, with no silence": ("h", 16000, 16000, None),
}


def instructions(names, path=None):
    """Those of a new spectrum's first `extract`, in each of these cases."""
    script = SCRIPT % [CASES[name] for name in names]
    return [int(word) for word in chip.run(script, path=path).split()]


def rows():
    """The work, and its thousands of instructions."""
    return [(name, count / 1000) for name, count in zip(CASES, instructions(CASES))]


if __name__ == "__main__":
    for name, thousands in rows():
        print(f"{name}: {thousands:,.0f}")
