"""Writes the recordings that docs/tutorial.md practises on, in the folder that is named.

They are simulated, and far tidier than a real hand, whistle, arrow or fan. The accelerometer takes
50 samples a second, at 4,096 to a g. With no argument, the folder is the current one. With
`voices` after the folder, it writes those of the wake word instead.
"""

import os
import sys
from math import exp, pi, sin

HERE = __file__.replace("\\", "/").rpartition("/")[0] or "."
sys.path.append(HERE + "/..")  # so that it runs from a clone

from tinyml.core.generator import Generator

G = 4096
SOUND_RATE = 8000
KNOWN = ("circle", "knock", "shake")
# Each gesture's x, y and z in g, as t goes from 0 to 1.
GESTURES = {
    "circle": lambda t: (sin(2 * pi * t), sin(pi * t) * sin(2 * pi * t - pi / 2), 0),
    "knock": lambda t: (0, 0, 2 * exp(-4 * t) * sin(8 * pi * t)),
    "shake": lambda t: (2 * sin(pi * t) * sin(10 * pi * t), 0, 0),
    "lift": lambda t: (0, 0.3 * sin(pi * t), sin(2 * pi * t)),
}
# Each letter's two tones, in Hz.
LETTERS = {
    "a": (800, 1300),
    "e": (500, 1900),
    "i": (300, 2400),
    "k": (1700, 3200),
    "u": (350, 1000),
    "w": (250, 650),
}
WAKE_WORD = "wake"
ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1)}
chance = Generator(0)


def between(low, high):
    return low + (high - low) * chance.uniform()


def line(x, y, z):
    """A sample as text, with gravity and noise."""
    return "%d,%d,%d\n" % tuple(round(G * (a + between(-0.02, 0.02))) for a in (x, y, z + 1))


def rest(n):
    return "".join(line(0, 0, 0) for _ in range(n))


def gesture(name):
    """No two are as long or as strong."""
    n, strength = int(between(35, 60)), between(0.7, 1.3)
    return "".join(line(*[strength * a for a in GESTURES[name](i / n)]) for i in range(n))


def create(path, mode="w"):
    """Open a file for writing, in folders that may not exist yet."""
    parts = path.split("/")
    for depth in range(1, len(parts)):
        if parts[depth - 1] not in os.listdir("/".join(["."] + parts[: depth - 1])):
            os.mkdir("/".join(parts[:depth]))
    return open(path, mode)


def write_takes(path, name):
    with create(path) as file:
        file.write("x,y,z\n")
        for _ in range(4):
            file.write(rest(int(between(5, 20))) + gesture(name) + rest(15) + "\n")


def write_stream(path, names):
    with create(path) as file:
        for name in names:
            file.write(rest(100) + gesture(name))
        file.write(rest(100))


def little(size, *numbers):
    return b"".join(number.to_bytes(size, "little") for number in numbers)


def write_sound(path, parts):
    """A WAV file. Each part has its seconds, and a function of their share that gives its tones."""
    lengths = [int(seconds * SOUND_RATE) for seconds, _ in parts]
    n, phases = sum(lengths), [0, 0]
    with create(path, "wb") as file:
        file.write(b"RIFF" + little(4, 36 + 2 * n) + b"WAVEfmt " + little(4, 16))
        file.write(little(2, 1, 1) + little(4, SOUND_RATE, 2 * SOUND_RATE) + little(2, 2, 16))
        file.write(b"data" + little(4, 2 * n))
        for length, (_, tones) in zip(lengths, parts):
            for i in range(length):
                value = between(-200, 200)
                for k, pitch in enumerate(tones(i / length)):
                    phases[k] += 2 * pi * pitch / SOUND_RATE
                    value += 8000 * sin(phases[k])
                file.write((round(value) & 0xFFFF).to_bytes(2, "little"))


def whistle(slope):
    """A tone that rises or falls."""
    seconds, pitch = between(0.2, 0.3), between(1100, 1400)
    return [(seconds, lambda t: [pitch * (1 + slope * (t - 0.5))])]


def hush(seconds):
    return [(seconds, lambda _: ())]


def say(word):
    """Each letter is two tones, at the pace and pitch of one speaker. A short pause follows."""
    pace, pitch = between(0.15, 0.2), between(0.94, 1.06)
    tones = [[pitch * tone for tone in LETTERS[letter]] for letter in word]
    return [(pace, lambda _, own=own: own) for own in tones] + hush(between(0.1, 0.3))


def chatter(n_words):
    """Words of one or two letters."""
    parts = []
    for _ in range(n_words):
        parts += say(["aeikuw"[chance.below(6)] for _ in range(1 + chance.below(2))])
    return parts


def write_voices():
    for take in range(15):
        write_sound("voices/wake/%d.wav" % take, hush(0.1) + say(WAKE_WORD))
    write_sound("voices/other/talk.wav", chatter(50))
    write_sound("voices/noise/room.wav", hush(4))
    write_sound("room.wav", chatter(3) + say(WAKE_WORD) + chatter(3) + say(WAKE_WORD) + hush(0.5))


def write_fan(path, n, pace, rattle=0):
    """`pace` is in radians a sample."""
    with create(path) as file:
        file.write("x,y,z\n")
        for i in range(n):
            swing = 0.2 * pace
            file.write(
                line(swing * sin(pace * i), swing * sin(pace * i + 1), rattle * (i % 7 == 0))
            )


def write_arrow(path, name):
    """A .npy file of 12 x 12 bytes: an arrow's head, a little off centre, in any light."""
    dx, dy = ARROWS[name]
    left, top, dark, ink = between(4.5, 6.5), between(4.5, 6.5), between(10, 120), between(40, 100)
    pixels = bytearray()
    for at in range(144):
        x, y = at % 12 - left, at // 12 - top
        along, across = x * dx + y * dy, abs(x * dy - y * dx)
        is_inked = across < 4 and abs(along + across - 2) < 1.2
        pixels.append(int(dark + ink * is_inked + between(0, 20)))
    header = "%-117s\n" % "{'descr': '|u1', 'fortran_order': False, 'shape': (12, 12)}"
    with create(path, "wb") as file:
        file.write(b"\x93NUMPY\x01\x00" + little(2, len(header)) + header.encode() + pixels)


for folder in sys.argv[1:2]:
    try:
        os.mkdir(folder)
    except OSError:  # it is there already, or else the next line says what is wrong
        pass
    os.chdir(folder)
if sys.argv[2:] == ["voices"]:
    write_voices()
    print("Wrote voices/ and room.wav")
    sys.exit()
for name in KNOWN:
    for session in (1, 2, 3):
        write_takes("gestures/%s/%d.csv" % (name, session), name)
    write_takes("later/%s/1.csv" % name, name)
write_stream("stream.csv", ("shake", "circle", "knock"))
write_stream("lifts.csv", ("lift", "lift", "lift", "shake", "lift"))
for take in range(5):
    write_sound("whistles/up_%d.wav" % take, whistle(0.8))
    write_sound("whistles/down_%d.wav" % take, whistle(-0.8))
for take in range(3):
    write_fan("fan/slow_%d.csv" % take, 1600, 0.9)
    write_fan("fan/fast_%d.csv" % take, 1600, 1.7)
write_fan("checks/normal/1.csv", 640, 1.7)
write_fan("checks/rattle/1.csv", 640, 1.7, 0.1)
for name in sorted(ARROWS):
    for take in range(12):
        write_arrow("%s/%s/%d.npy" % ("arrows" if take < 8 else "more_arrows", name, take), name)
print("Wrote gestures/, later/, stream.csv, lifts.csv, whistles/, fan/, checks/ and the arrows")
