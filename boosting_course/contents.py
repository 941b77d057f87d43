"""The book's settings and table of contents."""

from collections.abc import Iterator
from typing import Any

import yaml

from boosting_course.paths import CONTENT


def read_yaml(name: str) -> dict[str, Any]:
    return yaml.safe_load((CONTENT / name).read_text("utf-8"))


def pages() -> list[str]:
    """Every page's file in reading order, such as "book/05_adaboost.ipynb"."""
    toc = read_yaml("_toc.yml")
    names = [toc["root"], *(name for part in toc["parts"] for name in _files(part["chapters"]))]
    return [f"{name}.md" if (CONTENT / f"{name}.md").exists() else f"{name}.ipynb" for name in names]


def _files(entries: list[dict[str, Any]]) -> Iterator[str]:
    for entry in entries:
        yield entry["file"]
        yield from _files(entry.get("sections", []))
