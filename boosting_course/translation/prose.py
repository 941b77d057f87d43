"""Markdown files cut into sections by `<!-- id -->` lines.

In a translation the line also holds a fingerprint of the English it renders: `<!-- id 1a2b3c4d -->`.
"""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from boosting_course.errors import CourseError

_HEADER = re.compile(r"^<!-- ([\w-]+)(?: ([0-9a-f]{8}))? -->[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class Section:
    text: str
    fingerprint: str | None = None


def fingerprint(english: str) -> str:
    """Changes with the words, not with how the lines are wrapped."""
    return hashlib.sha256(" ".join(english.split()).encode()).hexdigest()[:8]


def read_sections(path: Path) -> dict[str, Section]:
    _, *parts = _HEADER.split(path.read_text("utf-8-sig"))
    found = {}
    for name, stamp, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if name in found:
            raise CourseError(f"{path} has two sections called {name}.")
        found[name] = Section(text.strip(), stamp)
    return found


def write_sections(path: Path, sections: dict[str, Section]) -> None:
    headers = {name: f"{name} {section.fingerprint or ''}".strip() for name, section in sections.items()}
    blocks = (f"<!-- {headers[name]} -->\n{section.text}\n" for name, section in sections.items())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(blocks), "utf-8")
