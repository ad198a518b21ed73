"""Classic machine learning in plain Python, small enough to train on a microcontroller.

Importing the package loads nothing else. Import from its modules, as with scikit-learn.
"""

__version__ = "0.2.0"
