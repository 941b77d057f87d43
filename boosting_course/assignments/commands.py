"""`boosting start`, `check` and `release`."""

import argparse
import io
import sys
from pathlib import Path

from boosting_course.language import LANGUAGES, speaking, tr


def register(subcommands: argparse._SubParsersAction) -> None:
    start = subcommands.add_parser("start", help="copy the chapters and exercises into a folder of your own")
    start.add_argument(
        "folder", metavar="DIR", type=Path, help="notebooks already there are left as they are"
    )
    start.add_argument(
        "--lang", choices=LANGUAGES, default="en", help="the notebooks' language (default: en)"
    )
    start.set_defaults(run=_start)

    check = subcommands.add_parser("check", help="show your own score and hints")
    check.add_argument(
        "notebook", metavar="NOTEBOOK", type=Path, help="your own: its code runs with no sandbox"
    )
    check.set_defaults(run=_check)

    release = subcommands.add_parser("release", help="generate exercises/ from solutions/")
    release.add_argument(
        "paths",
        metavar="PATH",
        nargs="*",
        type=Path,
        default=[Path()],
        help="a solution notebook, or a folder that holds solutions/ (default: this folder)",
    )
    release.set_defaults(run=_release)


def _start(options: argparse.Namespace) -> None:
    from boosting_course.assignments.starting import start

    written, kept = start(options.folder, options.lang)
    with speaking(options.lang):
        print(tr("Notebooks copied to {folder}: {count}.", folder=options.folder, count=len(written)))
        if kept:
            print(tr("Already there, and left as they are: {count}.", count=len(kept)))
        print(tr('Open them with: jupyter lab "{folder}"', folder=options.folder))


def _check(options: argparse.Namespace) -> None:
    from boosting_course.assignments.scoring import score

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a redirected stream on Windows has no ✓ or λ
    print(score(options.notebook))


def _release(options: argparse.Namespace) -> None:
    from boosting_course.assignments.releasing import find_solutions, release

    for solution in [found for path in options.paths for found in find_solutions(path)]:
        twin, changed = release(solution)
        print("Wrote" if changed else "Up to date:", twin)
