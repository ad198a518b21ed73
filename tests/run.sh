#!/usr/bin/env bash
# Set up the development tools in .venv, if they are not there, and run the checks.
# Any arguments go to pytest. PYTHON may name the interpreter from which .venv is made.
set -euo pipefail
cd "$(dirname "$0")/.."
unset PYTHONDONTWRITEBYTECODE # or each of the tests' many processes compiles the package again

if ! cmp -s pyproject.toml .venv/installed.toml; then
    "${PYTHON:-python3}" -m venv .venv
    .venv/bin/python -m pip install --quiet --no-compile --editable '.[dev]'
    cp pyproject.toml .venv/installed.toml
fi
.venv/bin/ruff check .
.venv/bin/ruff format --check --quiet .
.venv/bin/mypy
.venv/bin/python -m compileall -q tinyml # at once, so that nothing changes while a test copies it
OMP_NUM_THREADS=1 .venv/bin/pytest --quiet --numprocesses auto --dist worksteal "$@"
