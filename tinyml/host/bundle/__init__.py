"""A folder that holds a model and just the code that it needs: for MicroPython, or for C."""

from tinyml.host.bundle.c_library import c_bundle
from tinyml.host.bundle.folder import Bundle
from tinyml.host.bundle.micropython import installing_advice, micropython_bundle

__all__ = ("Bundle", "c_bundle", "installing_advice", "micropython_bundle")
