"""Mutants of the C library. One that passes is tried again under the sanitizers."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.mutation.mutants import c_mutants
from tests.mutation.trial import Outcome, Trial
from tests.runtimes import ROOT

LIBRARY, ADAPTER = ROOT / "tinyml/host/c", ROOT / "examples/c_port"
SANITIZE = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
ENVIRONMENT = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0:symbolize=0"}


def mutants():
    return [mutant for path in sorted(LIBRARY.glob("*.[ch]")) for mutant in c_mutants(path)]


def compiled(source, target, flags):
    words = ["gcc", "-std=c99", "-pipe", *flags, f"-I{LIBRARY}", "-c", source, "-o", target]
    return not subprocess.run(words, stderr=subprocess.DEVNULL).returncode


class Build:
    """The unchanged objects, compiled once with these flags."""

    def __init__(self, folder, flags):
        folder.mkdir()
        self.flags = flags
        self.objects = {}
        for source in [*LIBRARY.glob("*.c"), *ADAPTER.glob("*.c")]:
            self.objects[source] = folder / f"{source.stem}.o"
            assert compiled(source, self.objects[source], ["-O1", *flags]), source
        self.port = self.linked(self.objects, folder)

    def linked(self, objects, folder):
        port = folder / "port"
        subprocess.run(["gcc", *self.flags, *objects.values(), "-lm", "-o", port], check=True)
        return [str(port)]

    def mutated(self, mutant, folder):
        """The words that start the mutant's port; or None if it is not C."""
        copy = shutil.copytree(LIBRARY, folder / "c", dirs_exist_ok=True)
        (copy / mutant.path.name).write_text(mutant.source())
        changed = [mutant.path] if mutant.path.suffix == ".c" else LIBRARY.glob("*.c")
        objects = dict(self.objects)
        for source in changed:
            objects[source] = folder / f"{source.stem}.o"
            if not compiled(copy / source.name, objects[source], self.flags):
                return None
        return self.linked(objects, folder)


class Bench:
    def __init__(self, folder):
        self.plain = Build(folder / "plain", [])
        self.sanitized = Build(folder / "sanitized", SANITIZE)
        self.trial = Trial(self.sanitized.port, folder, ENVIRONMENT)

    def outcome(self, mutant):
        outcome = self._outcome_in(self.plain, mutant)
        if outcome is not Outcome.PASSED:
            return outcome
        outcome = self._outcome_in(self.sanitized, mutant)
        return Outcome.UNSAFE if outcome is Outcome.CRASHED else outcome

    def _outcome_in(self, build, mutant):
        with tempfile.TemporaryDirectory() as folder:
            port = build.mutated(mutant, Path(folder))
            return self.trial.outcome(port, ENVIRONMENT) if port else Outcome.UNBUILT
