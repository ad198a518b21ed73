"""The desktop side, for CPython only. Only `tinyml.host.interop` is public."""
