"""How the time and the peak memory of a fit grow from 1,000 rows to 10,000.

The data is two overlapping Gaussian classes, and each fit has a process of its own. Time is
processor time, and memory is the rise in the process's peak.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.benchmark import figure, heading, line
from tests.runtimes import ROOT

LEARNERS = """SVC() SVR() OneClassSVM(nu=0.1) KernelRidge(kernel='rbf') KernelPegasos(budget=30)
LinearSVC() LinearSVC(loss='hinge') LogisticRegression() Pegasos() Perceptron()
MLPClassifier((16,),max_iter=10) MLPRegressor((16,),max_iter=10)
KNeighborsClassifier(algorithm='kd_tree') KNeighborsRegressor(algorithm='lsh') LookupTable()
DecisionTreeClassifier() RandomForestClassifier(10)""".split()

# Each fit has a process of its own, so that its peak is the rise in that process's high-water mark.
SCRIPT = """
import random, re, sys, time, warnings
for module in "svm linear_model kernel_ridge neural_network neighbors tree ensemble matrix".split():
    exec(f"from tinyml.{module} import *")
warnings.simplefilter("ignore")

def data(n):
    chance, X, y = random.Random(0), Matrix(n, 8), [i % 2 for i in range(n)]
    for c in y:
        X.append([chance.gauss(c, 1) for _ in range(8)])
    return X, y

def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024

eval(sys.argv[1]).fit(*data(20))
X, y = data(int(sys.argv[2]))
open("/proc/self/clear_refs", "w").write("5")
before, start = peak(), time.process_time()
try:
    eval(sys.argv[1]).fit(X, y)
    print(time.process_time() - start, peak() - before)
except ValueError as error:
    assert "limit" in str(error)
"""


def measure(learner, n):
    words = [sys.executable, "-c", SCRIPT, learner, str(n)]
    return [float(word) for word in subprocess.check_output(words, cwd=ROOT).split()]


def growth():
    heading("Fit on 8 features", "1,000 rows, s", "10,000, s", "Times", "1,000, MB", "10,000, MB")
    with ThreadPoolExecutor(2) as pool:
        for learner in LEARNERS:
            small, large = pool.map(measure, [learner] * 2, (1000, 10000))
            times = [figure(large[0]), figure(large[0] / small[0])] if large else ["refused", ""]
            peaks = [f"{own[1]:.1f}" if own else "" for own in (small, large)]
            line(f"`{learner}`", figure(small[0]), *times, *peaks)
