"""The `conform` command."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from tinyml.host.cli.console import print_notes, rows_with_status
from tinyml.host.cli.options import at_least
from tinyml.host.conformance import Case, Verdict, read_suite, run_suite
from tinyml.host.conformance.own_model import cases_for
from tinyml.host.conformance.runner import Failure
from tinyml.host.conformance.suite import PROFILES
from tinyml.host.conformance.wire import request_for
from tinyml.host.data import DataFile, Targets
from tinyml.host.files import open_model
from tinyml.host.text import grid, listed, printable

SUMMARY = "judge a port: conform SUITE -- COMMAND"
MAX_REQUEST_SHOWN = 4000  # characters


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments. The words after "--" arrive as `port`."""
    add = parser.add_argument
    add("suite", metavar="SUITE", nargs="?", help="a folder of cases, such as tests/conformance")
    add("--model", metavar="FILE", help="in place of a suite, compare with Python on this model")
    add("--data", metavar="FILE", help="the rows or recordings for --model, as for predict")
    add(
        "--profile",
        metavar="NAME",
        action="append",
        choices=PROFILES,
        help=f"run this profile alone, which the port must claim: {', '.join(PROFILES)}",
    )
    add("--only", metavar="ID", action="append", help="run the cases whose id starts with this")
    add("--requests", action="store_true", help="print the requests, and start no port")
    add("--allow-unsupported", action="store_true", help='"unsupported" does not fail the run')
    add("--timeout", metavar="S", type=at_least(0, float), default=20, help="for each reply")


def run(args: Namespace) -> int:
    """Print each failure, and a line for each profile. The status is 1 if anything failed."""
    if not (args.port or args.requests):
        raise ValueError("name the port's command after --, as in: tinyml conform SUITE -- ./port")
    cases = _chosen(_every_case(args), args)
    if args.requests:
        for case in cases:
            print(request_for(case["op"], case["args"]))
        return 0
    needed = args.profile or [case["profile"] for case in cases if args.model]
    verdict = run_suite(cases, args.port, args.timeout, list(dict.fromkeys(needed)))
    for failure in verdict.failures:
        print(_failure_text(failure))
    if verdict.unsupported:
        print("UNSUPPORTED", printable(listed([case["id"] for case in verdict.unsupported])))
    print(_profile_table(cases, verdict))
    excused = args.allow_unsupported and bool(verdict.passed)
    return 1 if verdict.failures or (verdict.unsupported and not excused) else 0


def _every_case(args: Namespace) -> list[Case]:
    if args.suite and not (args.model or args.data):
        return read_suite(args.suite)
    if args.suite or not (args.model and args.data):
        raise ValueError("give either a SUITE, or both --model and --data")
    fitted = open_model(args.model)
    data = rows_with_status(fitted, DataFile(args.data), None, Targets.IGNORED)
    print_notes(data.notes)
    return cases_for(fitted, data)


def _chosen(cases: list[Case], args: Namespace) -> list[Case]:
    for profile in args.profile or ():
        if not any(case["profile"] == profile for case in cases):
            raise ValueError(f"no case here belongs to the profile {profile}")
    cases = [case for case in cases if case["profile"] in (args.profile or PROFILES)]
    if args.only:
        cases = [case for case in cases if case["id"].startswith(tuple(args.only))]
        if not cases:
            raise ValueError("no case's id starts with " + " or ".join(args.only))
    return cases


def _failure_text(failure: Failure) -> str:
    case = failure.case
    if not case:
        return f"FAIL {printable(failure.problem)}"
    request = request_for(case["op"], case["args"])
    if len(request) > MAX_REQUEST_SHOWN:
        request = f"it is long; to print it, add --only {case['id']} --requests"
    lines = [
        f"FAIL {case['id']}" + (f" (rule {case['rule']})" if case["rule"] else ""),
        f"     {failure.problem}",
        f"     the case is for catching: {case['catches']}",
        f"     request: {request}",
    ]
    return "\n".join(map(printable, lines))


def _profile_table(cases: list[Case], verdict: Verdict) -> str:
    rows: list[list[object]] = [["profile", "precision", "passed", "cases", ""]]
    unsupported = Counter(case["profile"] for case in verdict.unsupported)
    for profile, n_cases in Counter(case["profile"] for case in cases).items():
        n_passed = verdict.passed[profile]
        if profile not in verdict.claims:
            outcome = "not claimed"
        elif n_passed == n_cases:
            outcome = "ok"
        elif n_passed + unsupported[profile] == n_cases:
            outcome = f"{unsupported[profile]} unsupported"
        else:
            outcome = "FAILED"
        rows.append([profile, verdict.claims.get(profile, ""), n_passed, n_cases, outcome])
    return grid(rows, left=(0, 1, 4))
