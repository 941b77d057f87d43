"""Finds the short messages of the package and of each notebook, and keeps their gettext catalogues."""

import ast
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from boosting_course.contents import read_yaml
from boosting_course.paths import PACKAGE
from boosting_course.translation.editions import comments, page


@cache
def package_messages() -> tuple[str, ...]:
    config, toc = read_yaml("_config.yml"), read_yaml("_toc.yml")
    modules = sorted(
        path for path in PACKAGE.rglob("*.py") if "_content" not in path.relative_to(PACKAGE).parts
    )
    marked = (message for path in modules for message in _marked(path.read_text("utf-8")))
    return tuple(
        dict.fromkeys([config["title"], config["author"], *(p["caption"] for p in toc["parts"]), *marked])
    )


def notebook_messages(relative_path: str) -> tuple[str, ...]:
    """The marked strings and the comments of a notebook, except those that the package has too."""
    found = []
    for cell in page(relative_path, "en").cells:
        if cell.cell_type == "code":
            found += [*_marked(cell.source), *(text for _, text in comments(cell.source))]
    return tuple(message for message in dict.fromkeys(found) if message not in package_messages())


def read_catalogue(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    with path.open(encoding="utf-8-sig") as file:
        return {
            str(entry.id): "" if entry.fuzzy else str(entry.string) for entry in read_po(file) if entry.id
        }


def write_catalogue(path: Path, messages: Mapping[str, str], language: str) -> None:
    catalog = Catalog()
    for english, translated in messages.items():
        catalog.add(english, translated).flags.clear()
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        # Babel's own header holds the time, which would change the file at each run.
        file.write(f'msgid ""\nmsgstr ""\n"Language: {language}\\n"\n'.encode())
        file.write(b'"Content-Type: text/plain; charset=UTF-8\\n"\n\n')
        write_po(file, catalog, width=0, omit_header=True)


def _marked(code: str) -> Iterator[str]:
    calls = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        match call:
            case ast.Call(func=ast.Name(id="tr" | "mark"), args=[ast.Constant(value=str(message)), *_]):
                yield message
