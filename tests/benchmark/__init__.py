"""Speed as ratios to peers in the same run: `python -m tests.benchmark [SECTION ...]`.

Ours and the peer's run in turn, the quicker one repeated until both take as long, so that a busy
machine slows both alike. The round with the median ratio is reported. Input checks are included.
scikit-learn has one thread. Each side gets its own kind of input: arrays for scikit-learn, and
lists of rows for tinyml.
"""

import time


def timed(function, repeats=1):
    start = time.perf_counter()
    for _ in range(repeats):
        function()
    return (time.perf_counter() - start) / repeats


def race(first, second, seconds=2.0):
    """The time of a call to each."""
    first(), second()
    once = timed(first), timed(second)
    repeats, rounds = [round(max(once) / own) for own in once], []
    start = time.perf_counter()
    while len(rounds) < 3 or time.perf_counter() - start < seconds:
        rounds.append((timed(first, repeats[0]), timed(second, repeats[1])))
    return sorted(rounds, key=lambda pair: pair[0] / pair[1])[len(rounds) // 2]


def heading(*titles):
    print("\n| " + " | ".join(titles) + " |\n" + "|---" * len(titles) + "|")


def line(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:#.2g}".rstrip(".")


def ms(seconds):
    return figure(1000 * seconds)
