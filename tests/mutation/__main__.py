"""python -m tests.mutation c|python [FILE ...]

It prints each mutant that passes the suite, unless equivalent/ says why no case catches it.
"""

import argparse
import json
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.mutation import c_library, online_rules
from tests.mutation.mutants import shown_equivalent
from tests.runtimes import ROOT

CAUGHT = ROOT / "build/caught-mutants.json"


def parse():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("language", choices=["c", "python"])
    parser.add_argument("files", nargs="*", help="such as tml_float.c; by default, all")
    parser.add_argument("--again", action="store_true", help="skip those that earlier runs caught")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    return parser.parse_args()


def key(mutant):
    """Two lines of a file may be alike, so it counts the earlier ones too."""
    line = mutant.text[mutant.text.rfind("\n", 0, mutant.start) + 1 :].partition("\n")[0]
    return f"{mutant.path.name} {mutant.text.count(line, 0, mutant.start)} {mutant.name()}"


def main():
    args = parse()
    subject = c_library if args.language == "c" else online_rules
    every = subject.mutants()
    every = [mutant for mutant in every if not args.files or mutant.path.name in args.files]
    excused = [mutant for mutant in every if mutant.name() in shown_equivalent(mutant.path)]
    caught = json.loads(CAUGHT.read_text()) if args.again and CAUGHT.exists() else {}
    left = [mutant for mutant in every if key(mutant) not in caught]
    if args.again:
        left = [mutant for mutant in left if mutant not in excused]

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(args.jobs) as pool:
        bench = subject.Bench(Path(folder))
        for mutant, failure in zip(left, pool.map(bench.failure, left)):
            if failure:
                caught[key(mutant)] = failure
            elif mutant not in excused:
                print(f"{mutant.place()}\n    {mutant.name()}", flush=True)
    CAUGHT.parent.mkdir(exist_ok=True)
    earlier = json.loads(CAUGHT.read_text()) if CAUGHT.exists() else {}
    tried = set(map(key, left))
    kept = {name: failure for name, failure in earlier.items() if name not in tried}
    CAUGHT.write_text(json.dumps(kept | caught, indent=0))

    alive = [mutant for mutant in every if key(mutant) not in caught]
    n_survivors = len([mutant for mutant in alive if mutant not in excused])
    n_broken = len([mutant for mutant in every if caught.get(key(mutant)) == "to compile"])
    print(
        f"{len(every)} mutants: {n_broken} do not compile, "
        f"{len(every) - len(alive) - n_broken} are caught, "
        f"{len(alive) - n_survivors} are explained, and {n_survivors} survive"
    )
    return 1 if n_survivors else 0


sys.exit(main())
