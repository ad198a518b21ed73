"""A folder that holds a model or a program, and just the code it needs: for MicroPython or C."""

from tinyml.host.bundle.c_library import c_bundle
from tinyml.host.bundle.folder import Bundle
from tinyml.host.bundle.library import Build
from tinyml.host.bundle.micropython import (
    installing_advice,
    micropython_bundle,
    package_bundle,
    program_bundle,
)

__all__ = (
    "Build",
    "Bundle",
    "c_bundle",
    "installing_advice",
    "micropython_bundle",
    "package_bundle",
    "program_bundle",
)
