"""Renders one staged edition: `jupyter-book build`, but into a folder of any name."""

import sys
from pathlib import Path

from boosting_course.quick_imports import without_address_grammar

WARNED = 3  # the exit code of a site that is complete, but gave warnings


@without_address_grammar()
def render(source: Path, out: Path) -> int:
    from jupyter_book.sphinx import build_sphinx

    overrides = {"external_toc_path": (source / "_toc.yml").as_posix(), "latex_individualpages": False}
    failure = build_sphinx(
        source,
        out,
        noconfig=True,
        path_config=source / "_config.yml",
        confoverrides=overrides,
        doctreedir=source / ".doctrees",
        quiet=True,
        warningiserror=True,
        keep_going=True,
    )
    if isinstance(failure, BaseException):
        return 1
    return WARNED if failure else 0


if __name__ == "__main__":
    sys.exit(render(Path(sys.argv[1]), Path(sys.argv[2])))
