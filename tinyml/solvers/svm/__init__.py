"""Support vector machines, and the other solvers that see their rows through a kernel."""
