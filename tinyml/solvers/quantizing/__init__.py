"""Finding an integer model that stands for a float one. Each kind of model has a file here.

A feature x is near centre + step * q for a byte q. An output is near unit * its integer. Each
file's `convert(model, sample)` gives the rounding of the features, and the integer model.
"""
