"""The public modules, and what they offer."""

from importlib import import_module

from tests.runtimes import device_files


def module_name(file):
    """The name that imports a file, given by its path from the project's root."""
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _is_public(module):
    """Of the device code, only the modules that have an `__all__` are."""
    is_top_level = module.count(".") == 1 or module.endswith((".text", ".pairwise"))
    return is_top_level and hasattr(import_module(module), "__all__")


DEVICE_MODULES = [module for module in map(module_name, device_files()) if _is_public(module)]
HOST_MODULES = ["tinyml.host.cli", "tinyml.host.interop", "tinyml.host.plot"]


def offered(modules):
    """Each class and function of these modules, by its name."""
    return {
        name: getattr(module, name)
        for module in map(import_module, modules)
        for name in module.__all__
    }


def import_lines(modules):
    """The start of a script that imports every name of these modules."""
    return "".join(f"from {module} import {', '.join(offered([module]))}\n" for module in modules)
