"""Seeded data for the scripts, as plain lists, since a sandbox has no NumPy."""

import math
import random


def flowers(n=90):
    """Four measurements of three species."""
    chance = random.Random(0)
    centres = {
        "aster": [5.0, 3.4, 1.5, 0.3],
        "lupin": [5.9, 2.8, 4.2, 1.3],
        "poppy": [6.6, 3.0, 5.6, 2.1],
    }
    y = [sorted(centres)[i % 3] for i in range(n)]
    return [[round(chance.gauss(mean, 0.3), 1) for mean in centres[name]] for name in y], y


def patients(n=160, share=0.3):
    """Age, pressure, cholesterol and weight; 1 for the `share` who are ill."""
    chance = random.Random(1)
    y = [int(chance.random() < share) for _ in range(n)]
    usual = [(50, 12, 8), (120, 22, 12), (200, 35, 25), (75, 0, 10)]
    return [[chance.gauss(mean + ill * rise, sd) for mean, rise, sd in usual] for ill in y], y


def houses(n=150):
    """Area, rooms, age, distance and a number that means nothing; the price in thousands."""
    chance = random.Random(2)
    X, y = [], []
    for _ in range(n):
        area, age, distance = chance.uniform(40, 200), chance.uniform(0, 60), chance.uniform(1, 30)
        X.append([area, round(area / 35 + chance.random()), age, distance, chance.random()])
        y.append(2 * area - age + 120 / math.sqrt(distance) + chance.gauss(50, 10))
    return X, y


def customers(n=120):
    """A plan, a city, an age and a bill, with gaps; whether each one left."""
    chance = random.Random(3)
    X, y = [], []
    for i in range(n):
        plan, city = (
            chance.choice(["basic", "plus", "pro"]),
            chance.choice(["Lyon", "Oslo", "Riga"]),
        )
        age, bill = chance.randint(18, 80), round(chance.uniform(10, 90), 2)
        y.append("left" if bill + 40 * (plan == "basic") + chance.gauss(0, 5) > 70 else "stayed")
        X.append([plan, city, float("nan") if i % 11 == 0 else age, bill])
    return X, y


def messages(n=60):
    chance = random.Random(4)
    words = {
        "spam": "WIN a free prize now! Click for cash, claim your offer".split(),
        "work": "The meeting moved to Monday; please review the budget report".split(),
    }
    y = [sorted(words)[i % 2] for i in range(n)]
    shared = ["you", "today", "and", "thanks"]
    return [" ".join(chance.choice(words[kind] + shared) for _ in range(8)) for kind in y], y


def demand(n=120):
    """A daily series with a trend and a weekly rhythm."""
    chance = random.Random(5)
    return [100 + t / 5 + 15 * math.sin(2 * math.pi * t / 7) + chance.gauss(0, 2) for t in range(n)]
