"""nbval's comparison of the English notebooks is run by `make test` itself. These show that it can fail."""

import os
import shutil
import subprocess
import sys

from boosting_course.paths import CONTENT


def test_a_changed_leaf_formula_fails_nbval(tmp_path):
    engine = shutil.copytree(CONTENT / "boosting_core", tmp_path / "boosting_core")
    shutil.copy(CONTENT / "book/07_regression_by_hand.ipynb", tmp_path)
    with (engine / "losses.py").open("a") as losses:
        losses.write("\nSquaredLoss.leaf_value = lambda self, y, margin, weight: float((y - margin).sum())\n")
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "-x", "07_regression_by_hand.ipynb"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    assert "Cell outputs differ" in result.stdout
