"""Eight points on the unit circle, "in" at multiples of 90 degrees. What does 3-NN call 67.5?"""

from math import cos, radians, sin

from shared import regions

from tinyml.neighbors import KNeighborsClassifier

ANGLES = -45, -90, -135, 0, 45, 90, 135, 180
X = [[round(cos(radians(angle)), 6), round(sin(radians(angle)), 6)] for angle in ANGLES]
y = ["out" if angle % 90 else "in" for angle in ANGLES]
query = [cos(radians(67.5)), sin(radians(67.5))]

for metric in ("manhattan", "chebyshev", "euclidean"):
    model = KNeighborsClassifier(3, metric=metric).fit(X, y)
    (distances,), (rows,) = model.kneighbors([query], 4)
    print("%s says %s, from" % (metric, model.predict_one(query)), [ANGLES[i] for i in rows[:3]])
tied = sorted(ANGLES[i] for i in rows[2:])
print("Euclidean third place is a tie between %d and %d, at" % tuple(tied), "%.4f" % distances[2])
regions("circle", model, X, y, "3-NN on the unit circle")
