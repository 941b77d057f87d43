"""Tree ensembles in NumPy, written to be read."""
