"""The desktop side, for CPython only. `cli`, `interop` and `plot` are public; the rest is not."""
