"""Inner loops in Thumb assembler, for every Cortex-M. The twins in viper/ call them if they can.

rows.py and search.py are twins in their own right, which call floats.py. Only linked code has them.
"""
