"""Private: the inner loops. Each has a portable reference here, and may have faster twins.

| Reference         | Does                                                        |
|-------------------|-------------------------------------------------------------|
| vectors.py        | working buffers, and their sums                             |
| rows.py           | dot products and kernels of rows                            |
| search.py         | the k nearest rows                                          |
| integer.py        | the loops of 8-bit models                                   |
| byte_trees.py     | walking 8-bit trees                                         |
| rounding.py       | a row of floats to bytes                                    |
| columns.py        | the kernel columns that SMO keeps                           |
| byte_columns.py   | kernel columns from bytes                                   |
| fixed_loops.py    | SMO's loops in fixed point                                  |
| layers.py         | a layer's three matrix products                             |
| byte_layers.py    | the same, in integers                                       |
| shared_layers.py  | the same, for each patch of a picture                       |
| byte_filters.py   | an 8-bit convolutional network                              |
| pixels.py         | shrinking a camera's frame, and standardising it            |
| sorting.py        | ordering rows by a column                                   |
| histograms.py     | boosting's sums over bins                                   |
| samples.py        | taking a sensor's 16-bit samples                            |
| measures.py       | their sums, swings and magnitudes                           |
| statistics.py     | their six statistics                                        |
| convolution.py    | MiniRocket's kernels                                        |
| fixed_spectrum.py | a spectrum in integers                                      |
| levels.py         | its logarithms, and a listener's window of them             |

A twin has its reference's file name, in cpython/, viper/ or thumb/, and twins.py alone chooses
among them. Some have their references in later layers: viper/resampling.py in signal/, and
CPython's normal_equations.py, covariance.py and gaps.py in solvers/. CPython's gaussians.py and
whole_columns.py name theirs.

Setting the environment variable TINYML_OPS to "portable", before the first import, switches
CPython's twins off.
"""
