"""One spelling for every ordinary form of a result, so that results can be compared as text."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import islice
from typing import Any

MAX_VALUES = 5_000
# Halves such as 0.03125 are common and float noise rounds them either way, so the boundary is moved off them.
NUDGE = 0.000371828
TRUTHS = {
    **dict.fromkeys(["t", "v", "true", "verdadeiro", "verdadeira", "1"], True),
    **dict.fromkeys(["f", "false", "falso", "falsa", "0"], False),
}


class Unusable(Exception):
    """The value cannot be an answer. Its argument is a word that `judging` turns into a message."""


def plain(value: Any) -> Any:
    """A result as lists, dicts, floats, text and None. A container of one value counts as that value."""
    count = 0

    def convert(item: Any) -> Any:
        nonlocal count
        count += 1
        if count > MAX_VALUES or getattr(item, "size", 0) > MAX_VALUES:
            raise Unusable("large")
        if item is ...:
            raise Unusable("unanswered")
        if hasattr(item, "to_numpy"):
            item = item.to_numpy()
        if hasattr(item, "tolist"):
            item = item.tolist()
        if item is None or isinstance(item, str):
            return item
        if isinstance(item, Mapping):
            return {str(key): convert(item[key]) for key in sorted(item, key=str)}
        if isinstance(item, Iterable):
            ordered = sorted(item) if isinstance(item, Set) else islice(item, MAX_VALUES)
            items = [convert(part) for part in ordered]
            return items[0] if len(items) == 1 else items
        try:
            return float(item)
        except (TypeError, OverflowError):
            raise Unusable("form") from None

    return convert(value)


def rounded(value: Any, decimals: int) -> Any:
    """Round every number in a plain value. Whole numbers become ints, which also removes −0."""
    if isinstance(value, dict):
        return {key: rounded(item, decimals) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item, decimals) for item in value]
    if not isinstance(value, float) or not math.isfinite(value):
        return value
    value = round(value + NUDGE * 10**-decimals, decimals)
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def numbers_in(value: Any) -> Iterator[float]:
    if isinstance(value, float):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from numbers_in(item)


def word(value: Any) -> str:
    """Text without case, accents, or the punctuation around an option's letter."""
    text = format(value, "g") if isinstance(value, float) else str(value)
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(c for c in letters if not unicodedata.combining(c)).strip(" ().")


def read_numbers(value: Any, length: int) -> list[float]:
    """The `length` numbers of a hand result, which may have been typed as text."""
    typed = value if isinstance(value, list | tuple) else [value]
    if len(typed) > length and _has_split_decimal(typed):
        raise Unusable("comma")
    items = _listed(value)
    if any(isinstance(item, str) and re.search(r"\d,\d", item) for item in items):
        raise Unusable("comma")
    try:
        numbers = [float(item.replace("−", "-") if isinstance(item, str) else item) for item in items]
    except (TypeError, ValueError):
        comma = any(isinstance(item, tuple) and _has_split_decimal(item) for item in typed)
        raise Unusable("comma" if comma else "form") from None
    return _of_length(numbers, length)


def read_truths(value: Any, length: int) -> list[bool]:
    """True or false, in either language; several may be one string, such as "FVFV" or "T, F"."""
    items = _listed(value)
    if len(items) == 1 and isinstance(items[0], str):
        text = word(items[0])
        items = list(text) if re.fullmatch("[tvf]+", text) else re.findall(r"\w+", text)
    if any(word(item) not in TRUTHS for item in items):
        raise Unusable("form")
    return _of_length([TRUTHS[word(item)] for item in items], length)


def read_choices(value: Any, length: int, options: list[str]) -> list[str]:
    chosen = [word(item) for item in _listed(value)]
    if not set(chosen) <= {word(option) for option in options}:
        raise Unusable("form")
    return _of_length(chosen, length)


def _listed(value: Any) -> list[Any]:
    value = plain(value)
    return value if isinstance(value, list) else [value]


def _of_length(items: list[Any], length: int) -> list[Any]:
    if len(items) != length:
        raise Unusable("length")
    return items


def _has_split_decimal(items: Any) -> bool:
    """Python reads 0,42 as two whole numbers, the second without a sign."""
    return any(type(a) is type(b) is int and b >= 0 for a, b in zip(items, items[1:], strict=False))
