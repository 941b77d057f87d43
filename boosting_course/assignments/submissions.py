"""What a handed-in notebook says about itself. Reads the cells' text, since editors lose metadata."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from boosting_course.assignments.halves import unpack
from boosting_course.assignments.model import Assignment
from boosting_course.language import LANGUAGES, catalogue, mark

Cell = Mapping[str, Any]
PLACEHOLDER = mark("*Double-click here and write your answer in place of this line.*")
_NAME = r"""\b(?:Checker|Key)\(\s*["']([^"'\n]+)["']"""
_HALF = r"""\bChecker\(\s*["'][^"'\n]+["'],\s*globals\(\),\s*["']([^"'\n]+)["']"""
_LANGUAGE = rf"""^[ \t]*use_language\(\s*["']({"|".join(LANGUAGES)})["']"""


def source(cell: Cell) -> str:
    return "".join(cell.get("source") or "")


def assignment_name(cells: Sequence[Cell]) -> str | None:
    return _find(_NAME, cells)


def notebook_language(cells: Sequence[Cell]) -> str:
    return _find(_LANGUAGE, cells) or "en"


def embedded_half(cells: Sequence[Cell]) -> Assignment | None:
    """The student may have edited this, so it must never decide a mark."""
    packed = _find(_HALF, cells)
    return unpack(packed) if packed else None


def written_answers(cells: Sequence[Cell], assignment: Assignment) -> dict[str, str]:
    """Each written answer: whatever stands between its prompt and the next check or question."""
    return {question.name: _written_answer(cells, question.name) for question in assignment.written}


def placeholder_id(name: str) -> str:
    return f"answer-{name}"


def _written_answer(cells: Sequence[Cell], name: str) -> str:
    starts = [i + 1 for i, cell in enumerate(cells) if f"`{name}`" in source(cell)]
    starts += [i for i, cell in enumerate(cells) if cell.get("id") == placeholder_id(name)]
    parts = []
    for cell in cells[starts[0] :] if starts else []:
        if re.match(r"\s*check[(.]|## \d+\. ", source(cell)) and cell.get("id") != placeholder_id(name):
            break
        parts.append(source(cell))
    text = "\n\n".join(parts)
    for language in LANGUAGES:
        text = text.replace(catalogue(language).get(PLACEHOLDER) or PLACEHOLDER, "")
    return text.strip()


def _find(pattern: str, cells: Sequence[Cell]) -> str | None:
    code = (source(cell) for cell in cells if cell.get("cell_type") == "code")
    return next((found[1] for text in code if (found := re.search(pattern, text, re.MULTILINE))), None)
