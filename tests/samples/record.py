"""Record what a release offers and what it stores, for `test_promises.py` to hold ever after.

    mkdir /tmp/release && git archive bd33761 | tar -x -C /tmp/release
    python -m tests.samples.record /tmp/release tests/samples/bd33761

Each release gets a folder of its own, which never changes afterwards. Before recording a later
one, add its new classes and kinds of stage to `cases.py`. A model file or a signature that an
earlier release's folder already holds is left out.
"""

import argparse
import inspect
import json
import re
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.samples import cases, observe

# What a model says to a question that does not apply to it. A later release may have an answer.
REFUSALS = (AttributeError, ValueError)
# In the report of `tinyml train`: a path, prose, and a figure that follows the solvers' buffers.
UNPROMISED = ("file", "notes", "train_ram_bytes")
# What a search measures with a clock.
TIMES = ("refit_time_", "mean_fit_time", "std_fit_time", "mean_score_time", "std_score_time")


def public_names(checkout):
    """The modules in the table of docs/api.md, with the names there and in their `__all__`."""
    modules = {}
    for line in (checkout / "docs/api.md").read_text(encoding="utf-8").splitlines():
        if line.startswith("| `tinyml."):
            _, left, right, _ = line.split("|")
            names = re.findall(r"`(\w+)", right)
            for module in re.findall(r"`([\w.]+)`", left):
                found = import_module(module)
                offered = dict.fromkeys([*names, *getattr(found, "__all__", ())])
                modules[module] = [name for name in offered if hasattr(found, name)]
    return modules


def fitted_names(checkout):
    """Every word of the source that ends in an underscore. `dir` misses those made on demand."""
    words = {"named_steps", "n_rows"}
    for path in (checkout / "tinyml").rglob("*.py"):
        words.update(re.findall(r"\b[a-z]\w*_\b", path.read_text(encoding="utf-8")))
    return sorted(words - set(TIMES))


def methods(thing):
    return {
        name: observe.parameters(getattr(thing, name))
        for name in dir(type(thing))
        if not name.startswith("_") or name in observe.CONTAINER_METHODS
        if inspect.isroutine(getattr(thing, name))
    }


def blank(estimator):
    """An expression for an estimator of the same classes, with none of its parameters."""
    name = type(estimator).__name__
    if name == "Pipeline":
        return f"make_pipeline({', '.join(blank(step) for _, step in estimator.steps)})"
    return f"{name}({cases.REQUIRED_ARGUMENTS.get(name, '')})"


