"""The `conform` command."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from tinyml.host.cli.options import at_least
from tinyml.host.conformance import Case, Verdict, read_suite, run_suite
from tinyml.host.text import grid, printable

SUMMARY = "judge a port: conform SUITE -- COMMAND"


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments. The words after "--" arrive as `port`."""
    add = parser.add_argument
    add("suite", metavar="SUITE", help="a folder of cases, such as tests/conformance/v1")
    add("--only", metavar="ID", action="append", help="run the cases whose id starts with this")
    add("--timeout", metavar="S", type=at_least(0, float), default=20, help="for each reply")


def run(args: Namespace) -> int:
    """Print each failure, and a line for each profile. The status is 1 if anything failed."""
    if not args.port:
        raise ValueError("name the port's command after --, as in: tinyml conform SUITE -- ./port")
    cases = read_suite(args.suite)
    if args.only:
        cases = [case for case in cases if case["id"].startswith(tuple(args.only))]
        if not cases:
            raise ValueError("no case's id starts with " + " or ".join(args.only))
    verdict = run_suite(cases, args.port, args.timeout)
    for failure in verdict.failures:
        print(f"FAIL {printable(failure.place)}\n     {printable(failure.problem)}")
    print(_profile_table(cases, verdict))
    return 1 if verdict.failures else 0


def _profile_table(cases: list[Case], verdict: Verdict) -> str:
    rows: list[list[object]] = [["profile", "precision", "passed", "cases", ""]]
    for profile, n_cases in Counter(case["profile"] for case in cases).items():
        n_passed = verdict.passed[profile]
        if profile not in verdict.claims:
            outcome = "not claimed"
        else:
            outcome = "ok" if n_passed == n_cases else "FAILED"
        rows.append([profile, verdict.claims.get(profile, ""), n_passed, n_cases, outcome])
    return grid(rows, left=(0, 1, 4))
