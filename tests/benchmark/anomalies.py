"""The anomaly detector's false alarms and catches, taught on 100 rows of each kind of source.

python3 -m tests.benchmark.anomalies [SEEDS] [online]
"""

import sys

import numpy as np

from tests.normal_rows import RATES, SOURCES, rates_of


def main(n_seeds, online):
    print(f"| Rows | Modes | False alarms over the rate, at {RATES} | Six deviations caught |")
    print("|---|---|---|---|")
    for source in SOURCES:
        for n_modes in (1, 3):
            found = [rates_of(source, seed, n_modes, online) for seed in range(n_seeds)]
            alarms, caught = np.mean(found, axis=0).T
            cells = [", ".join(f"{x:.2f}" for x in part) for part in (alarms / RATES, caught)]
            print(f"| {source} | {n_modes} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 40, "online" in sys.argv)
