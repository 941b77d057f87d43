"""Measurements of the project against its peers. Each module runs with `python -m`."""
