"""From a table as people hold it to the matrix of floats that the algorithms read.

A number stays a number, a category becomes its position in the column's sorted list of
categories, and a gap becomes NaN. A category that training never saw counts as a gap.
"""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np

NUMBER_AS_TEXT = re.compile(r"[-+]?(R?\$|€|£)?\s*[-+]?\d[\d.,]*(e[-+]?\d+)?\s*%?", re.IGNORECASE)
MOST_NUMERIC_CODES = 20  # "1", "2", "3+" are categories; dozens of numerals are a measurement


@dataclass(frozen=True)
class Schema:
    """What training learned about the columns, so that later tables are read alike.

    Attributes
    ----------
    names : tuple of str
        The table's own column names, or ``x0``, ``x1``, ... if it had none.
    named : bool
        Whether the names are the table's own.
    categories : tuple
        Each column's sorted categories; None for a numeric column.
    has_gaps : tuple of bool
        Whether each column had a gap in training.
    """

    names: tuple[str, ...]
    named: bool
    categories: tuple[tuple[Any, ...] | None, ...]
    has_gaps: tuple[bool, ...]

    @property
    def n_categories(self) -> np.ndarray:
        """The number of categories of each column; 0 marks a numeric one."""
        return np.array([len(known or ()) for known in self.categories])

    def encode(self, X: Any, reader: str = "the model") -> np.ndarray:
        """Return ``X`` as a float matrix, matching columns by name where both have names."""
        names, columns = split_columns(X)
        if names is not None and self.named:
            if missing := [name for name in self.names if name not in names]:
                raise ValueError(f"X lacks the columns {missing}, which {reader} was fitted on.")
            columns = [columns[names.index(name)] for name in self.names]
        if len(columns) != len(self.names):
            raise ValueError(
                f"X has {len(columns)} features, but {reader} is expecting {len(self.names)} "
                f"features as input: {', '.join(self.names)}."
            )
        return _to_matrix(columns, self.names, self.categories)


def read_table(X: Any) -> tuple[Schema, np.ndarray]:
    """Learn the schema of a training table and encode it. A float64 array is not copied."""
    own_names, columns = split_columns(X)
    names = tuple(own_names or (f"x{position}" for position in range(len(columns))))
    categories = tuple(
        _find_categories(column, name, declared=own_names is not None and _is_categorical(X, position))
        for position, (column, name) in enumerate(zip(columns, names, strict=True))
    )
    matrix = _to_matrix(columns, names, categories)
    has_gaps = tuple(np.isnan(matrix).any(axis=0).tolist())
    return Schema(names, own_names is not None, categories, has_gaps), matrix


def split_columns(X: Any) -> tuple[list[str] | None, Any]:
    """Return the column names, if any, and a sequence of one-dimensional arrays."""
    if hasattr(X, "toarray"):
        raise TypeError("Sparse matrices are not supported: pass X.toarray().")
    if isinstance(X, Mapping) or hasattr(X, "columns"):
        keys = list(X if isinstance(X, Mapping) else X.columns)
        names = [unicodedata.normalize("NFC", str(key)) for key in keys]
        if repeated := sorted({name for name in names if names.count(name) > 1}):
            raise ValueError(f"X has more than one column named {repeated}.")
        columns: Any = [as_array(X[key]) for key in keys]
        if any(column.ndim != 1 or column.shape != columns[0].shape for column in columns):
            raise ValueError("The columns of X must be sequences of one length.")
        shape = (len(columns[0]) if columns else 0, len(columns))
    else:
        table = as_array(X)
        if table.ndim != 2 and table.shape != (0,):
            raise ValueError(
                f"X must be a table with rows of one length, but its shape is {table.shape}. Reshape your "
                "data: X.reshape(-1, 1) or frame[['name']] for one column, [row] for one row."
            )
        if table.dtype.kind == "U":  # NumPy turns a mixed table's numbers into text
            table = np.column_stack([_restore_numbers(column) for column in table.T])
        names, columns, shape = None, table.T, table.shape
    if shape[0] == 0:
        raise ValueError("X has no rows.")
    if shape[1] == 0:
        raise ValueError(f"X has 0 feature(s) (shape={shape}) while a minimum of 1 is required.")
    return names, columns