class Recorder:
    def __init__(self, checkout, folder):
        self.folder = folder
        self.earlier = [path.parent for path in Path(__file__).parent.glob("*/modules.json")]
        self.modules = public_names(checkout)
        self.fitted_names = fitted_names(checkout)
        self.datasets = cases.datasets()
        self.quantize = import_module("tinyml.quantization").quantize
        self.modelfile = import_module("tinyml.modelfile")

    def record(self):
        (self.folder / "models").mkdir(parents=True)
        (self.folder / "resumable").mkdir()
        for name, text in cases.tables().items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(text, encoding="utf-8")
        self.write("modules", self.modules)
        self.write("datasets", self.datasets)
        self.write("signatures", self.signatures())
        self.write("objects", self.objects())
        self.write("commands", observe.commands())
        self.write("training", self.training())
        self.write("models", self.models() | self.command_line_models())
        self.write("resumable", self.resumable())

    def write(self, name, entries):
        """A JSON object with one entry a line."""
        lines = [
            json.dumps(key) + ":" + json.dumps(value, separators=(",", ":"))
            for key, value in entries.items()
        ]
        (self.folder / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

    def make(self, expression, data):
        X, y = self.datasets[data]["X"], self.datasets[data]["y"]
        return observe.evaluate(expression, self.modules, X=X, y=y)

    def keep(self, name, content):
        """Write a model file and give its path, or None if an earlier release has the same."""
        for folder in self.earlier:
            if (folder / name).exists() and (folder / name).read_bytes() == content:
                return None
        (self.folder / name).write_bytes(content)
        return str(self.folder / name)

    def look(self, model, data, parameter_names=()):
        """Every answer that the model has about the data's rows, and every fitted attribute."""
        answers = {}
        for question in observe.QUESTIONS:
            try:
                answers[question] = observe.ask(model, question, self.datasets[data])
            except REFUSALS:
                pass
        attributes = {
            name: observe.plain(getattr(model, name))
            for name in [*parameter_names, *self.fitted_names]
            if hasattr(model, name)
        }
        for key in TIMES:
            attributes.get("cv_results_", {}).pop(key, None)
        return {"attributes": attributes, "answers": answers}

    def signatures(self):
        found = {
            f"{module}.{name}": observe.parameters(getattr(import_module(module), name))
            for module, names in self.modules.items()
            for name in names
        }
        held = [json.loads((folder / "signatures.json").read_text()) for folder in self.earlier]
        return {
            name: signature
            for name, signature in found.items()
            if not any(record.get(name) == signature for record in held)
        }

    def objects(self):
        fits = {name: (cases.FIT % text, data) for name, (text, data) in cases.ESTIMATORS.items()}
        public = {name for names in self.modules.values() for name in names}
        unseen = {name for name in public if name[0].isupper()}
        found = {}
        for name, (expression, data) in (fits | cases.OBJECTS).items():
            thing = self.make(expression, data)
            unseen.discard(type(thing).__name__)
            found[name] = {"expression": expression, "data": data, "methods": methods(thing)}
            parameter_names = []
            if type(thing).__name__ in public:
                constructor = observe.parameters(type(thing))
                parameter_names = constructor["positional"] + constructor["keyword"]
            found[name] |= self.look(thing, data, parameter_names)
            if hasattr(thing, "get_params"):
                found[name]["get_params"] = sorted(thing.get_params())
        assert not unseen, f"cases.py has no case for {unseen}"
        return found

    def train(self, arguments, output):
        table, *flags = arguments.split()
        return observe.run(["train", str(self.folder / table), *flags, "-o", str(output), "--json"])

    def training(self):
        with tempfile.TemporaryDirectory() as scratch:
            reports = {text: self.train(text, Path(scratch, "m.tml")) for text in cases.TRAINING}
        for report in reports.values():
            for key in UNPROMISED:
                report.pop(key, None)
        return reports

    def models(self):
        found = {}
        fits = {name: (cases.FIT % text, data) for name, (text, data) in cases.MODELS.items()}
        for name, (expression, data) in (fits | cases.FRAME_MODELS).items():
            fitted = self.make(expression, data)
            found |= self.store(name, fitted, data)
            try:
                small = self.quantize(fitted, self.datasets[data]["X"])
            except ValueError as error:
                print(f"{name} has no 8-bit copy: {error}")
            else:
                if observe.saved(small) != observe.saved(fitted):  # it may have 8 bits already
                    found |= self.store(name + "-8", small, data)
        return found

    def store(self, name, fitted, data):
        path = self.keep(f"models/{name}.tml", observe.saved(fitted))
        return {name: self.stored(path, fitted, data)} if path else {}

    def stored(self, path, fitted, data):
        seen = self.look(self.modelfile.load(path), data)
        return {"data": data, **seen, "dict": self.modelfile.to_dict(fitted)}

    def command_line_models(self):
        found = {}
        for name, (arguments, data) in cases.COMMAND_LINE_MODELS.items():
            path, table = self.folder / "models" / f"{name}.tml", arguments.split()[0]
            self.train(arguments, path)
            table, *flags = cases.PREDICTING.get(name, table).split()
            found[name] = self.stored(str(path), self.modelfile.load(str(path)), data) | {
                "table": table,
                "flags": flags,
                "predict": observe.predict(path, self.folder / table, flags),
                "info": observe.run(["info", str(path), "--json"]),
            }
            if "--resumable" in arguments:
                found[name]["into"] = cases.COMMAND_LINE_LEARNERS[name]
        return found

    def resumable(self):
        found = {}
        for name, (expression, history, data) in cases.RESUMABLE.items():
            learner = self.make(history % expression, data)
            path = self.keep(f"resumable/{name}.tml", observe.saved(learner, resumable=True))
            if not path:
                continue
            into = blank(learner)
            resumed = self.modelfile.load(path, into=self.make(into, data))
            found[name] = {
                "data": data,
                "into": into,
                "settings": observe.settings(resumed),
                "loaded": self.look(self.modelfile.load(path), data),
                "resumed": self.look(resumed, data),
            }
            if hasattr(resumed, "learn_one"):
                observe.learn_further(resumed, self.datasets[data])
                found[name]["further"] = self.look(resumed, data)
        return found


def main():
    parser = argparse.ArgumentParser(description="Record a release for test_promises.py.")
    parser.add_argument("checkout", type=Path, help="the release's source tree")
    parser.add_argument("folder", type=Path, help="a new folder in tests/samples")
    args = parser.parse_args()
    if args.folder.exists():
        parser.error(f"{args.folder} exists, and a release's record never changes")
    checkout = args.checkout.resolve()
    sys.path.insert(0, str(checkout))
    if not Path(import_module("tinyml").__file__).is_relative_to(checkout):
        parser.error(f"{checkout} holds no tinyml")
    Recorder(checkout, args.folder).record()


if __name__ == "__main__":
    main()
