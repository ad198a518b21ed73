"""The matrix: every twin in machine code against its reference, for each compiler and core.

    bash .ci/matrix                                    install what it needs, and run it all
    python -m tests.matrix --core xtensa --compiler 1.25 --twin measures

A cell is one compiler's code on one emulated core, under MicroPython 1.25. The compilers are
PyPI's releases of mpy-cross, and `board`, which is the firmware compiling the source itself.
Each compiler also builds an export, which has many twins in one large module.

Each file of tinyml/ops/viper/ needs one of the same name in checks/, such as:

    def results(ops):
        yield ops.swing(array("h", [3, -4]), 0, 2)

`results` runs here on the reference and on the core with the twin, and must yield values with the
same `repr`. It must reach every function of the twin, and of the assembler that the twin calls.
The reference is the file of that name in tinyml/ops/, unless the check sets `reference`.
"""
