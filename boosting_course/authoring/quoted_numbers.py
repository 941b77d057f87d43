"""Ties the numbers that a chapter's prose quotes to what its cells compute."""

import re

from nbformat import NotebookNode

from boosting_course.authoring.stored_outputs import output_text

_QUOTED = re.compile(r"(?<![\w.§])(\d+\.\d+(?!\.?\d)|\d+(?=\\?%))(\\?%)?")
_ANY_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e[-+−]?\d+)?")
_LINK_TARGET = re.compile(r"\]\([^)]*\)")


def untied_numbers(notebook: NotebookNode) -> list[tuple[str, str]]:
    """The cell id and text of each decimal or percentage in the prose that no output or parameter rounds to.

    A Markdown cell lists figures that come from elsewhere in its metadata, under `given`.
    """
    computed = " ".join(
        f"{cell.source} {output_text(cell)}" for cell in notebook.cells if cell.cell_type == "code"
    )
    known = {float(text.replace("−", "-")) for text in _ANY_NUMBER.findall(computed)}
    return [
        (cell.id, text + percent[-1:])
        for cell in notebook.cells
        if cell.cell_type == "markdown"
        for text, percent in _QUOTED.findall(_LINK_TARGET.sub("", cell.source))
        if float(text) not in map(float, cell.metadata.get("given", []))
        and not any(
            _rounds_to(value * scale, text) for value in known for scale in ((1, 100) if percent else (1,))
        )
    ]


def _rounds_to(value: float, text: str) -> bool:
    return abs(value - float(text)) <= 0.5 * 10.0 ** -len(text.partition(".")[2]) + 1e-12
