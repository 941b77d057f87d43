"""Lays out one edition as an ordinary Jupyter Book whose notebooks have already been run."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import yaml

from boosting_course.course_files.contents import data_files, languages, pages, read_yaml, write_if_changed
from boosting_course.display.outputs import SITE_BUILD_VARIABLE
from boosting_course.execution.notebooks import execute_in
from boosting_course.language import LANGUAGES, speaking, tr, translate
from boosting_course.notebook.data_files import write_files
from boosting_course.paths import CONTENT
from boosting_course.site.sources import Sources, digest
from boosting_course.translation.editions import page, prose_path

SPHINX_LANGUAGES = {"en": "en", "pt": "pt_BR"}
KERNEL_ENVIRONMENT = {SITE_BUILD_VARIABLE: "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
IN_KERNEL = "__import__('importlib').import_module('boosting_course.site.{}').{}"  # binds no name
TIMED = {"book/12_speed.ipynb"}  # these show how long their fits take


@dataclass
class Stamp:
    """What a staged page was made from, and what its cells warned of."""

    source: str
    files: dict[str, str | None] = field(default_factory=dict)
    messages: list[tuple[str, str, str]] = field(default_factory=list)  # language, English, translation
    warnings: list[str] = field(default_factory=list)


@dataclass
class Edition:
    language: str
    work: Path
    sources: Sources
    only: Sequence[str] = ()

    @property
    def folder(self) -> Path:
        return self.work / self.language

    @cached_property
    def pages(self) -> list[str]:
        return list(self.only) or pages()

    def prepare_rendering(self, out: Path) -> None:
        """Write what Sphinx needs besides the pages."""
        config, toc = read_yaml("_config.yml"), read_yaml("_toc.yml")
        with speaking(self.language):
            config.update(title=tr(config["title"]), author=tr(config["author"]))
            for part in toc["parts"]:
                part["caption"] = tr(part["caption"])
        config["execute"]["execute_notebooks"] = "off"
        settings = config["sphinx"]["config"]
        settings.update(language=SPHINX_LANGUAGES[self.language], course_cache=str(self.work))
        settings.update(course_editions=languages())
        if self.only:
            root, *others = self.only
            toc = {"format": "jb-book", "root": root}
            if others:
                toc["chapters"] = [{"file": name} for name in others]
            settings["suppress_warnings"] = ["myst.xref_missing", "myst.domains"]
        write_if_changed(self.folder / "_config.yml", yaml.safe_dump(config).encode())
        write_if_changed(self.folder / "_toc.yml", yaml.safe_dump(toc).encode())
        for name in (name for folder in ("book", "exercises", "solutions") for name in data_files(folder)):
            write_if_changed(self.folder / name, (CONTENT / name).read_bytes())
        if write_if_changed(self.folder / "renderer.stamp", digest(self.sources.renderer, out, toc).encode()):
            self.forget_rendering()

    def forget_rendering(self) -> None:
        shutil.rmtree(self.folder / ".doctrees", ignore_errors=True)

    def is_current(self, name: str) -> bool:
        stamp = self.stamp(name)
        return (
            stamp.source == self._digest(name, self._source(name))
            and all(self.sources.files.get(path) == was for path, was in stamp.files.items())
            and all(translate(english, language) == was for language, english, was in stamp.messages)
        )

    def stamp(self, name: str) -> Stamp:
        path = self.folder / f"{name}.json"
        return Stamp(**json.loads(path.read_bytes())) if path.exists() else Stamp("")

    def stage(self, name: str, shared_fits: str | None = None) -> None:
        """Write one page, run if it is a chapter or a solution. Fits are kept in the folder `shared_fits`."""
        text = self._source(name)
        stamp = Stamp(self._digest(name, text))
        if name.endswith(".ipynb") and not name.startswith("exercises/"):
            notebook = nbformat.v4.reads(text)
            if any(cell.cell_type == "code" for cell in notebook.cells):
                self._run(notebook, name, stamp, shared_fits)
            text = nbformat.v4.writes(notebook)
        for old in (f"{name}.json", name):  # a new date makes Sphinx read it again
            (self.folder / old).unlink(missing_ok=True)
        write_if_changed(self.folder / name, text.encode())
        write_if_changed(self.folder / f"{name}.json", json.dumps(asdict(stamp)).encode())

    def _run(self, notebook: nbformat.NotebookNode, name: str, stamp: Stamp, shared_fits: str | None) -> None:
        first = IN_KERNEL.format("page_inputs", "watch()")
        if shared_fits:
            first += "\n" + IN_KERNEL.format("shared_fits", f"share_through({shared_fits!r})")
        notebook.cells.insert(0, nbformat.v4.new_code_cell(first))
        notebook.cells.append(nbformat.v4.new_code_cell(IN_KERNEL.format("page_inputs", "report()")))
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            # Copies, so that a page that writes a file changes no source.
            write_files(Path(scratch), ((data, (CONTENT / data).read_bytes()) for data in self._data(name)))
            folder = Path(scratch, name).parent
            folder.mkdir(parents=True, exist_ok=True)
            label = f"{name} ({self.language})"
            stamp.warnings = execute_in(folder, notebook, label, fork=True, **KERNEL_ENVIRONMENT)
        del notebook.cells[0]
        inputs = notebook.cells.pop().outputs[-1].data["application/json"]
        stamp.files = self.sources.digests_of(inputs["files"])
        if "boosting_core/__init__.py" in stamp.files:  # a shared fit would hide what it imports
            stamp.files |= {path: was for path, was in self.sources.files.items() if "boosting_core/" in path}
        stamp.messages = [(code, text, translate(text, code)) for code, text in inputs["messages"]]

    def _source(self, name: str) -> str:
        """The page before it is run."""
        if name.endswith(".ipynb"):
            return nbformat.v4.writes(page(name, self.language)) + "\n"
        translated = (CONTENT / name).with_suffix(f".{SPHINX_LANGUAGES[self.language].replace('_', '-')}.md")
        return (translated if translated.exists() else CONTENT / name).read_text("utf-8")

    def _data(self, name: str) -> list[str]:
        """A lecturer's own page may open any file in its folder."""
        return data_files(name.partition("/")[0]) if _is_own(name) else []

    def _digest(self, name: str, source: str) -> str:
        """Of all that a page depends on and that its kernel cannot report."""
        files, related = self.sources.files, self._data(name)
        if name.startswith("exercises/"):  # its script is told of its solution and of both its editions
            related += [path for path in files if Path(path).stem == Path(name).stem]
        return digest(source, self.sources.environment, [(path, files[path]) for path in related])


def stage_in_turn(editions: Sequence[Edition], name: str) -> None:
    """One page in each of these editions, which share their fits."""
    shares = len(editions) > 1 and name not in TIMED and not _is_own(name)
    with TemporaryDirectory() as fits:
        for edition in editions:
            edition.stage(name, fits if shares else None)


def _is_own(name: str) -> bool:
    """Whether a lecturer wrote the page: the bundled ones are translated."""
    return not any(prose_path(name, language).exists() for language in LANGUAGES)
