"""The `tinyml` command. docs/cli.md describes it."""

from tinyml.host.cli.dispatch import main

__all__ = ("main",)
