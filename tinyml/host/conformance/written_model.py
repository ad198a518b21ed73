"""What a model file that a port has written says. It is only read and run, never fitted."""

import io
from collections.abc import Callable
from typing import Any

from tinyml.modelfile import load, to_dict

HEAD = 32  # its kind of stage


def facts_of(content: bytes, rows: list[Any], names: list[str]) -> dict[str, object]:
    """The facts that `names` asks for. ValueError if the file is bad or cannot answer.

    They are the model's `kind`, `sizes` and `arrays`; the head's `link` and `temperature`, which
    are None without a head; and the rows' `labels`, `outputs` and `proba`.
    """
    stream = io.BytesIO(content)
    model = load(stream)
    if stream.read(1):
        raise ValueError("more follows its last checksum")
    *_, stage = [own for own in to_dict(model)["stages"] if own["kind"] != HEAD]
    head = model.head
    finders: dict[str, Callable[[], object]] = {
        "kind": lambda: stage["kind"],
        "sizes": lambda: stage["sizes"],
        "arrays": lambda: stage["arrays"],
        "link": lambda: head.link if head else None,
        "temperature": lambda: head.temperature if head else None,
        "labels": lambda: model.predict(rows),
        "outputs": lambda: model.for_each_row(rows, model.outputs_of),
        "proba": lambda: model.predict_proba(rows),
    }
    return {name: finders[name]() for name in names}
