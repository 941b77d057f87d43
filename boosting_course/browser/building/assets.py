"""Fills the folder of what a page loads on demand, Python and the editors, which every edition shares."""

import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from boosting_course.browser.building.bundle import course_archive
from boosting_course.browser.building.keys import key_file
from boosting_course.browser.building.pages import FOLDER, mode
from boosting_course.browser.building.vendor import (
    LOCK,
    bundle,
    copy_matching,
    installed,
    make_once,
    run_node,
    sources_digest,
)
from boosting_course.course_files.wheel import zipped
from boosting_course.errors import CourseError

PYODIDE_VERSION = json.loads(LOCK.read_bytes())["packages"]["node_modules/pyodide"]["version"]
PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.*", "pyodide-lock.json", "package.json"]
NUMPY_VERSION = "2.6.0"
WHEEL_TAGS = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]  # Pyodide's own
NOT_FOR_RUNNING = ["*/tests/*", "*.pyi", "*.pxd", "*.a", "*/include/*", "numpy/f2py/*", "*/_examples/*"]
# With the versions in their names, a browser's cache cannot mix two releases.
PYODIDE, NUMPY = f"pyodide-{PYODIDE_VERSION}", f"numpy-{NUMPY_VERSION}"
ENTRIES = [f"scripts/on-demand/{name}.js" for name in ("code-editor", "markdown")]
WORKER = LOCK.parent / "scripts/on-demand/worker.js"


def publish_runtime(site: Path, work: Path, pages: Sequence[str]) -> None:
    """What these pages need to run Python. `work` keeps what it can for the next build."""
    if not any(map(mode, pages)):
        return
    folder, numpy, editors, modules = site / FOLDER, work / NUMPY, work / "editors", installed(work)
    make_once(numpy, " ".join([*WHEEL_TAGS, *NOT_FOR_RUNNING]), lambda: _fetch_numpy(numpy))
    make_once(editors, sources_digest(), lambda: _bundle_editors(modules, editors))
    copy_matching(modules / "pyodide", PYODIDE_FILES, folder / PYODIDE)
    copy_matching(editors, ["*.js", "LICENSE"], folder)
    shutil.copy(WORKER, folder)
    exercises = [Path(name).stem for name in pages if mode(name) == "exercise"]
    keys = {name: key_file(name, work / "keys") for name in exercises}
    (folder / "course.zip").write_bytes(course_archive(keys))
    compiled, inputs = work / "bytecode", [modules / "pyodide", numpy / "numpy.zip", folder / "course.zip"]
    make_once(compiled, sources_digest(), lambda: _add_bytecode(inputs, compiled))
    copy_matching(compiled, ["python_stdlib.zip"], folder / PYODIDE)
    copy_matching(compiled, ["numpy.zip"], folder / NUMPY)

    archives = [f"{NUMPY}/numpy.zip", "course.zip"]
    counted = [*archives, f"{PYODIDE}/pyodide.asm.wasm", f"{PYODIDE}/python_stdlib.zip"]
    size = sum((folder / name).stat().st_size for name in counted)  # for the progress bar
    manifest = {"pyodide": f"{PYODIDE}/pyodide.mjs", "archives": archives, "bytes": size}
    (folder / "manifest.json").write_text(json.dumps(manifest), "utf-8")


def _fetch_numpy(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--no-deps", "--only-binary", ":all:", *WHEEL_TAGS, "--dest", scratch]
        command = [sys.executable, "-m", "pip", "download", f"numpy=={NUMPY_VERSION}", *options]
        outcome = subprocess.run(command, capture_output=True, text=True, check=False)
        if outcome.returncode:
            raise CourseError(f"pip download failed; the first build needs the network.\n{outcome.stderr}")
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            names = [n for n in wheel.namelist() if not any(fnmatch(n, each) for each in NOT_FOR_RUNNING)]
            (folder / "numpy.zip").write_bytes(zipped({name: wheel.read(name) for name in names}))


def _add_bytecode(inputs: Sequence[Path], out: Path) -> None:
    paths = [Path(__file__).with_name("bytecode.mjs"), *inputs, out]
    run_node([str(path.resolve()) for path in paths], out, "The page's Python could not be started.")


def _bundle_editors(modules: Path, folder: Path) -> None:
    bundle(modules, ENTRIES, "esm", folder)
    files = sorted([*modules.glob("*/LICENSE*"), *modules.glob("@*/*/LICENSE*")])
    licences = (f"{path.parent.relative_to(modules)}\n\n{path.read_text('utf-8')}" for path in files)
    (folder / "LICENSE").write_text("\n\n".join(licences), "utf-8")
