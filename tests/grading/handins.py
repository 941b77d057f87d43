"""Builds submissions from the first assignment, and grades them as an instructor would."""

import contextlib
import csv
import io
import json
import zipfile
from functools import cache

from boosting_course.cli import main
from boosting_course.translation.editions import page

# Worked out from the questions' text, and not read from the solution.
ANSWERS = {
    "squared_pseudo_residual": "def squared_pseudo_residual(y, F):\n    return y - F",
    "squared_leaf_value": "def squared_leaf_value(y, F):\n    return sum(y - F) / len(y)",
    "absolute_pseudo_residual": "def absolute_pseudo_residual(y, F):\n    return 1 * (y > F) - 1 * (y < F)",
    "absolute_leaf_value": "def absolute_leaf_value(y, F):\n    return np.median(y - F)",
    "huber_pseudo_residual": (
        "def huber_pseudo_residual(y, F, delta):\n    return np.clip(y - F, -delta, delta)"
    ),
    "huber_leaf_value": (
        "def huber_leaf_value(y, F, delta):\n"
        "    c, step = min(y - F), np.ptp(y - F)\n"
        "    while step > 1e-9:\n"
        "        step /= 2\n"
        "        c += step * (huber_pseudo_residual(y, F + c + step, delta).sum() > 1e-12)\n"
        "    return c"
    ),
    "wild_row_share": "wild_row_share = [0.94, 0.25, 0.29]",
}
MEDIAN = "absolute_leaf_value"  # worth 2 of the 10 points
MEAN_FOR_MEDIAN = "def absolute_leaf_value(y, F):\n    return np.mean(y - F)"


def cell(source, cell_type="code"):
    return {"cell_type": cell_type, "metadata": {}, "source": source, "outputs": [], "execution_count": None}


def exercise(language="en", name="robust_losses"):
    """As `boosting start` hands it out."""
    return [dict(each) for each in _cells(language, name)]


@cache
def _cells(language, name):
    return page(f"exercises/{name}.ipynb", language)["cells"]


def place(cells, name):
    """Where the code that answers a question is."""
    starts = (f"def {name}(", f"{name} =")
    return next(index for index, each in enumerate(cells) if each["source"].startswith(starts))


def solved(language="en", **changes):
    """The exercise with every answer filled in; a change of None leaves the stub."""
    cells = exercise(language)
    for name, source in (ANSWERS | changes).items():
        if source is not None:
            cells[place(cells, name)]["source"] = source
    return cells


def median_is(body):
    return solved(**{MEDIAN: f"def {MEDIAN}(y, F):\n    {body}"})


def with_scratch(*sources):
    """Solved, with scratch cells in the middle: after the check of the median."""
    cells = solved()
    middle = place(cells, MEDIAN) + 2
    return [*cells[:middle], *map(cell, sources), *cells[middle:]]


def with_prose(cells, text, name="squared_argument"):
    return [each | {"source": text} if each.get("id") == f"answer-{name}" else each for each in cells]


def without_ids(cells):
    return [{"cell_type": each["cell_type"], "source": each["source"]} for each in cells]


def saved(cells, encoding="utf-8", **metadata):
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode(encoding)


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else saved(content))
    return folder


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else saved(content))
    return buffer.getvalue()


def grade(*arguments, expect=0):
    """Run the command, and return all that it printed."""
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        status = main(["grade", *map(str, arguments)])
    assert status == expect, printed.getvalue()
    return printed.getvalue()


def table(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, **options))


def grades(out):
    return {row["student"]: row for row in table(out / "grades.csv")}


def lost(out, student):
    """The autograded questions that earned nothing."""
    rows = [row for row in table(out / "questions.csv") if row["student"] == student]
    assert rows
    return {row["question"] for row in rows if row["question"] in ANSWERS and row["points"] == "0"}


def feedback(out, student):
    return (out / "feedback" / "robust_losses" / f"{student}.html").read_text("utf-8")
