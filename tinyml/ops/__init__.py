"""Private: the inner loops. Each has a portable reference, and may have faster twins.

| Reference  | Does                                    | Twins                             |
|------------|-----------------------------------------|-----------------------------------|
| rows.py    | dot products and kernels over all rows  | cpython/rows.py, byte_rows.py     |
| search.py  | distances, and the k nearest rows       | cpython/search.py, byte_search.py |
| integer.py | the loops of 8-bit models               | cpython/integer.py, viper.py      |
| vectors.py | working buffers, and sums of vectors    | cpython/vectors.py                |
| columns.py | the kernel columns that SMO keeps       | cpython/columns.py                |
| layers.py  | a network layer's three matrix products | cpython/layers.py                 |
| sorting.py | ordering rows by a column               | cpython/sorting.py                |

The first three are objects, and `twins.py` makes the fastest for the data at hand. The others are
functions, which CPython's twins replace. Setting the environment variable TINYML_OPS to
"portable", before the first import, switches CPython's twins off.
"""
