"""Seeded gestures and words, streams of rest that hold them, and a judge of triggers."""

from array import array

import numpy as np

GESTURES = ("circle", "double", "shake", "tilt")
WORDS = ("fall", "rise", "twice")


def gesture(name, rng):
    """An accelerometer's milli-g at 50 Hz, less its reading at the start, without noise."""
    n = int(50 * rng.uniform(0.75, 1.3))
    t = np.linspace(0, 1, n)
    arch, still = np.sin(np.pi * t), np.zeros(n)
    if name == "circle":
        axes = np.sin(2 * np.pi * t), np.cos(2 * np.pi * t) * arch, still
    elif name == "double":  # two jabs, with a pause between them
        jab = np.sin(np.linspace(0, 2 * np.pi, n // 3))
        moves = np.concatenate([jab, np.zeros(n // 2), jab])
        axes = 0 * moves, 0.2 * moves, moves
    elif name == "shake":
        axes = np.sin(10 * np.pi * t) * arch, still, still
    else:  # the sensor comes to rest lying differently
        axes = still, (1 - np.cos(np.pi * t)) / 2, np.sin(2 * np.pi * t) * 0.7
    return 600 * rng.uniform(0.7, 1.4) * np.column_stack(axes)


def sampled(values):
    """Rows of numbers as an interleaved array("h")."""
    return array("h", np.clip(np.rint(values), -32768, 32767).astype(np.int16).tobytes())


def gestures(seed, count, noise=10, rest=0, names=GESTURES):
    """Recordings and their labels. Each has up to `rest` samples of rest at either end."""
    rng = np.random.default_rng(seed)
    y = [names[i % len(names)] for i in range(count)]
    X = []
    for name in y:
        moves = np.pad(gesture(name, rng), (rng.integers(rest // 2, rest + 1, 2), (0, 0)), "edge")
        X.append(sampled(moves + np.array([0, 0, 1000]) + rng.normal(0, noise, moves.shape)))
    return X, y


def words(seed, count):
    """Glides of pitch at 8 kHz, whose loudness varies tenfold."""
    rng = np.random.default_rng(seed)
    y = [WORDS[i % len(WORDS)] for i in range(count)]
    X = []
    for name in y:
        t = np.linspace(0, 1, rng.integers(2500, 4500))
        pitch = {"fall": 1500 - 1100 * t, "rise": 400 + 1100 * t, "twice": 800 + 0 * t}[name]
        loudness = np.sin(np.pi * t * (2 if name == "twice" else 1)) ** 2
        wave = np.sin(2 * np.pi * np.cumsum(pitch * rng.uniform(0.9, 1.1)) / 8000)
        X.append(sampled(1000 * 10 ** rng.uniform() * loudness * wave + rng.normal(0, 10, len(t))))
    return X, y


def set_into_rest(X, n_channels, noise, gap, seed, drifts=True):
    """A stream with `gap` to 2 `gap` samples of rest around each recording, and their bounds.

    If it `drifts`, the rest after a recording lies where that ended, and glides to where the next
    starts, as a sensor that is put back with care. Otherwise it lies at 0, as sound does.
    """
    rng = np.random.default_rng(seed)
    recordings = [np.array(recording, float).reshape(-1, n_channels) for recording in X]
    parts, bounds, at, before = [], [], 0, recordings[0][0]
    for recording in [*recordings, None]:
        after = before if recording is None else recording[0]
        n = int(rng.integers(gap, 2 * gap))
        parts.append(drifts * np.linspace(before, after, n) + rng.normal(0, noise, (n, n_channels)))
        if recording is not None:
            parts.append(recording)
            bounds.append((at + n, at + n + len(recording)))
            at, before = bounds[-1][1], recording[-1]
    return sampled(np.concatenate(parts)), bounds


def judged(model, stream, bounds, n_channels, late, block=5):
    """The labels found for each recording, within `late` samples of its end; and those for none."""
    found, strays = [[] for _ in bounds], []
    starts = [start for start, _ in bounds]
    model.reset()
    for at in range(0, len(stream) // n_channels, block):
        for label in model.push_block(stream[at * n_channels : (at + block) * n_channels]):
            i = int(np.searchsorted(starts, at + block)) - 1
            (found[i] if i >= 0 and at <= bounds[i][1] + late else strays).append(label)
    return found, strays
