"""`python -m tinyml`: the command line."""

import sys

from tinyml.host.cli import main

sys.exit(main())
