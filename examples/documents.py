"""Sorting documents by the words that they share."""

import shared  # noqa: F401

from tinyml.neighbors import KNeighborsClassifier

DOCUMENTS = (
    ("Whisk eggs, butter and sugar, then bake for an hour.", "cooking"),
    ("Fry onions in butter; add salt and simmer the soup.", "cooking"),
    ("Knead the dough, let it rise, and bake in a hot oven.", "cooking"),
    ("Solder the sensor to the board and check each pin.", "electronics"),
    ("A resistor limits current from the battery to the pin.", "electronics"),
    ("Flash the firmware, then reset the board.", "electronics"),
)
model = KNeighborsClassifier(3, metric="words", weights="distance")
model.fit([text for text, _ in DOCUMENTS], [topic for _, topic in DOCUMENTS])
for text in ("Bake the dough with butter and salt.", "Which pin powers the sensor board?"):
    print(text, "->", model.predict_one(text))
