"""Putting a suite's cases to a port."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from tinyml.host.conformance.judge import fault
from tinyml.host.conformance.port import Port, Silence
from tinyml.host.conformance.suite import PROFILES, Case
from tinyml.host.conformance.wire import UNSUPPORTED, Nonsense, PortFailure

PRECISIONS = ("single", "double")
# The error allowed for each unit of a case's scale:
SINGLE_EPSILON = 2.0**-18
DOUBLE_EPSILON = 2.0**-45
MIXED_EPSILON = 2.0**-20  # for double arithmetic on buffers that may be in single
MAX_HANGS = 3  # each costs a whole time-out, so the run ends there


class Failure(NamedTuple):
    """What went wrong, and in which case. There is none for the greeting or the exit."""

    problem: str
    case: Case | None = None


@dataclass
class Verdict:
    """The precision of each profile that a port claims, the cases passed in it, and the rest."""

    claims: dict[str, str] = field(default_factory=dict)
    passed: Counter[str] = field(default_factory=Counter)
    unsupported: list[Case] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)


def run_suite(
    cases: list[Case], command: list[str], timeout: float, required: Collection[str] = ()
) -> Verdict:
    """Run the cases of the profiles that a port claims, which must include those `required`."""
    run = _Run(command, timeout)
    verdict = run.verdict
    try:
        verdict.claims = _claims_in(run.greet())
        for profile in required:
            if profile not in verdict.claims:
                verdict.failures.append(Failure(f"the port does not claim {profile}"))
        claimed = [case for case in cases if case["profile"] in verdict.claims]
        if not (claimed or verdict.failures):
            raise PortFailure("no case belongs to a profile that the port claims")
        for case in claimed:
            run.put(case)
    except PortFailure as failure:
        verdict.failures.append(Failure(str(failure)))
    finally:
        status = run.port.close()
    if status:
        verdict.failures.append(Failure(f"at the end, the port's exit status was {status}"))
    return verdict


class _Run:
    """A port that is brought back in step, or started again, whenever a case has upset it."""

    def __init__(self, command: list[str], timeout: float) -> None:
        self.command = command
        self.port = Port(command, timeout)
        self.verdict = Verdict()
        self.greeting: object = None
        self.n_hangs = 0

    def greet(self) -> object:
        try:
            self.greeting = self.port.ask("hello", [])
        except PortFailure as failure:
            raise PortFailure(f"after hello, {failure}")
        return self.greeting

    def put(self, case: Case) -> None:
        verdict, profile = self.verdict, case["profile"]
        try:
            reply = self.port.ask(case["op"], case["args"])
        except PortFailure as failure:
            self._recover(case, failure)
            return
        if reply is UNSUPPORTED:
            verdict.unsupported.append(case)
        elif wrong := fault(reply, case["expect"], epsilon_for(profile, verdict.claims[profile])):
            verdict.failures.append(Failure(wrong, case))
        else:
            verdict.passed[profile] += 1

    def _recover(self, case: Case, failure: PortFailure) -> None:
        if isinstance(failure, Nonsense) and self.port.skip_to(self.greeting):
            self.verdict.failures.append(Failure(str(failure), case))
            return
        status = self.port.close()
        if isinstance(failure, Silence):
            self.n_hangs += 1
        elif status:
            failure = PortFailure(f"{failure}; its exit status was {status}")
        self.verdict.failures.append(Failure(str(failure), case))
        self.port = Port(self.command, self.port.timeout)
        if self.n_hangs == MAX_HANGS:
            raise PortFailure(f"the port hung {MAX_HANGS} times, so no later case was run")
        self.greet()


def _claims_in(reply: object) -> dict[str, str]:
    known = [[profile, precision] for profile in PROFILES for precision in PRECISIONS]
    if not isinstance(reply, list) or not all(claim in known for claim in reply):
        raise PortFailure(f"hello must list pairs of a profile and a precision, not {reply!r}")
    if not reply:
        raise PortFailure("the port claims no profile")
    return dict(reply)


def epsilon_for(profile: str, precision: str) -> float:
    """Past the core, a port in double precision may still keep its buffers in single."""
    if precision == "single":
        return SINGLE_EPSILON
    return DOUBLE_EPSILON if profile == "core" else MIXED_EPSILON
