"""Inner loops in Thumb assembler, for every Cortex-M. The twins in viper/ call them if they can."""
