"""Putting a suite's cases to a port."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from tinyml.host.conformance.judge import fault
from tinyml.host.conformance.port import Port
from tinyml.host.conformance.suite import PROFILES, Case
from tinyml.host.conformance.wire import PortFailure

PRECISIONS = ("single", "double")
# The error allowed for each unit of a case's scale:
SINGLE_EPSILON = 2.0**-18
DOUBLE_EPSILON = 2.0**-45
MIXED_EPSILON = 2.0**-20  # for double arithmetic on buffers that may be in single


class Failure(NamedTuple):
    """Where in the run something went wrong, and what."""

    place: str
    problem: str


@dataclass
class Verdict:
    """The precision of each profile that a port claims, the cases passed in it, and the rest."""

    claims: dict[str, str] = field(default_factory=dict)
    passed: Counter[str] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)


def run_suite(cases: list[Case], command: list[str], timeout: float) -> Verdict:
    """Start a port, and run the cases of the profiles that it claims."""
    verdict = Verdict()
    port = Port(command, timeout)
    place = "hello"
    try:
        verdict.claims = _ask_claims(port)
        claimed = [case for case in cases if case["profile"] in verdict.claims]
        if not claimed:
            problem = "no case belongs to a profile that the port claims"
            verdict.failures.append(Failure(place, problem))
        for case in claimed:
            place = f"{case['id']} (rule {case['rule']}; it catches {case['catches']})"
            profile = case["profile"]
            reply = port.ask(case["op"], case["args"])
            if wrong := fault(reply, case["expect"], _epsilon(profile, verdict.claims[profile])):
                verdict.failures.append(Failure(place, wrong))
            else:
                verdict.passed[profile] += 1
    except PortFailure as failure:
        verdict.failures.append(Failure(place, f"{failure}; no later case was run"))
    finally:
        status = port.close()
    if status:
        verdict.failures.append(Failure("the end", f"the port's exit status was {status}"))
    return verdict


def _ask_claims(port: Port) -> dict[str, str]:
    reply = port.ask("hello", [])
    known = [[profile, precision] for profile in PROFILES for precision in PRECISIONS]
    if not isinstance(reply, list) or not all(claim in known for claim in reply):
        raise PortFailure(f"hello must list pairs of a profile and a precision, not {reply!r}")
    if not reply:
        raise PortFailure("the port claims no profile")
    return dict(reply)


def _epsilon(profile: str, precision: str) -> float:
    """Past the core, a port in double precision may still keep its buffers in single."""
    if precision == "single":
        return SINGLE_EPSILON
    return DOUBLE_EPSILON if profile == "core" else MIXED_EPSILON
