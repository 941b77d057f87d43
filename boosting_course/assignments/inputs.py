"""A question's inputs as JSON, so that they can travel inside a notebook or into a sandbox."""

import pkgutil
from dataclasses import dataclass
from typing import Any

import numpy as np

from boosting_course.errors import CourseError


@dataclass(frozen=True)
class Formula:
    """A function as an input, in text that may use `np`: `Formula("lambda X: np.sin(X[:, 0])")`."""

    text: str


def encode(value: Any) -> Any:
    """A list of numbers or of text, or a table of them, will arrive as an array; the rest keeps its type."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return float(f"{value:.10g}")  # the last digits of a computed input differ between machines
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, list):
        items = [encode(item) for item in value]
        return items if _is_array(items) else {"list": items}
    if isinstance(value, tuple):
        return {"tuple": [encode(item) for item in value]}
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, Formula):
        return {"formula": value.text}
    if callable(value) and not getattr(value, "__module__", "__").startswith("__"):
        return {"import": f"{value.__module__}:{value.__name__}"}
    raise CourseError(
        f"An input cannot be of type {type(value).__name__}. Use numbers, text, lists, arrays, tuples, "
        "dicts, a Formula, or a function from an installed package."
    )


def decode(data: Any) -> Any:
    match data:
        case list():
            return np.array(data)
        case {"list": items}:
            return [decode(item) for item in items]
        case {"tuple": items}:
            return tuple(decode(item) for item in items)
        case {"dict": pairs}:
            return {decode(key): decode(item) for key, item in pairs}
        case {"formula": text}:
            return eval(text, {"np": np})  # the author's text, run only where the student's code runs
        case {"import": name}:
            return pkgutil.resolve_name(name)
    return data


def show(data: Any) -> str:
    """An encoded input as Python that a student can paste into a cell."""
    match data:
        case list():
            return f"np.array({_listing(data)})"
        case {"list": items}:
            return f"[{', '.join(map(show, items))}]"
        case {"tuple": items}:
            return f"({', '.join(map(show, items))}{',' * (len(items) == 1)})"
        case {"dict": pairs}:
            return "{" + ", ".join(f"{show(key)}: {show(item)}" for key, item in pairs) + "}"
        case {"formula": text}:
            return text
        case {"import": name}:
            return name.partition(":")[2]
    return f"np.{data}" if isinstance(data, float) and np.isnan(data) else repr(data)


def _listing(data: Any) -> str:
    return f"[{', '.join(map(_listing, data))}]" if isinstance(data, list) else show(data)


def _is_array(items: list[Any]) -> bool:
    cells = np.array(items, dtype=object).ravel()
    return all(isinstance(c, int | float) for c in cells) or all(isinstance(c, str) for c in cells)
