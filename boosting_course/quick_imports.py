"""Spares a command the slowest import that it has no use for."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

GRAMMAR = "rfc3987_syntax"


@contextmanager
def without_address_grammar() -> Iterator[None]:
    """nbformat imports jsonschema, which would spend over a second on this optional package."""
    sys.modules.setdefault(GRAMMAR, None)  # type: ignore[arg-type]
    try:
        yield
    finally:
        if sys.modules.get(GRAMMAR) is None:
            sys.modules.pop(GRAMMAR, None)
