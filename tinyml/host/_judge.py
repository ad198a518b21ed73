"""Whether a port's answer is one that a case allows. Nothing here uses the package's learners."""

import math
from typing import Any


def _is_real(value: Any) -> bool:
    return isinstance(value, (int, float)) and math.isfinite(value)


def _near(got: Any, wanted: Any, bound: Any, factor: float, where: str) -> str | None:
    if not isinstance(wanted, list):
        if wanted is None:
            return None if got is None else f"{where}: expected nothing, got {got!r}"
        if _is_real(got) and abs(got - wanted) <= factor * bound:
            return None
        return f"{where}: expected {wanted!r} within {factor * bound:.2g}, got {got!r}"
    if not isinstance(got, list) or len(got) != len(wanted):
        return f"{where}: expected {wanted!r}, got {got!r}"
    bounds = bound if isinstance(bound, list) else [bound] * len(wanted)
    faults = (
        _near(*three, factor, f"{where}[{k}]") for k, three in enumerate(zip(got, wanted, bounds))
    )
    return next(filter(None, faults), None)


def _kkt(got: Any, problem: dict[str, Any], where: str) -> str | None:
    """Rules B1 and B2, recomputed from the kernel matrix and the port's beta and bias."""
    K, lows, highs, tol = problem["K"], problem["lows"], problem["highs"], problem["tol"]
    shaped = isinstance(got, list) and len(got) == 2 and isinstance(got[0], list)
    if not (shaped and len(got[0]) == len(K) and all(map(_is_real, [*got[0], got[1]]))):
        return f"{where}: expected {len(K)} coefficients and a bias, got {got!r}"
    (beta, bias), top, bottom = got, -math.inf, math.inf
    slack = 1e-5 * max(1.0, sum(map(abs, beta)))
    if abs(sum(beta) - problem["total"]) > slack:
        return f"{where}: expected beta to add up to {problem['total']}, got {sum(beta)}"
    for i, (own, row, target) in enumerate(zip(beta, K, problem["targets"])):
        if not lows[i] - slack <= own <= highs[i] + slack:
            return f"{where}: expected beta[{i}] from {lows[i]} to {highs[i]}, got {own}"
        slope, epsilon = target - sum(k * b for k, b in zip(row, beta)), problem["epsilon"]
        if own < highs[i] - slack:
            top = max(top, slope + (epsilon if own < -slack else -epsilon))
        if own > lows[i] + slack:
            bottom = min(bottom, slope + (-epsilon if own > slack else epsilon))
    if top - bottom > tol:
        return f"{where}: expected a KKT gap of at most {tol}, got {top - bottom}"
    if not top - tol <= bias <= bottom + tol:
        return f"{where}: expected a bias from {top} to {bottom}, got {bias}"
    return None


def fault(got: Any, wanted: Any, epsilon: float, where: str = "reply") -> str | None:
    """What is wrong, with both values; or None. `epsilon` is the error allowed a unit of scale."""
    if isinstance(wanted, dict) and not (isinstance(got, dict) or "error" in wanted):
        if "scale" in wanted:
            return _near(got, wanted["near"], wanted["scale"], epsilon, where)
        if "within" in wanted:
            return _near(got, wanted["near"], wanted["within"], 1.0, where)
        if "kkt" in wanted:
            return _kkt(got, wanted["kkt"], where)
        if "any" in wanted or any(not fault(got, one, epsilon) for one in wanted.get("one_of", ())):
            return None
    elif isinstance(wanted, list) and isinstance(got, list) and len(got) == len(wanted):
        faults = (fault(*two, epsilon, f"{where}[{k}]") for k, two in enumerate(zip(got, wanted)))
        return next(filter(None, faults), None)
    elif type(got) is type(wanted) and got == wanted:
        return None
    return f"{where}: expected {repr(wanted)[:300]}, got {repr(got)[:300]}"
