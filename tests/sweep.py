"""The costliest tests try a sample, unless TINYML_SWEEP=full asks for everything."""

import os

FULL = os.environ.get("TINYML_SWEEP") == "full"
