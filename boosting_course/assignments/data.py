"""Real data for exercises, read with NumPy alone."""

from pathlib import Path

import numpy as np


def penguins() -> dict[str, np.ndarray]:
    """The 333 complete rows of the Palmer penguins (Horst, Hill and Gorman, 2020; CC0), an array per column.

    Text: species, island, sex. Floats: bill_length_mm, bill_depth_mm, flipper_length_mm, body_mass_g.
    """
    header, *rows = np.loadtxt(Path(__file__).with_name("penguins.csv"), delimiter=",", dtype=str)
    columns = zip(header, np.transpose(rows), strict=True)
    return {
        str(name): values.astype(float) if name.endswith(("_mm", "_g")) else values
        for name, values in columns
    }
