"""The limits of docs/spec/format.md that need more memory than the conformance suite has."""

import io
import subprocess

import pytest

from tests.conformance.generate import specimens
from tests.conformance.generate.specimens import completed, file_of
from tests.runtimes import ROOT, program
from tinyml.modelfile import load

LIBRARY = ROOT / "tinyml/host/c"
OPENER = """
#include <stdio.h>
#include "tinyml.h"
static char data[1 << 22];
int main(void) {
    tml_model model;
    return tml_open(&model, data, fread(data, 1, sizeof data, stdin));
}
"""


def summed(value):
    return specimens.tree_sums8(trees=2**14, nodes=2**14).holding(0, values=value)


def hashed(n):
    return specimens.neighbours(d=1, n=n, in_bytes=1, index=3, a=64, b=1)


# The stage for a value, and the last value that is sound.
LIMITS = {
    "trees": (lambda count: specimens.trees(trees=count, nodes=count), 65535),
    "hidden units": (lambda width: specimens.network(1, 1, hidden=[width]), 65535),
    "8-bit hidden units": (lambda width: specimens.network8(1, 1, hidden=[width]), 8192),
    "8-bit vectors": (lambda n: specimens.kernel8(d=1, n=n), 65535),
    "8-bit leaves": (lambda size: summed(-size), 32767),
}


@pytest.fixture(scope="module")
def c_opens(tmp_path_factory):
    folder = tmp_path_factory.mktemp("opener")
    (folder / "opener.c").write_text(OPENER)
    sources = [folder / "opener.c", *LIBRARY.glob("*.c")]
    gcc = program("gcc", "apt-get install gcc")
    subprocess.run([gcc, f"-I{LIBRARY}", *sources, "-lm", "-o", folder / "opener"], check=True)

    def opens(data):
        status = subprocess.run(folder / "opener", input=data).returncode
        assert status in (0, 1), "it crashed"
        return status == 0

    return opens


def python_opens(data):
    try:
        load(io.BytesIO(data))
    except ValueError:
        return False
    return True


@pytest.mark.parametrize("name", LIMITS)
def test_both_readers_stop_at_the_limit(c_opens, name):
    build, last = LIMITS[name]
    inside, outside = (file_of(*completed(build(value))) for value in (last, last + 1))
    assert c_opens(inside) and python_opens(inside)
    assert not c_opens(outside) and not python_opens(outside)


def test_hash_tables_are_limited_by_their_rows(c_opens):
    """Python is not given the sound file, for which it would fill 2**26 slots."""
    assert c_opens(file_of(hashed(2**20 - 1)))
    outside = file_of(hashed(2**20))
    assert not c_opens(outside) and not python_opens(outside)
