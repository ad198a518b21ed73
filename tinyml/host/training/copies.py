"""Finding the rows and recordings that are copies of each other, exactly or nearly.

A thing's *original* is the number of the first in its family of copies.
"""

import heapq
import math
import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise, repeat
from operator import mul

from tinyml.host.data import Dataset
from tinyml.host.data.recordings.samples import Samples

Point = Sequence[float]

MANY = 0.02  # the share of the rows from which copies can move a score
BEYOND_CHANCE = 10  # so many times more equal rows than the columns' values explain are copies
GOOD_PART = 0.25  # of one recording or file that must recur in another, for it to be a copy
RUN, RUN_VARIETY = 24, 8  # the samples that must recur together, and their different values
OUTLINE = 64  # samples that stand for a recording

# A family of near copies:
CLOSE = 0.25  # its members differ by at most so many deviations in the usual column
GAP = 5  # and all else is so many times farther away
LARGEST, LARGEST_SHARE = 12, 1 / 3  # a family larger than this, in its class, is a real cluster
PROBES, PROBE_DISTANCES = (30, 200), 1_000_000  # points that are searched around, and the work
RIVALS = 200  # originals that a point is compared with

# A column of a log, in which each row is nearly the one before:
FEWEST_STEPS, MOST_STEPS = 50, 20_000  # that are looked at
SMOOTH = 0.5  # its steps are at most this share of those that it would have if shuffled
TURNING = 0.1  # and at least this share of them turn back, as those of a sorted column do not


def originals_of(*parts: Dataset) -> list[int]:
    """For the rows of these datasets, end to end. The windows of a recording are one family."""
    y = [label for data in parts for label in data.y]
    classes = [None] * len(y) if parts[0].regression else y
    if not parts[0].cuts:
        return _of_rows([tuple(row) for data in parts for row in data.X], y, classes)
    owners = [(k, span.recording) for k, d in enumerate(parts) if d.cuts for span in d.cuts.spans]
    first = _firsts(owners)
    recordings = {
        i: Samples(cuts.samples.flat(recording.start, recording.stop), cuts.samples.n_channels)
        for i, (k, recording) in enumerate(owners)
        if first[i] == i and (cuts := parts[k].cuts)
    }
    near = _near_copies({i: _outline(samples) for i, samples in recordings.items()}, classes)
    return joined(first, [*_sharing_runs(recordings), *near])


def is_log(data: Dataset) -> bool:
    """Whether a table's rows are readings in time: half its columns, and at least two, wander."""
    classes = [None] * len(data.y) if data.regression else data.y
    before = [i for i in range(min(len(classes) - 1, MOST_STEPS)) if classes[i] == classes[i + 1]]
    if len(before) < FEWEST_STEPS:
        return False
    chance, members = random.Random(0), defaultdict(list)
    for i in before:
        members[classes[i]].append(i)
    others = [chance.choice(members[classes[i]]) for i in before]
    n_varied = n_wandering = 0
    for j in range(data.X.n_features):
        column = data.X.data[j :: data.X.n_features]
        steps = [column[i + 1] - column[i] for i in before]
        shuffled = [column[other] - column[i] for i, other in zip(before, others)]
        n_turns = sum(a * b < 0 for a, b in pairwise(filter(None, steps)))
        is_smooth = math.fsum(map(abs, steps)) < SMOOTH * math.fsum(map(abs, shuffled))
        if _is_varied(column):
            n_varied += 1
            n_wandering += is_smooth and n_turns >= TURNING * len(steps)
    return n_wandering >= max(2, n_varied / 2)


def joined(owners: Sequence[Hashable], links: Iterable[tuple[int, int]]) -> list[int]:
    """Originals, if rows with one owner are a family, and each link joins two rows' families."""
    parent = _firsts(owners)

    def root(i: int) -> int:
        while parent[i] != i:
            parent[i] = parent[parent[i]]
            i = parent[i]
        return i

    for i, j in links:
        low, high = sorted((root(i), root(j)))
        parent[high] = low
    return [root(i) for i in range(len(parent))]


def sharing(contents: dict[int, set[int]]) -> list[tuple[int, int]]:
    """The pairs in which a good part of one's contents recurs in the other."""
    holder: dict[int, int] = {}
    shared = Counter((holder.setdefault(item, i), i) for i in contents for item in contents[i])
    return [
        (i, j)
        for (i, j), count in shared.items()
        if i != j and count >= GOOD_PART * min(len(contents[i]), len(contents[j]))
    ]


def _is_varied(column: Sequence[float]) -> bool:
    """Whether it has over two values. The first few usually tell."""
    return len(set(column[:RUN])) > 2 or len(set(column)) > 2


def _firsts(keys: Iterable[Hashable]) -> list[int]:
    first: dict[Hashable, int] = {}
    return [first.setdefault(key, i) for i, key in enumerate(keys)]


