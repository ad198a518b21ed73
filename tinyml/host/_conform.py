"""The `conform` command: run a suite's cases against a port, and judge the answers."""

import json
from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import Any

from tinyml.host._judge import fault
from tinyml.host._output import grid, printable
from tinyml.host._wire import Port, PortFailure

PROFILES = ("core", "file", "predict", "8-bit", "online", "batch")


def _epsilon(profile: str, precision: str) -> float:
    """Past the core, a port in double precision may still keep its buffers in single."""
    return 2.0 ** (-18 if precision == "single" else -45 if profile == "core" else -20)


def read_suite(folder: str) -> list[dict[str, Any]]:
    cases = []
    for path in sorted(Path(folder).glob("*.json")):
        try:
            content = json.loads(path.read_text(encoding="utf-8"))
            shared = {"op": content["op"], "profile": PROFILES[PROFILES.index(content["profile"])]}
            for case in content["cases"]:
                keys = "id", "rule", "catches", "source", "args", "expect"
                cases.append({**shared, **{key: case[key] for key in keys}})
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} is not a file of cases: {error!r}")
    if not cases:
        raise ValueError(f"{folder} holds no cases; the suite is in tests/conformance/v1")
    return sorted(cases, key=lambda case: PROFILES.index(case["profile"]))


def _claims(port: Port) -> dict[str, str]:
    reply, known = port.ask("hello", []), [[p, s] for p in PROFILES for s in ("single", "double")]
    if not isinstance(reply, list) or not all(claim in known for claim in reply):
        raise PortFailure(f"hello must list pairs of a profile and a precision, not {reply!r}")
    if not reply:
        raise PortFailure("the port claims no profile")
    return dict(reply)


def conform(args: Namespace) -> int:
    if not args.port:
        raise ValueError("name the port's command after --, as in: tinyml conform SUITE -- ./port")
    cases = [c for c in read_suite(args.suite) if c["id"].startswith(tuple(args.only or [""]))]
    if not cases:
        raise ValueError("no case's id starts with " + " or ".join(args.only))
    port, claims, passed = Port(args.port, args.timeout), dict[str, str](), Counter[str]()
    problems, current = [], "hello"
    try:
        claims = _claims(port)
        for case in cases:
            if (profile := case["profile"]) in claims:
                current = f"{case['id']} (rule {case['rule']}; it catches {case['catches']})"
                got = port.ask(case["op"], case["args"])
                if wrong := fault(got, case["expect"], _epsilon(profile, claims[profile])):
                    problems.append((current, wrong))
                passed[profile] += not wrong
        if not passed:
            problems.append(("hello", "no case belongs to a profile that the port claims"))
    except PortFailure as failure:
        problems.append((current, f"{failure}; no later case was run"))
    finally:
        status = port.close()
    if status:
        problems.append(("the end", f"the port's exit status was {status}"))
    for place, problem in problems:
        print(f"FAIL {printable(place)}\n     {printable(problem)}")
    rows: list[list[object]] = [["profile", "precision", "passed", "cases", ""]]
    for profile, count in Counter(case["profile"] for case in cases).items():
        verdict = (
            "not claimed"
            if profile not in claims
            else "ok"
            if passed[profile] == count
            else "FAILED"
        )
        rows.append([profile, claims.get(profile, ""), passed[profile], count, verdict])
    print(grid(rows, (0, 1, 4)))
    return int(bool(problems))
