"""No line parts a ring from its centre, but a plane does once the points are lifted to 3-D.

The lift's dot product is (x.z)^2, so the degree-2 kernel gives the same classifier without it.
"""

from math import cos, sin, sqrt

from shared import Chance, regions

from tinyml.svm import SVC

chance = Chance(3)
X, y = [], []
for label, low, high in (("centre", 0, 1), ("ring", 1.6, 2.2)) * 25:
    radius, angle = chance.uniform(low, high), chance.uniform(0, 6.283)
    X.append([radius * cos(angle), radius * sin(angle)])
    y.append(label)
lifted = [[a * a, b * b, sqrt(2) * a * b] for a, b in X]

plane = SVC(kernel="linear").fit(lifted, y)
kernel = SVC(kernel="poly", degree=2, gamma=1).fit(X, y)
both = zip(plane.decision_function(lifted), kernel.decision_function(X))
print("A line: accuracy %.2f" % SVC(kernel="linear").fit(X, y).score(X, y))
print("A plane, after the lift: accuracy %.2f" % plane.score(lifted, y))
print("The kernel's scores differ from the plane's by %.3f" % max(abs(a - b) for a, b in both))
regions("ring", kernel, X, y, "The degree-2 kernel")