def _of_rows(
    rows: list[tuple[float, ...]], y: Sequence[Hashable], classes: Sequence[Hashable]
) -> list[int]:
    """Rows of a few coarse columns are equal by chance, as new rows will be, and no copies."""
    equal, n = _firsts(zip(rows, y)), len(rows)
    near = _near_copies({i: rows[i] for i in dict.fromkeys(equal)}, classes)
    are_many = n - len(set(equal)) >= max(2, MANY * n)
    if near or (are_many and _chance_of_equal(equal) >= BEYOND_CHANCE * _by_chance(rows)):
        return joined(equal, near)
    return list(range(n))


def _by_chance(rows: Sequence[Point]) -> float:
    """That two rows are equal, if none is a copy. A lone column is judged by its finest step."""
    columns = list(zip(*rows))
    if len(columns) == 1 and len(values := sorted(set(columns[0]))) > 1:
        step = min(high - low for low, high in pairwise(values)) / (values[-1] - values[0])
        return max(step, (max(Counter(columns[0]).values()) / len(rows)) ** 2)
    return math.prod(map(_chance_of_equal, columns))


def _chance_of_equal(values: Sequence[float]) -> float:
    """That two different rows have the same value."""
    n = len(values)
    return sum(count * (count - 1) for count in Counter(values).values()) / (n * (n - 1))


def _sharing_runs(recordings: dict[int, Samples]) -> list[tuple[int, int]]:
    """The pairs that have stretches in common, as a copy does even if it was trimmed.

    Runs start at peaks, so that both have them in the same places. Silence is in common by chance.
    """
    contents: dict[int, set[int]] = {}
    for i, samples in recordings.items():
        values, length = samples.values, RUN * samples.n_channels
        contents[i] = set()
        for start in range(0, len(values), length):
            block: Point = values[start : start + length]
            peak = start + block.index(max(block))
            run = tuple(values[peak : peak + length])
            if len(set(run)) >= RUN_VARIETY + samples.n_channels:
                contents[i].add(hash(run))
    return sharing(contents)


def _outline(samples: Samples) -> Point:
    """Evenly spaced samples of each channel, whatever its gain and offset."""
    picks = [
        samples.flat(at, at + 1) for at in (k * len(samples) // OUTLINE for k in range(OUTLINE))
    ]
    return [value for channel in zip(*picks) for value in _standardized(channel)]


def _standardized(values: Sequence[float]) -> list[float]:
    mean = math.fsum(values) / len(values)
    deviation = math.dist(values, [mean] * len(values)) / math.sqrt(len(values)) or 1.0
    return [(value - mean) / deviation for value in values]


def _near_copies(given: dict[int, Point], classes: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Pairs of one class that are far closer than neighbours are; or none, if such pairs are few.

    Some points are probed for a family. In k dimensions, chance gives one to a share GAP ** -k.
    """
    columns = list(zip(*given.values()))
    k = sum(map(_is_varied, columns))
    points = dict(zip(given, zip(*map(_standardized, columns))))
    by_class: dict[Hashable, dict[int, Point]] = defaultdict(dict)
    for i, point in points.items():
        by_class[classes[i]][i] = point
    fewest, most = PROBES
    count = min(len(points), most, max(fewest, PROBE_DISTANCES // max(1, len(points))))
    probes = random.Random(0).sample(list(points), count)
    radii = [_family_radius(points[i], by_class[classes[i]].values()) for i in probes]
    found = [radius for radius in radii if radius <= CLOSE * math.sqrt(k)]
    if len(found) < max(4, count * max(MANY, 2 / GAP ** min(k, GAP))):
        return []
    return [pair for members in by_class.values() for pair in _within(members, 1.5 * max(found))]


def _family_radius(point: Point, members: Iterable[Point]) -> float:
    """The distance to the last of its class before a wide gap. Infinite if there is no such gap."""
    distances = list(map(math.dist, repeat(point), members))
    largest = min(LARGEST, int(LARGEST_SHARE * len(distances)))
    _itself, *nearest = heapq.nsmallest(largest + 1, distances)
    inside = [near for near, far in pairwise(nearest) if GAP * near < far]
    return max(inside, default=math.inf)


def _within(points: dict[int, Point], radius: float) -> list[tuple[int, int]]:
    """Pair points with an original within the radius. It is near them along any one direction."""
    chance = random.Random(0)
    direction = [chance.gauss(0, 1) for _ in next(iter(points.values()))]
    originals: list[int] = []
    pairs = []
    for i in sorted(points, key=lambda i: sum(map(mul, direction, points[i]))):
        near = (j for j in originals[:-RIVALS:-1] if math.dist(points[i], points[j]) <= radius)
        if (original := next(near, None)) is None:
            originals.append(i)
        else:
            pairs.append((original, i))
    return pairs
