"""Reads a quiz from book/quizzes/<name>.md. CONTRIBUTING.md gives the format."""

import re
from dataclasses import dataclass

from boosting_course.language import current_language
from boosting_course.translation.editions import sections

_CHOICE = re.compile(r"^- \[([ x])\] ", re.MULTILINE)
_QUOTE_MARK = re.compile(r"^\s*> ?", re.MULTILINE)


@dataclass(frozen=True)
class Choice:
    text: str
    explanation: str
    right: bool


@dataclass(frozen=True)
class Question:
    text: str
    choices: list[Choice]


def load_quiz(name: str) -> list[Question]:
    return [parse_question(text) for text in sections(f"book/quizzes/{name}.md", current_language()).values()]


def parse_question(markdown: str) -> Question:
    text, *rest = _CHOICE.split(markdown)
    choices = []
    for tick, body in zip(rest[::2], rest[1::2], strict=True):
        wording, *explanation = _QUOTE_MARK.split(body)
        choices.append(Choice(_one_line(wording), _one_line(" ".join(explanation)), right=tick == "x"))
    if len(choices) < 2 or sum(c.right for c in choices) != 1 or not all(c.explanation for c in choices):
        raise ValueError(f"A question needs choices, one of them ticked and all explained: {text.strip()!r}")
    return Question(_one_line(text), choices)


def _one_line(text: str) -> str:
    return " ".join(text.split())
