"""Record what a release offers and what it stores, for `test_promises.py` to hold ever after.

    mkdir /tmp/release && git archive 53f7963 | tar -x -C /tmp/release
    python -m tests.samples.record /tmp/release tests/samples/53f7963

Each release gets a folder of its own, which never changes afterwards. Before recording a later
one, add its new classes and kinds of stage to `cases.py`.
"""

import argparse
import inspect
import io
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
    return sorted(words)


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
    return "WindowFeatures(1, 2, 1)" if name == "WindowFeatures" else name + "()"


class Recorder:
    def __init__(self, checkout, folder):
        self.folder = folder
        self.modules = public_names(checkout)
        self.fitted_names = fitted_names(checkout)
        self.datasets = cases.datasets()
        self.quantize = import_module("tinyml.quantization").quantize
        self.modelfile = import_module("tinyml.modelfile")

    def record(self):
        (self.folder / "models").mkdir(parents=True)
        (self.folder / "resumable").mkdir()
        for name, text in cases.tables().items():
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
        helpers = {"teach": observe.teach, "saved": observe.saved, "BytesIO": io.BytesIO}
        return observe.evaluate(expression, self.modules, X=X, y=y, **helpers)

    def look(self, model, data, parameter_names=()):
        """Every answer that the model has about the data's rows, and every fitted attribute."""
        answers = {}
        for question in observe.QUESTIONS:
            try:
                answers[question] = observe.ask(model, question, self.datasets[data]["rows"])
            except REFUSALS:
                pass
        attributes = {
            name: observe.plain(getattr(model, name))
            for name in [*parameter_names, *self.fitted_names]
            if hasattr(model, name)
        }
        return {"attributes": attributes, "answers": answers}

    def signatures(self):
        return {
            f"{module}.{name}": observe.parameters(getattr(import_module(module), name))
            for module, names in self.modules.items()
            for name in names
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
        for name, (expression, data) in cases.MODELS.items():
            fitted = self.make(cases.FIT % expression, data)
            found[name] = self.store(name, fitted, data)
            try:
                small = self.quantize(fitted, self.datasets[data]["X"])
            except ValueError as error:
                print(f"{name} has no 8-bit copy: {error}")
            else:
                found[name + "-8"] = self.store(name + "-8", small, data)
        return found

    def store(self, name, fitted, data):
        path = self.folder / "models" / f"{name}.tml"
        self.modelfile.save(fitted, str(path))
        seen = self.look(self.modelfile.load(str(path)), data)
        return {"data": data, **seen, "dict": self.modelfile.to_dict(fitted)}

    def command_line_models(self):
        found = {}
        for name, arguments in cases.COMMAND_LINE_MODELS.items():
            path, table = self.folder / "models" / f"{name}.tml", arguments.split()[0]
            self.train(arguments, path)
            found[name] = {
                "table": table,
                "predict": observe.run(["predict", str(path), str(self.folder / table)]),
                "info": observe.run(["info", str(path), "--json"]),
            }
            if "--resumable" in arguments:
                found[name]["into"] = cases.COMMAND_LINE_LEARNER
        return found

    def resumable(self):
        found = {}
        for name, (expression, history, data) in cases.RESUMABLE.items():
            learner = self.make(history % expression, data)
            path, into = self.folder / "resumable" / f"{name}.tml", blank(learner)
            self.modelfile.save(learner, str(path), resumable=True)
            resumed = self.modelfile.load(str(path), into=self.make(into, data))
            assert observe.saved(resumed, resumable=True) == path.read_bytes(), name
            found[name] = {
                "data": data,
                "into": into,
                "settings": observe.settings(resumed),
                "loaded": self.look(self.modelfile.load(str(path)), data),
                "resumed": self.look(resumed, data),
            }
            observe.learn_further(resumed, self.datasets[data])
            found[name]["further"] = self.look(resumed, data)
        return found


def main():
    parser = argparse.ArgumentParser(description="Record a release for tests/test_promises.py.")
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
