"""Every check on a window, events or a feature: a file just inside it, and one just outside."""

from tests.conformance.generate import specimens
from tests.conformance.generate.specimens import kernels, linear, made, shape, spectrum, stats
from tests.conformance.generate.verdicts import MAX_WORD, TINY, Kind


def stream(kind):
    """What all three kinds check."""
    kind.basics()
    kind.size("length", [2**16], [2**16 + 1], d=16)
    kind.size("length", outside=[2**20 + 1], d=1)
    kind.size("length", outside=[2**29], d=8)  # the product wraps to 0 in 32 bits
    own = kind.build()
    kind.opens(f"{kind.noun} before a model", own, specimens.scaler(own.m), linear(own.m))
    kind.refuses(f"{kind.noun} after a transform", specimens.scaler(), own)
    kind.refuses(f"{kind.noun} after a window", specimens.window(1), kind.build(d=6))


def window(kind):
    stream(kind)
    kind.size("length", [2], [0, 1])
    kind.size("step", [1, MAX_WORD], [0, MAX_WORD + 1])


def features_within(kind):
    """What the kinds 5 and 6 check of their list of features."""
    kind.size("magnitude", [1, 2], [3])
    kind.size("m", outside=[1, 3])
    every = [kernels(), shape(), spectrum(), stats()]
    kind.judge("all four features", kind.build(features=every), True)
    kind.judge("all four features, rising", kind.build(features=every[::-1]), True)
    bad_lists = {
        "no features": [],
        "stats twice": [stats(), stats()],
        "a shape twice": [shape(), stats(), shape(points=2)],
        "a feature of kind 47": [stats()._replace(kind=47)],
        "a feature of kind 52": [stats()._replace(kind=52)],
        "a stage as a feature": [stats()._replace(kind=1)],
        "a feature with no outputs": [stats(), shape(points=0)],
        "a later feature of too few channels": [stats(), shape(1)],
        "a bad value in a later feature": [spectrum(), kernels().holding(-1, summed=0)],
    }
    for detail, features in bad_lists.items():
        m = max(1, sum(feature.m for feature in features))
        kind.judge(detail, kind.build(m=m, features=features), False)
    for magnitude, seen in ((0, 3), (1, 2), (1, 4), (2, 2)):
        stage = kind.build(magnitude=magnitude, features=[stats(seen)])
        kind.judge(f"magnitude {magnitude} and a feature of {seen} channels", stage, False)

    own = kind.build(features=[stats()])
    for detail, sizes in {
        "no magnitude": own.sizes[:-5],
        "a last feature that has no sizes": [*own.sizes, 50, 0],
        "a last feature that has one size": [*own.sizes, 50, 1, 2],
    }.items():
        kind.judge(detail, own._replace(sizes=sizes), False)
    # The word after the stage is 16, the next one's kind, and would do as the missing size.
    own = kind.build(features=[shape(points=16)])
    cut = own._replace(sizes=own.sizes[:-1])
    kind.refuses(f"{kind.noun} with a feature that runs past its end", cut, linear(own.m, 1))


def events(kind):
    stream(kind)
    kind.size("hop", [1], [0, 400_000_000, 2**29])  # six such hops pass 31 bits
    kind.size("lead", [1], [0])
    kind.size("tail", [1, 2**24], [0, 2**24 + 1])
    kind.size("pause", [1, 2**24], [0, 2**24 + 1])
    kind.size("length", [18], [17], hop=3, lead=11)
    kind.size("length", [19], [18], hop=3, lead=13)
    kind.values("level", [0.0], [-TINY])
    behind_arrays = kind.build(features=[spectrum()]).holding(level=-1)
    kind.judge("a negative level after its features' arrays", behind_arrays, False)


def spectra(kind):
    kind.basics()
    kind.size("size", [4, 4096], [0, 2, 6, 24, 4095, 8192], bands=1)
    kind.size("width", [16, 64], [15, 65], size=64)
    kind.size("bands", [1, 256], [257], size=1024)
    kind.size("frames", [1, 256], [257])
    kind.size("bands", outside=[0], m=1)
    kind.size("frames", outside=[0], m=1)
    kind.size("m", outside=[6, 11, 13])
    kind.size("floor_bits", [0, 22], [23])
    kind.flag("clip")
    kind.item("edges", 0, outside=[0, 2])
    kind.item("edges", 2, [9], [1, 2, 10])


def kernel_banks(kind):
    kind.basics()
    kind.size("m", [1, 12, 24, 25])
    kind.size("length", [9, 255], [8, 256])
    kind.size("d", [8192], [8193], length=128)
    kind.item("channels", 0, [32768], [32769], d=32769, length=9)
    kind.values("exponents", [-100, 100], [-101, 101])
    kind.values("dilations", [3], [0, 4, 255])
    kind.values("dilations", [2], [3], length=24)
    kind.values("summed", [3], [0, 4])
    kind.values("channels", [1], [2, 65535])
    kind.values("biases", [-(2**22), 2**22], [-(2**22) - 1, 2**22 + 1])
    for first in (0, 36):  # each three taps are 2, 4 and 6
        kind.item("taps", first, [0, 3], [4, 255])
        kind.item("taps", first + 2, [5, 8], [4, 9])


def add_cases(suite):
    plain = Kind(suite, "a window", specimens.window)
    window(plain)
    plain.size("m", outside=[11, 13])

    suite = suite.of("signals")
    of_features = Kind(suite, "a window of features", specimens.feature_window)
    of_events = Kind(suite, "events", specimens.events)
    window(of_features)
    events(of_events)
    features_within(of_features)
    features_within(of_events)
    for kind in (Kind(suite, "stats", stats), Kind(suite, "a shape", shape)):
        kind.basics()
        kind.size("m", outside=[kind.build().m - 1, kind.build().m + 1])
    kind.size("points", outside=[2**29 + 1], d=8, m=8)  # the product wraps to 8 in 32 bits
    kind.refuses("a feature as a stage in version 2", of_features.build(), made(48, [2, 12]))
    spectra(Kind(suite, "a spectrum", spectrum))
    kernel_banks(Kind(suite, "kernels", kernels))
