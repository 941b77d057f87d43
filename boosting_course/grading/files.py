"""Reading text that people saved, and writing results."""

from collections.abc import Iterable
from pathlib import Path

from bs4 import UnicodeDammit


def decode(data: bytes) -> UnicodeDammit:
    """The text is `.unicode_markup`. Windows programs and spreadsheets do not always save UTF-8."""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])


def write_whole(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Replace a file in one step, so that an interrupted run leaves no half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    with draft.open("wb") as stream:
        stream.writelines([data] if isinstance(data, bytes) else data)
    draft.replace(path)
