"""Runs in a page's kernel, and notes what the page reads. It is run again only if some of that changes."""

import os
import sys
from typing import Any, NamedTuple

from IPython.display import display

from boosting_course import language
from boosting_course.language import catalogue

_opened: set[str] = set()
_messages: set[tuple[str, str]] = set()


def watch() -> None:
    sys.addaudithook(_note_file)
    language.catalogue = _WatchedCatalogue  # type: ignore[assignment]


def report() -> None:
    modules = {vars(module).get("__file__") for module in list(sys.modules.values()) if module}
    files = sorted(_opened | {path for path in modules if isinstance(path, str)})
    display({"application/json": {"files": files, "messages": sorted(_messages)}}, raw=True)


def _note_file(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and isinstance(path := arguments[0], str | os.PathLike):
        _opened.add(os.path.abspath(os.fsdecode(path)))  # noqa: PTH100 (it must not touch the disk)


class _WatchedCatalogue(NamedTuple):
    """It compiles the real one only for a page that asks for a message in this language."""

    code: str

    def gettext(self, message: str) -> str:
        _messages.add((self.code, message))
        return catalogue(self.code).gettext(message)
