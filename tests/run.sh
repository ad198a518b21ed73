#!/usr/bin/env bash
# Set up the development tools in .venv, if they are not there, and run the checks.
# Any arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! cmp -s pyproject.toml .venv/installed.toml; then
    python3 -m venv .venv
    .venv/bin/python -m pip install --quiet --editable '.[dev]'
    cp pyproject.toml .venv/installed.toml
fi
.venv/bin/ruff check .
.venv/bin/ruff format --check --quiet .
.venv/bin/mypy
OMP_NUM_THREADS=1 .venv/bin/pytest --quiet --numprocesses auto --dist worksteal "$@"
