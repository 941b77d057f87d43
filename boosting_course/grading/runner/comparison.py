"""nbval decides whether the text of a student's result is the text of the solution's.

It runs here, outside the sandbox, on a cell that the grader writes: no output, tag or marker of the student's
reaches it. In place of a Jupyter kernel it is given one that prints what the student's answer gave.
"""

import os
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from unittest import mock

import pytest

from boosting_course.quick_imports import without_address_grammar

with without_address_grammar():
    from nbformat import from_dict
    from nbval.plugin import IPyNbCell, IPyNbFile, NbCellError


class CheckCell(IPyNbCell):
    def format_output_compare(self, key: str, left: str, right: str) -> None:
        """Nobody reads the difference, and working it out is slow for a long output."""


class Printer:
    """The part of `nbval.kernel.RunningKernel` that a cell uses."""

    def __init__(self, text: str) -> None:
        self._messages = [
            ("stream", {"name": "stdout", "text": text}),
            ("status", {"execution_state": "idle"}),
        ]

    def is_alive(self) -> bool:
        return True

    def execute_cell_input(self, source: str, allow_stdin: bool) -> str:
        return "check"

    def await_reply(self, msg_id: str, timeout: float) -> None:
        """The reply is already here: the limits on time are the session's."""

    def get_message(self, stream: str, timeout: float) -> dict[str, Any]:
        kind, content = self._messages.pop(0)
        return {"msg_type": kind, "content": content, "parent_header": {"msg_id": "check"}}


@lru_cache(maxsize=1024)  # most of a class gives the same results
def nbval_passes(got: str, expected: str) -> bool:
    notebook = _notebook()
    notebook.kernel = Printer(got)
    output = {"output_type": "stream", "name": "stdout", "text": expected}
    cell = from_dict({"source": "print(result)", "execution_count": 1, "outputs": [output]})
    options = defaultdict(bool, check=True)
    try:
        CheckCell.from_parent(notebook, name="check", cell_num=0, cell=cell, options=options).runtest()
    except NbCellError:
        return False
    return True


@cache
def _notebook() -> IPyNbFile:
    return IPyNbFile.from_parent(pytest_session(), path=Path(__file__).with_name("checks.ipynb"))


@cache
def pytest_session() -> pytest.Session:
    """nbval is a pytest plugin. This session has no other, and none of the user's settings."""
    arguments = ["-c", str(Path(__file__).with_name("nbval.ini")), "-p", "nbval.plugin", "--nbval"]
    arguments += ["--noconftest", "--capture=no", "--assert=plain"]
    isolated = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
    with mock.patch.dict(os.environ, isolated):
        config = pytest.Config.fromdictargs({}, arguments)
    return pytest.Session.from_config(config)
