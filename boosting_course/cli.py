"""The `boosting` command. Each subpackage declares its own subcommands in a `commands` module."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from boosting_course import __version__
from boosting_course.authoring import commands as authoring_commands
from boosting_course.errors import CourseError
from boosting_course.exams import commands as exam_commands
from boosting_course.grading import commands as grading_commands
from boosting_course.own_course import commands as course_commands
from boosting_course.paths import OWN_COURSE, PACKAGE, WHEEL_NAME
from boosting_course.quick_imports import without_address_grammar
from boosting_course.site import commands as site_commands
from boosting_course.starter import commands as starter_commands

COMMANDS = (
    site_commands,
    starter_commands,
    grading_commands,
    course_commands,
    exam_commands,
    authoring_commands,
)
SMALLEST_EXTRA = dict.fromkeys(["new", "start", "check", "grade", "release", "quizzes"], "grade") | {
    "build": "site"
}


@without_address_grammar()
def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="boosting", description="Read, solve and grade the boosting course."
    )
    parser.add_argument("--version", action="version", version=__version__)
    subcommands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for commands in COMMANDS:
        commands.register(subcommands)
    arguments = sys.argv[1:] if arguments is None else arguments
    options = parser.parse_args(arguments)
    try:
        if not OWN_COURSE:
            _say_what_is_not_used(options)
            if getattr(options, "course", None):
                return course_commands.run_on_course(options.course, arguments)
        return options.run(options) or 0
    except (CourseError, OSError) as error:
        print(f"boosting: {error}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        extra = "all" if getattr(options, "pdf", False) else SMALLEST_EXTRA.get(options.command, "all")
        print(
            f"boosting: {error}. `boosting {options.command}` needs the package's `{extra}` extra.\n"
            f'In a clone, run: pip install ".[{extra}]"\n'
            f'Beside the wheel, run: pip install "./{WHEEL_NAME}[{extra}]"',
            file=sys.stderr,
        )
        return 1
    except KeyboardInterrupt:
        return 130


def _say_what_is_not_used(options: argparse.Namespace) -> None:
    """The folder that a command is run in may hold another course than the one that it works on."""
    for folder in (Path.cwd().resolve(), *Path.cwd().resolve().parents):
        is_clone = (folder / "_toc.yml").is_file() and (folder / "boosting_course/cli.py").is_file()
        if is_clone and folder != PACKAGE.parent:
            print(
                f"boosting: this is the installed course, which does not see edits in the clone {folder}.\n"
                f'To use the clone, run: pip install --editable "{folder}"',
                file=sys.stderr,
            )
    if Path("course.yml").is_file() and "course" in options and options.course is None:
        print("boosting: this uses the bundled course. For the one here, add: --course .", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
