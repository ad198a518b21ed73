"""python -m tests.mutation c|python [FILE ...]

It prints each mutant that passes the suite, unless equivalent/ says why no case catches it.
Only a wrong reply is a catch: mutants that crash or hang are counted apart.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.mutation import c_library, online_rules
from tests.mutation.mutants import shown_equivalent
from tests.mutation.trial import Outcome
from tests.runtimes import ROOT

OUTCOMES = ROOT / "build/mutants.json"  # what became of each, in all runs so far


def parse():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("language", choices=["c", "python"])
    parser.add_argument("files", nargs="*", help="such as tml_float.c; by default, all")
    parser.add_argument("--again", action="store_true", help="skip those that failed earlier runs")
    parser.add_argument("--sample", type=int, metavar="N", help="try only so many")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    return parser.parse_args()


def key(mutant):
    """Two lines of a file may be alike, so it counts the earlier ones too."""
    line = mutant.text[mutant.text.rfind("\n", 0, mutant.start) + 1 :].partition("\n")[0]
    return f"{mutant.path.name} {mutant.text.count(line, 0, mutant.start)} {mutant.name()}"


def chosen(every, args):
    found = [mutant for mutant in every if not args.files or mutant.path.name in args.files]
    return random.Random(0).sample(found, min(args.sample, len(found))) if args.sample else found


def is_explained(mutant):
    return mutant.name() in shown_equivalent(mutant.path)


def main():
    args = parse()
    subject = c_library if args.language == "c" else online_rules
    every = chosen(subject.mutants(), args)
    if not every:
        sys.exit("those files have no mutants")
    known = json.loads(OUTCOMES.read_text()) if OUTCOMES.exists() else {}

    def outcome_of(mutant):
        return Outcome[known.get(key(mutant), Outcome.PASSED.name)]

    left = every
    if args.again:
        left = [m for m in every if outcome_of(m) is Outcome.PASSED and not is_explained(m)]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(args.jobs) as pool:
        bench = subject.Bench(Path(folder))
        unchanged = every[0]._replace(new=every[0].old)
        assert bench.outcome(unchanged) is Outcome.PASSED, "even a mutant with no change fails"
        for mutant, outcome in zip(left, pool.map(bench.outcome, left)):
            known[key(mutant)] = outcome.name
            if outcome is Outcome.PASSED and not is_explained(mutant):
                print(f"{mutant.place()}\n    {mutant.name()}", flush=True)
    OUTCOMES.parent.mkdir(exist_ok=True)
    OUTCOMES.write_text(json.dumps(known, indent=0))

    counts = Counter(map(outcome_of, every))
    survivors = [m for m in every if outcome_of(m) is Outcome.PASSED and not is_explained(m)]
    print(f"Of {len(every)} mutants:")
    for outcome in Outcome:
        print(f"{counts[outcome]:6} {outcome.value}")
    print(f"Of those that pass, {len(survivors)} are not explained.")
    return 1 if survivors else 0


sys.exit(main())
