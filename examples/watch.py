"""A smartwatch that learns shoulder exercises on the device, and one more in the field.

    micropython examples/watch.py [LATE_EXERCISE]

data/watch.csv stands in for the accelerometer. The watch learns six exercises from persons 1 to
4, saves, and restarts. It calls the seventh unknown, then learns it from one recording. Person 5,
whom it never learns from, tests the first six. docs/watch.md walks through it.
"""

import gc
import os
import sys

# Collect often. Otherwise garbage scatters what stays, and no big block is left for the rows.
if hasattr(gc, "threshold"):
    gc.threshold(2048)

HERE = __file__.replace("\\", "/").rpartition("/")[0] or "."
sys.path.append(HERE + "/..")  # so that it runs from a clone

from tinyml.modelfile import load, save
from tinyml.neighbors import KNeighborsClassifier
from tinyml.pipeline import make_pipeline
from tinyml.preprocessing import StandardScaler
from tinyml.sensors import WindowFeatures

FILE = "watch-example.tml"


def sensor(device, wanted):
    """Yield (sample, exercise) for the recordings that `wanted(person, exercise)` picks."""
    current = None
    with open(HERE + "/data/watch.csv") as file:
        file.readline()
        for line in file:
            recording, person, exercise, x, y, z = line.split(",")
            if wanted(int(person), exercise):
                if recording != current:
                    current = recording
                    device.reset()
                yield (int(x), int(y), int(z)), exercise


def blank():
    neighbours = KNeighborsClassifier(
        3, capacity=112, when_full="random", reject_distance="auto", unknown_label="unknown"
    )
    return make_pipeline(WindowFeatures(3, 100, 25), StandardScaler(), neighbours)


def rates(model, wanted):
    """The percentages of windows that get the right label, and that are called unknown."""
    right = unknown = count = 0
    for sample, exercise in sensor(model, wanted):
        label = model.push(sample)
        if label is not None:
            right += label == exercise
            unknown += label == "unknown"
            count += 1
    return 100 * right / count, 100 * unknown / count


def first_boot(late):
    def known(person, exercise):
        return person < 5 and exercise != late

    model = blank()
    window, scaler = model[0], model[1]
    for sample, _ in sensor(window, known):  # the scale must be settled before rows are stored
        row = window.push(sample)
        if row:
            scaler.learn_one(row)
    for sample, exercise in sensor(model, known):
        model.learn_one(sample, exercise)
    print("Learned", ", ".join(model.classes_))
    save(model, FILE, resumable=True)


def second_boot(late):
    def old(person, exercise):
        return person == 5 and exercise != late

    model = load(FILE, into=blank())
    print("Restarted")
    before, doubted = rates(model, old)
    print("Old exercises: %.1f%% right, %.1f%% unknown" % (before, doubted))
    unknown = rates(model, lambda _, exercise: exercise == late)[1]
    print("%s, by all five persons: %.1f%% unknown" % (late, unknown))
    for sample, _ in sensor(model, lambda person, exercise: (person, exercise) == (1, late)):
        model.learn_one(sample, late)
    print("Learned %s from one recording" % late)
    right = rates(model, lambda person, exercise: person > 1 and exercise == late)[0]
    print("%s, by the other four persons: %.1f%% right" % (late, right))
    after = rates(model, old)[0]
    print("Old exercises: %.1f%% right, a loss of %.1f points" % (after, before - after))


def main(late="TRAP"):
    first_boot(late)
    second_boot(late)
    os.remove(FILE)


if __name__ == "__main__":
    main(*sys.argv[1:])
