"""Private: the inner loops. Each has a portable reference, and may have faster twins.

| Reference            | Does                             | Twins on a board     | In cpython/     |
|----------------------|----------------------------------|----------------------|-----------------|
| rows.py              | dot products and kernels of rows | byte_rows.py         | rows.py         |
| search.py            | distances and the k nearest rows | byte_search.py       | search.py       |
| integer.py           | the loops of 8-bit models        | viper*.py, thumb.py  | integer.py      |
| vectors.py           | working buffers, and their sums  |                      | vectors.py      |
| columns.py           | the kernel columns SMO keeps     |                      | columns.py      |
| scans.py             | SMO's passes over its variables  | fixed_scans.py       |                 |
| fixed_loops.py       | the loops of fixed_scans.py      | fixed_viper.py       |                 |
| byte_columns.py      | kernel columns from bytes        |                      | byte_columns.py |
| layers.py            | a layer's three matrix products  |                      | layers.py       |
| byte_layers.py       | the same, in integers            | viper_layers.py      | byte_layers.py  |
| sorting.py           | ordering rows by a column        |                      | sorting.py      |
| histograms.py        | boosting's sums over bins        |                      | histograms.py   |
| samples.py           | taking a sensor's 16-bit samples | viper_samples.py     |                 |
| tallies.py           | the sums for their statistics    | viper_tallies.py     |                 |
| swings.py            | their range, for a trigger       | viper_swings.py      |                 |
| magnitudes.py        | their Euclidean lengths          | viper_magnitudes.py  |                 |
| convolution.py       | MiniRocket's kernels             | viper_convolution.py | convolution.py  |
| fixed_spectrum.py    | a spectrum in integers           | viper_spectrum.py    |                 |
| signal/resampling.py | n samples to m points            | viper_resampling.py  |                 |

`twins.py` makes the fastest of the first three for the data at hand. Setting the environment
variable TINYML_OPS to "portable", before the first import, switches CPython's twins off.

A file of machine code has `viper` in its name, or `thumb` if it is for ARM alone. Bundles choose
by that.
"""
