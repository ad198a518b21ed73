"""Judging a port: reading a suite of cases, putting them to the port, and checking its replies."""

from tinyml.host.conformance.port import Port
from tinyml.host.conformance.runner import Verdict, run_suite
from tinyml.host.conformance.suite import Case, read_suite

__all__ = ("Case", "Port", "Verdict", "read_suite", "run_suite")
