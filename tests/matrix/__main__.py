"""Run the matrix, or a part of it, and print a line for each cell."""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.matrix import compilers, exports, twins
from tests.runtimes import chip, compiled

ARCH = {"arm": "armv6m", "riscv": "rv32imc", "xtensa": "xtensa"}
ON_BOARD = "board"  # the firmware's own compiler
# No rewriting can serve these. Any other refusal is a fault.
HOPELESS = {("riscv", "1.24.0"), ("riscv", "1.24.1"), ("riscv", "1.25.0")}
HEAP_KB = 1024
TIMEOUT = 60  # seconds. A cell takes a few, unless its code hangs.
WIDTH = 400  # of a fault, as it is printed


def judge(core, release, compiler, only):
    """A cell's verdict, and its faults."""
    arch = ARCH[core]
    sources = twins.machine_code(arch)
    try:
        modules = compiler.compile(sources, arch) if compiler else sources
    except ValueError as refusal:
        return "refused", [] if (core, release) in HOPELESS else [str(refusal)]

    def run(script, folder, library):
        return chip.run(script, folder, HEAP_KB, library, arch=arch, timeout=TIMEOUT)

    faults = twins.faults(run, sources, modules, only)
    if compiler and not only:
        faults += exports.faults(run, compiler, arch)
    return "WRONG" if faults else "right", faults


def main():
    releases = compilers.installed()
    if not releases:
        sys.exit("No mpy-cross is installed for the matrix; run: bash .ci/matrix")
    releases[ON_BOARD] = None
    parser = argparse.ArgumentParser("python -m tests.matrix", description=__doc__)
    parser.add_argument("--core", nargs="+", choices=ARCH, default=list(ARCH))
    parser.add_argument("--compiler", nargs="+", default=[""], help="such as 1.27, or board")
    parser.add_argument("--twin", nargs="+", choices=twins.names_in(twins.machine_code("armv6m")))
    args = parser.parse_args()
    chosen = [release for release in releases if release.startswith(tuple(args.compiler))]
    if not chosen:
        parser.error(f"the compilers are {', '.join(releases)}")

    compiled(None)  # once, and not in each thread
    cells = [(core, release) for core in args.core for release in chosen]
    failed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        judged = pool.map(lambda cell: judge(*cell, releases[cell[1]], args.twin), cells)
        for (core, release), (verdict, faults) in zip(cells, judged):
            print(f"{core:8}{release:8}{verdict}", flush=True)
            for fault in faults:
                print("    " + fault[:WIDTH])
            failed += bool(faults)
    sys.exit(f"{failed} of {len(cells)} cells failed" if failed else 0)


main()
