"""A wheel built here carries the course, and its commands work with no checkout in sight."""

import csv
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

from boosting_course.paths import CONTENT


def test_the_wheel_builds_starts_checks_and_grades(tmp_path, bubblewrap):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=CONTENT, check=True
    )
    home = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home], check=True)
    packages = next(home.glob("lib/python*/site-packages"))
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(packages)
    # Borrow the dependencies. Their folder's own .pth files, which point at the checkout, are not read.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    work = tmp_path / "work"
    (work / "class").mkdir(parents=True)

    def boosting(*arguments):
        command = [
            home / "bin/python",
            "-c",
            "import sys, boosting_course.cli as c; sys.exit(c.main())",
            *arguments,
        ]
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        return subprocess.run(
            command, cwd=work, env=environment, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    boosting("start", "mine", "--lang", "pt")
    shutil.copy(work / "mine/exercises/robust_losses.ipynb", work / "class/blank.ipynb")
    shutil.copy(
        packages / "boosting_course/_content/solutions/robust_losses.ipynb", work / "class/solved.ipynb"
    )
    assert "✓" in boosting("check", "class/solved.ipynb")

    boosting("grade", "class", "--out", "results")
    with (work / "results/grades.csv").open(encoding="utf-8-sig") as file:
        shares = {
            row["student"]: float(row["points"]) / float(row["max_points"]) for row in csv.DictReader(file)
        }
    assert shares == {"blank": 0, "solved": 1}

    boosting("build", "--out", "site", "--lang", "pt", "--only", "index.ipynb")
    assert "passo a passo" in (work / "site/pt/index.html").read_text("utf-8")
