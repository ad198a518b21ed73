"""CPython's twins, each named after its reference. They move loops inside builtins.

They hold rows as tuples and working buffers as lists, at eight times the memory of an array.
"""

TWINS = (
    "byte_columns",
    "byte_filters",
    "byte_layers",
    "columns",
    "convolution",
    "covariance",
    "gaps",
    "gaussians",
    "histograms",
    "integer",
    "layers",
    "normal_equations",
    "rows",
    "search",
    "shared_layers",
    "sorting",
    "vectors",
    "whole_columns",
)