def as_array(values: Any) -> np.ndarray:
    """Convert without turning numbers into text. pandas' several gap markers become NaN."""
    if hasattr(values, "isna") and np.asarray(values).dtype == object:
        return np.where(np.asarray(values.isna()), np.nan, np.asarray(values))
    if type(values).__name__ == "MaskedArray":
        return values.astype(object).filled(np.nan)
    array = np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)
    if array.dtype.kind == "c":
        raise ValueError("Complex data not supported.")
    return array


def clean(value: Any) -> Any:
    """Return None for a gap, and one spelling for text that looks the same on screen."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value).strip() or None
    if isinstance(value, np.ndarray):  # a list column: refused later, by name
        return value.tolist()
    is_gap = value is None or type(value).__name__ == "NAType" or value != value
    return None if is_gap else value


def as_numbers(values: np.ndarray, what: str) -> np.ndarray:
    """Convert to float64, with NaN for gaps; ``what`` names the values in an error."""
    if values.dtype.kind in "mM":
        raise ValueError(f"{what} holds dates or durations: convert them to numbers, such as days.")
    if values.dtype.kind not in "biuf":
        values = np.frompyfunc(clean, 1, 1)(values)
    try:
        return values.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{what} must hold numbers: {error}.") from None


def _restore_numbers(column: np.ndarray) -> np.ndarray:
    try:
        return as_numbers(column, "X").astype(object)
    except ValueError:
        return np.where(column == "nan", "", column)


def _is_categorical(X: Any, position: int) -> bool:
    column = X[list(X)[position]] if isinstance(X, Mapping) else X[X.columns[position]]
    return str(getattr(column, "dtype", "")).lower().startswith(("categor", "enum"))


def _find_categories(column: np.ndarray, name: str, declared: bool) -> tuple[Any, ...] | None:
    """Text, booleans and a frame's categorical type are categories; the rest is numeric."""
    if column.dtype.kind in "iufmM" and not declared:
        return None
    values = [value for value in map(clean, column.tolist()) if value is not None]
    texts = {value for value in values if isinstance(value, str)}
    if not (declared or texts or all(isinstance(value, bool | np.bool_) for value in values)):
        return None
    if not declared:
        _refuse_disguised_numbers(values, texts, name)
    distinct = set(values)
    numeric = all(isinstance(value, Number) for value in distinct)
    return tuple(sorted(distinct, key=float if numeric else str)) or None


def _refuse_disguised_numbers(values: list[Any], texts: set[str], name: str) -> None:
    """One "?" or a decimal comma makes a measurement text, which would train without complaint."""
    numerals = {text for text in texts if NUMBER_AS_TEXT.fullmatch(text)}
    has_decimals = any("," in text or "." in text for text in numerals)
    mostly_numerals = 2 * len(numerals) > len(texts)
    mixed = texts and not all(isinstance(value, str) for value in values)
    if mixed or (mostly_numerals and (has_decimals or len(numerals) > MOST_NUMERIC_CODES)):
        raise ValueError(
            f"Column {name!r} looks numeric but holds text, such as {min(texts - numerals or texts)!r}. "
            "Convert it to numbers (read_csv takes decimal=',' and na_values=...), or, if these "
            "are categories, give the column a categorical type."
        )


def _category_codes(column: np.ndarray, name: str, known: tuple[Any, ...]) -> np.ndarray:
    values = [clean(value) for value in column.tolist()]
    known_kinds = {isinstance(category, str) for category in known}
    for value in set(values) - {None}:
        if isinstance(value, str) not in known_kinds:
            raise ValueError(f"Column {name!r} held categories such as {known[0]!r}, but now has {value!r}.")
    code_of = {category: code for code, category in enumerate(known)}
    return np.array([code_of.get(value, np.nan) for value in values], dtype=np.float64)


def _to_matrix(columns: Any, names: tuple[str, ...], categories: tuple[Any, ...]) -> np.ndarray:
    if isinstance(columns, np.ndarray) and columns.dtype.kind in "iuf" and not any(categories):
        matrix = columns.T.astype(np.float64, copy=False)
    else:
        matrix = np.column_stack(
            [
                _category_codes(column, name, known) if known else as_numbers(column, f"Column {name!r}")
                for column, name, known in zip(columns, names, categories, strict=True)
            ]
        )
    if np.isinf(matrix).any():
        name = names[np.isinf(matrix).any(axis=0).argmax()]
        raise ValueError(f"Column {name!r} holds an infinity. Use a finite number, or NaN for a gap.")
    return matrix
