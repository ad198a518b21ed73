"""Speed as ratios to peers in the same run: `python -m tests.benchmark [SECTION ...]`.

A time is the least of several runs, ours and the peer's taken in turn, with input checks
included. scikit-learn has one thread. Each side gets its own kind of input: arrays for
scikit-learn, and lists of rows for tinyml.
"""

import time


def race(*functions, seconds=1.5):
    """The best time of each."""
    best, start, rounds = [float("inf")] * len(functions), time.perf_counter(), 0
    while rounds < 3 or time.perf_counter() - start < seconds:
        for at, function in enumerate(functions):
            before = time.perf_counter()
            function()
            best[at] = min(best[at], time.perf_counter() - before)
        rounds += 1
    return best


def heading(*titles):
    print("\n| " + " | ".join(titles) + " |\n" + "|---" * len(titles) + "|")


def line(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:#.2g}".rstrip(".")


def ms(seconds):
    return figure(1000 * seconds)
