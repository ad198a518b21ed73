"""Gathering just the definitions that a program can reach, for one target.

| File           | Does                                                                  |
|----------------|-----------------------------------------------------------------------|
| target.py      | says what is known of where the code will run                         |
| folding.py     | rewrites a module's source for that                                   |
| modules.py     | cuts it into pieces, and finds the names that each one uses           |
| reach.py       | follows those from the roots                                          |
| writing.py     | names what was reached, and writes it. `link` makes one module.       |
| parts.py       | makes a package instead, whose optional parts load when first used    |
| runtime.py     | is the little code that linked code needs; loader.py loads the parts  |
"""

from tinyml.host.linker.parts import link_package
from tinyml.host.linker.target import Target
from tinyml.host.linker.writing import link

__all__ = ("Target", "link", "link_package")
