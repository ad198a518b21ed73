"""A bundle for C: the library, and the model's file as an array."""

from pathlib import Path

from tinyml.host.bundle.folder import Bundle

LIBRARY = Path(__file__).resolve().parent.parent / "c"
BYTES_PER_LINE = 20

HEADER = """\
/* Pass tml_model_data and its sizeof to tml_open. */
#ifdef __cplusplus
extern "C" {array};
#else
extern {array};
#endif
"""
SOURCE = """\
#include "model.h"

{array} = {{
    {values}
}};
"""


def c_bundle(content: bytes) -> Bundle:
    """The library's sources, with `model.h` and `model.c` for a model file's content."""
    array = f"const unsigned char tml_model_data[{len(content)}]"
    lines = [
        ", ".join(map(str, content[at : at + BYTES_PER_LINE]))
        for at in range(0, len(content), BYTES_PER_LINE)
    ]
    files = {path.name: path.read_bytes() for path in LIBRARY.glob("*.[ch]")}
    files["model.h"] = HEADER.format(array=array).encode()
    files["model.c"] = SOURCE.format(array=array, values=",\n    ".join(lines)).encode()
    return Bundle(files)
