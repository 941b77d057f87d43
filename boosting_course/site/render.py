"""Renders one staged edition: `jupyter-book build -W`, but into a folder of any name."""

import sys
from pathlib import Path

from jupyter_book.sphinx import build_sphinx


def render(source: Path, out: Path) -> bool:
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
    return not failure


if __name__ == "__main__":
    sys.exit(not render(Path(sys.argv[1]), Path(sys.argv[2])))
