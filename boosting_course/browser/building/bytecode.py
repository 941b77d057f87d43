"""Runs in Pyodide as the site is built, so that no reader waits for the libraries to be compiled.

It adds to their archives the bytecode of the modules that the course imports. Any other still has its source.
"""

import importlib.util
import marshal
import pkgutil
import sys
import zipfile
from collections.abc import Callable

SITE_PACKAGES = "/course"  # as in worker.js
# PEP 552: flags that say not to compare it with the source, and so no hash of that.
HEADER = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def import_course() -> None:
    for name in ("numpy.zip", "course.zip"):
        with zipfile.ZipFile(name) as archive:
            archive.extractall(SITE_PACKAGES)
    sys.path.append(SITE_PACKAGES)
    for action in importlib.import_module("boosting_course.browser.worker").ACTIONS.values():
        pkgutil.resolve_name(f"boosting_course.browser.{action}")
    importlib.import_module("numpy.random")


def add_bytecode(name: str, root: str, place: Callable[[str], str]) -> None:
    """To an archive that is imported from `root`. `place` turns a source's path into its bytecode's."""
    imported = {getattr(module.__spec__, "origin", None) for module in list(sys.modules.values())}
    with zipfile.ZipFile(name, "a") as archive:
        for source in archive.namelist():
            if source.endswith(".py") and f"{root}/{source}" in imported:
                code = compile(archive.read(source), f"{root}/{source}", "exec")
                entry = zipfile.ZipInfo(place(source))
                archive.writestr(entry, HEADER + marshal.dumps(code), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    import_course()
    add_bytecode("python_stdlib.zip", next(p for p in sys.path if p.endswith(".zip")), "{}c".format)
    add_bytecode("numpy.zip", SITE_PACKAGES, importlib.util.cache_from_source)
