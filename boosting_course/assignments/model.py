"""An assignment as plain data. An answer is right when its lines of canonical text equal the solution's."""

import hashlib
import json
from dataclasses import dataclass
from typing import Literal

Kind = Literal["function", "number", "truth", "choice"]
Status = Literal["right", "wrong", "unanswered", "error", "withheld"]


@dataclass(frozen=True)
class KnownMistake:
    """A classic wrong answer, recognized by the lines that it gives on the visible examples."""

    name: str
    hint: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Question:
    name: str  # the Python name that the student defines
    title: str
    points: float
    kind: Kind
    probe: str  # JSON with the inputs and the rounding, and no expected result: all that a sandbox may see
    expected: tuple[str, ...]  # a line per case, visible examples first; empty when feedback is withheld
    mistakes: tuple[KnownMistake, ...] = ()
    hint: str = ""  # for a wrong answer that matches no known mistake
    from_scratch: bool = False
    sealed: bool = False  # `expected` and the mistakes' lines are digests

    @property
    def visible(self) -> int:
        """How many of the lines belong to what the student may see."""
        return len(json.loads(self.probe)["examples"]) if self.kind == "function" else 1

    @property
    def visible_probe(self) -> str:
        return json.dumps(json.loads(self.probe) | {"unseen": []})

    @property
    def unseen_probe(self) -> str | None:
        request = json.loads(self.probe)
        return json.dumps(request | {"examples": []}) if request.get("unseen") else None

    def seal(self, lines: tuple[str, ...]) -> tuple[str, ...]:
        """Keep a short answer from the eye. It can still be found by trial, unless feedback is withheld."""
        return tuple(hashlib.sha256(ascii((self.name, line)).encode()).hexdigest()[:12] for line in lines)


@dataclass(frozen=True)
class Written:
    """An argument in prose, which the instructor marks. The three texts are Markdown."""

    name: str
    title: str
    points: float
    prompt: str = ""
    model_answer: str = ""
    rubric: str = ""


@dataclass(frozen=True)
class Assignment:
    name: str
    questions: tuple[Question, ...]
    written: tuple[Written, ...] = ()
    complete: bool = True  # False for the student's half, which has no unseen inputs
    withhold: bool = False  # students get no verdict on short answers until they are graded
    given: tuple[str, ...] = ()  # the code that the exercise provides: imports, data and helpers
    texts: tuple[str, ...] = ()  # the Markdown that it provides, to tell it from what a student wrote

    @property
    def max_points(self) -> float:
        """The autograded points."""
        return sum(question.points for question in self.questions)


@dataclass(frozen=True)
class Verdict:
    question: str
    status: Status
    points: float
    max_points: float
    mistake: str | None  # the English name of a recognized mistake
    message: str  # plain text in the reader's language
