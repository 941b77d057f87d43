"""`make test` has nbval compare the English notebooks. This shows that the comparison can fail."""

import os
import shutil
import subprocess
import sys

from boosting_course.paths import CONTENT

SUM_FOR_MEAN = "\nSquaredLoss.leaf_value = lambda self, y, margin, weight: float((y - margin).sum())\n"


def test_a_changed_leaf_formula_fails_nbval_at_the_first_tree(tmp_path):
    engine = shutil.copytree(CONTENT / "boosting_core", tmp_path / "boosting_core")
    with (engine / "losses.py").open("a") as losses:
        losses.write(SUM_FOR_MEAN)
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "-x", "book/07_regression_by_hand.ipynb"],
        cwd=CONTENT,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    assert "Cell outputs differ" in result.stdout
    assert "≤ 1.55: −14.67" in result.stdout  # the first leaf, as the text derives it
