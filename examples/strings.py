"""An SVM needs only a kernel, so it can classify strings: here, DNA with and without a motif."""

from shared import Chance

from tinyml.structured import spectrum_kernel
from tinyml.svm import SVC

chance = Chance(4)


def strand(has_motif):
    letters = "".join(chance.pick("ACGT") for _ in range(24))
    at = chance.pick(range(16))
    return letters[:at] + "TATAAAGG" + letters[at + 8 :] if has_motif else letters


y = [i % 2 for i in range(80)]
X = [strand(label) for label in y]
model = SVC(kernel=lambda a, b: spectrum_kernel(a, b, k=4, normalize=True)).fit(X[:40], y[:40])
print("For instance, %s has the motif and %s has not" % (X[1], X[0]))
print("Test accuracy %.2f" % model.score(X[40:], y[40:]))
