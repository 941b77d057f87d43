"""The student's half of an assignment, and the text in which an exercise notebook carries it."""

import base64
import json
from dataclasses import asdict, replace

from boosting_course.assignments.model import Assignment, KnownMistake, Question, Written
from boosting_course.errors import CourseError
from boosting_course.language import tr

FORMAT = 1  # filled-in notebooks keep their half: later releases must go on reading this format


def student_half(assignment: Assignment) -> Assignment:
    """Drop the unseen inputs, the rubrics and the model answers; seal or drop the short answers."""
    questions = tuple(_visible_part(question, assignment.withhold) for question in assignment.questions)
    written = tuple(Written(w.name, w.title, w.points) for w in assignment.written)
    return Assignment(assignment.name, questions, written, complete=False)


def pack(half: Assignment) -> str:
    """Base64 keeps hints from the eye until they are needed. Compression would differ between machines."""
    parts = {part: asdict(half)[part] for part in ("name", "questions", "written")}
    text = json.dumps({"format": FORMAT, **parts}, separators=(",", ":"))
    return base64.b64encode(text.encode()).decode()


def unpack(packed: str) -> Assignment:
    try:
        data = json.loads(base64.b64decode(packed))
        if data["format"] > FORMAT:
            raise CourseError(tr("This notebook needs a newer version of the course's package."))
        questions = tuple(map(_question, data["questions"]))
        return Assignment(
            data["name"], questions, tuple(Written(**w) for w in data["written"]), complete=False
        )
    except (ValueError, KeyError, TypeError):
        raise CourseError(
            tr("The cell that sets up the checks was changed. Copy it from a fresh copy of the exercise.")
        ) from None


def _visible_part(question: Question, withhold: bool) -> Question:
    if question.kind == "function":
        return replace(question, probe=question.visible_probe, expected=question.expected[: question.visible])
    if withhold:
        return replace(question, expected=(), mistakes=(), hint="")
    mistakes = tuple(replace(mistake, lines=question.seal(mistake.lines)) for mistake in question.mistakes)
    return replace(question, expected=question.seal(question.expected), mistakes=mistakes, sealed=True)


def _question(data: dict) -> Question:
    mistakes = tuple(KnownMistake(m["name"], m["hint"], tuple(m["lines"])) for m in data["mistakes"])
    return replace(Question(**data), expected=tuple(data["expected"]), mistakes=mistakes)
