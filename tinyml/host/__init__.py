"""The desktop side, for CPython only. `cli`, `interop` and `plot` are public; the rest is not.

Each part imports only from those above it:

    text, files    text for a terminal, and files that are never left half-written
    kinds          a row for each kind of stage: its name, description, cost and usual learner
    data/          from a data file to rows of numbers
    training/      the command's models: fitting and cross-validating them
    tuning/        the search for the best of them
    plot/          pictures, as SVG
    interop/       models from scikit-learn and LIBSVM
    bundle/        a model with the code that it needs, for a board
    conformance/   the judge of ports
    cli/           the `tinyml` command, with a file for each of its commands

`c/` holds the C library, which `bundle` copies.
"""
