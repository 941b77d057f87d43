"""nbval runs the Portuguese notebooks, and compares every number with the English stored outputs."""

import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from boosting_course.contents import pages
from boosting_course.translation.editions import page


@pytest.mark.parametrize("folder", ["book", "solutions"])
def test_the_portuguese_notebooks_give_the_english_numbers(folder, tmp_path):
    for name in pages():
        if name.startswith(folder) and name.endswith(".ipynb"):
            english, portuguese = page(name, "en"), page(name, "pt")
            code = [
                pair
                for pair in zip(english.cells, portuguese.cells, strict=True)
                if pair[0].cell_type == "code"
            ]
            for stored, cell in code:
                cell.update(outputs=stored.outputs, execution_count=stored.execution_count)
            if code:
                nbformat.write(portuguese, tmp_path / Path(name).name)
    numbers_only = Path(__file__).with_name("numbers_only.cfg")
    command = [sys.executable, "-m", "pytest", "--nbval", f"--nbval-sanitize-with={numbers_only}", "-q"]
    command += ["-p", "boosting_course.authoring.nbval_plugin"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-8000:]
