"""The project's own Python, packed for the page: the engine, the checks and their messages."""

import io
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from boosting_course.browser.worksheet import assignment_of
from boosting_course.language import LANGUAGES, catalogue
from boosting_course.paths import CONTENT, PACKAGE
from boosting_course.translation.editions import page
from boosting_course.translation.messages import notebook_messages, package_messages, write_catalogue

MODULES = {
    ".": "__init__ errors language palette paths synthetic",
    "assignments": "__init__ canonical checker data halves inputs judging key model observing parts "
    "submissions",
    "browser": "__init__ answering checking importing live running worksheet",
    "explorers": "__init__ encoding explorer pictures playground",
    "grading": "__init__ limits magics",
    "translation": "__init__ prose",
}


def course_archive() -> bytes:
    modules = [PACKAGE / folder / f"{name}.py" for folder in MODULES for name in MODULES[folder].split()]
    paths = [*(PACKAGE.parent / "boosting_core").glob("*.py"), *modules, PACKAGE / "assignments/penguins.csv"]
    files = {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}
    needed = set(_student_messages())
    with tempfile.TemporaryDirectory() as scratch:
        for language in LANGUAGES:
            path, messages = Path(scratch, "messages.po"), catalogue(language)
            write_catalogue(path, {key: messages[key] for key in sorted(needed & set(messages))}, language)
            files[f"translations/{language}/messages.po"] = path.read_bytes()
    return zipped(files)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes: the archive holds no dates."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _student_messages() -> Iterator[str]:
    """The whole catalogue would bring along the comments of the solutions."""
    yield from package_messages()
    for path in (CONTENT / "exercises").glob("*.ipynb"):
        name = f"exercises/{path.name}"
        yield from notebook_messages(name)
        assignment = assignment_of(page(name, "en").cells)
        yield from (question.title for question in assignment.written)
        for question in assignment.questions:
            yield from (question.title, question.hint)
            yield from (text for mistake in question.mistakes for text in (mistake.name, mistake.hint))
