"""Whether a port's answer is one that a case allows. Nothing here uses the package's learners.

Each function returns what is wrong, with both values, or else None. `got` is from the port,
`wanted` is from the case's JSON, and `where` names the part of the reply.
"""

import io
import math
from collections.abc import Callable
from typing import Any

from tinyml.modelfile import load, to_dict

BOUND_SLACK = 1e-5  # how far a dual coefficient may be off its bounds, relative to their sum
MAX_SHOWN = 300  # characters of a value
HEAD = 32  # its kind of stage


def fault(got: object, wanted: Any, epsilon: float, where: str = "reply") -> str | None:
    """Judge a reply. `epsilon` is the error allowed for each unit of a case's scale."""
    is_refusal = isinstance(got, dict) and "error" in got
    if isinstance(wanted, dict) and "one_of" in wanted:
        if any(fault(got, option, epsilon) is None for option in wanted["one_of"]):
            return None
    elif isinstance(wanted, dict) and not (is_refusal or "error" in wanted or "bytes" in wanted):
        if "scale" in wanted:
            return _distance_fault(got, wanted["near"], wanted["scale"], epsilon, where)
        if "within" in wanted:
            return _distance_fault(got, wanted["near"], wanted["within"], 1.0, where)
        if "kkt" in wanted:
            return _kkt_fault(got, wanted["kkt"], where)
        if "model" in wanted:
            return _model_fault(got, wanted["model"], epsilon, where)
        if "count" in wanted:
            return _count_fault(got, wanted, where)
        if "groups" in wanted:
            return _groups_fault(got, wanted["groups"], where)
        if "any" in wanted:
            return None
    elif isinstance(wanted, list) and isinstance(got, list) and len(got) == len(wanted):
        for k in range(len(wanted)):
            if problem := fault(got[k], wanted[k], epsilon, f"{where}[{k}]"):
                return problem
        return None
    elif type(got) is type(wanted) and got == wanted:
        return None
    return f"{where}: expected {repr(wanted)[:MAX_SHOWN]}, got {repr(got)[:MAX_SHOWN]}"


def _is_real(value: object) -> bool:
    return isinstance(value, (int, float)) and math.isfinite(value)


def _distance_fault(got: object, wanted: Any, bound: Any, factor: float, where: str) -> str | None:
    """Each number must be within factor * bound. A list has one bound, or one for each item."""
    if wanted is None:
        return None if got is None else f"{where}: expected nothing, got {got!r}"
    if not isinstance(wanted, list):
        if _is_real(got) and abs(got - wanted) <= factor * bound:
            return None
        return f"{where}: expected {wanted!r} within {factor * bound:.2g}, got {got!r}"
    if not isinstance(got, list) or len(got) != len(wanted):
        return f"{where}: expected {wanted!r}, got {got!r}"
    bounds = bound if isinstance(bound, list) else [bound] * len(wanted)
    for k, (item, wanted_item, own_bound) in enumerate(zip(got, wanted, bounds)):
        if problem := _distance_fault(item, wanted_item, own_bound, factor, f"{where}[{k}]"):
            return problem
    return None


def _model_fault(got: object, wanted: dict[str, Any], epsilon: float, where: str) -> str | None:
    """It must be a model file, which has each of the facts that `wanted` gives beside its rows."""
    if not isinstance(got, dict):
        return f"{where}: expected a model file, got {repr(got)[:MAX_SHOWN]}"
    names = [name for name in wanted if name != "rows"]
    try:
        facts = _facts_of(bytes.fromhex(got["bytes"]), wanted.get("rows", []), names)
    except ValueError as error:
        return f"{where}: expected a model file that answers, but: {error}"
    for name in names:
        if problem := fault(facts[name], wanted[name], epsilon, f"the file's {name}"):
            return problem
    return None


def _facts_of(content: bytes, rows: list[Any], names: list[str]) -> dict[str, object]:
    """The facts that `names` asks of a model file. ValueError if it is bad or cannot answer.

    They are the model's `kind`, `sizes` and `arrays`; the head's `link` and `temperature`, which
    are None without a head; and the rows' `labels`, `outputs` and `proba`.
    """
    stream = io.BytesIO(content)
    model = load(stream)
    if stream.read(1):
        raise ValueError("more follows its last checksum")
    *_, stage = [own for own in to_dict(model)["stages"] if own["kind"] != HEAD]
    head = model.head
    finders: dict[str, Callable[[], object]] = {
        "kind": lambda: stage["kind"],
        "sizes": lambda: stage["sizes"],
        "arrays": lambda: stage["arrays"],
        "link": lambda: head.link if head else None,
        "temperature": lambda: head.temperature if head else None,
        "labels": lambda: model.answers(rows),
        "outputs": lambda: model.for_each_row(rows, model.outputs_of),
        "proba": lambda: model.chances(rows),
    }
    return {name: finders[name]() for name in names}


def _count_fault(got: object, wanted: dict[str, int], where: str) -> str | None:
    """A list of labels, in which one label comes neither too seldom nor too often."""
    label, low, high = wanted["count"], wanted["from"], wanted["to"]
    if not isinstance(got, list) or len(got) != wanted["of"]:
        return f"{where}: expected {wanted['of']} labels, got {repr(got)[:MAX_SHOWN]}"
    if low <= got.count(label) <= high:
        return None
    return f"{where}: expected the label {label} from {low} to {high} times, got {got.count(label)}"


def _groups_fault(got: object, groups: list[int], where: str) -> str | None:
    """The same numbers as `groups`, but each may stand for another group."""
    if isinstance(got, list) and all(type(label) is int for label in got):
        is_alike = [got.index(own) for own in got] == [groups.index(own) for own in groups]
        if is_alike and set(got) == set(groups):
            return None
    return f"{where}: expected the groups {groups} in any numbering, got {repr(got)[:MAX_SHOWN]}"


def _kkt_fault(got: object, problem: dict[str, Any], where: str) -> str | None:
    """Rules B1 and B2, recomputed from the kernel matrix and the port's beta and bias."""
    K, lows, highs = problem["K"], problem["lows"], problem["highs"]
    epsilon, tol = problem["epsilon"], problem["tol"]
    match got:
        case [list(beta), bias] if len(beta) == len(K) and all(map(_is_real, [*beta, bias])):
            slack = BOUND_SLACK * max(1.0, sum(map(abs, beta)))
        case _:
            return f"{where}: expected {len(K)} coefficients and a bias, got {got!r}"
    if abs(sum(beta) - problem["total"]) > slack:
        return f"{where}: expected beta to add up to {problem['total']}, got {sum(beta)}"

    top = -math.inf  # the steepest slope among the coefficients that can rise
    bottom = math.inf  # the least among those that can fall
    for i, (own, row, target) in enumerate(zip(beta, K, problem["targets"])):
        if not lows[i] - slack <= own <= highs[i] + slack:
            return f"{where}: expected beta[{i}] from {lows[i]} to {highs[i]}, got {own}"
        slope = target - sum(k * b for k, b in zip(row, beta))
        if own < highs[i] - slack:
            top = max(top, slope + (epsilon if own < -slack else -epsilon))
        if own > lows[i] + slack:
            bottom = min(bottom, slope + (-epsilon if own > slack else epsilon))
    if top - bottom > tol:
        return f"{where}: expected a KKT gap of at most {tol}, got {top - bottom}"
    if not top - tol <= bias <= bottom + tol:
        return f"{where}: expected a bias from {top} to {bottom}, got {bias}"
    return None
