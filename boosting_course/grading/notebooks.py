"""A submitted notebook, reduced to the type and text of its cells. Nothing else in the file counts."""

import json
import re
from pathlib import Path
from typing import IO

from boosting_course.errors import CourseError
from boosting_course.grading import limits
from boosting_course.grading.files import decode
from boosting_course.language import LANGUAGES, mark, tr

Cell = dict[str, str]
PASTED_PICTURE = re.compile(r"data:image/\w+;base64,[\w+/=]+")


class Unreadable(CourseError):
    """Why a file cannot be graded, in English for the instructor and through `translated` for the student."""

    def __init__(self, message: str, *, language: str | None = None, **values: object) -> None:
        super().__init__(message.format(**values))
        self.language = language  # the notebook's, if that much could be read
        self.message, self.values = message, {name: str(value) for name, value in values.items()}

    def translated(self) -> str:
        return tr(self.message, **self.values)


def read_cells(path: Path) -> list[Cell]:
    try:
        with path.open("rb") as stream:
            return parse_cells(stream)
    except Unreadable as error:
        raise CourseError(f"{path}: {error.translated()}") from None


def parse_cells(stream: IO[bytes]) -> list[Cell]:
    """Lenient on purpose: a schema would reject the repeated ids and lost metadata of honest work."""
    data = stream.read(limits.NOTEBOOK + 1)
    if len(data) > limits.NOTEBOOK:
        raise Unreadable(mark("too large: the limit is {size} MiB"), size=limits.NOTEBOOK // limits.MIB)
    if not data.strip():
        raise Unreadable(mark("unreadable: the file is empty"))
    try:
        notebook = json.loads(decode(data).unicode_markup or "", strict=False)
        cells = [
            {"cell_type": str(cell.get("cell_type")), "id": str(cell.get("id")), "source": _source(cell)}
            for cell in notebook["cells"]
        ]
    except (ValueError, RecursionError):
        language = next((code for code in LANGUAGES if f'use_language(\\"{code}\\")'.encode() in data), None)
        raise Unreadable(
            mark("unreadable: not valid JSON, so cut short or not a notebook"), language=language
        ) from None
    except (KeyError, TypeError, AttributeError):
        raise Unreadable(mark("unreadable: JSON, but not a Jupyter notebook")) from None
    if sum(len(cell["source"]) + 1 for cell in cells) > limits.TEXT:
        raise Unreadable(mark("too large: the limit is {size} characters in its cells"), size=limits.TEXT)
    return cells


def _source(cell: dict) -> str:
    text = "".join(cell.get("source") or "").replace("\r\n", "\n")
    # A picture pasted into Colab is stored in the text of its cell.
    return PASTED_PICTURE.sub("data:", text).encode(errors="replace").decode()
