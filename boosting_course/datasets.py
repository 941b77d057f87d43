"""The tables that the chapters work on, with headings and categories in the reader's language."""

import numpy as np
import pandas as pd

from boosting_course.language import tr


def weight_table() -> tuple[pd.DataFrame, pd.Series]:
    """The lecture's six people, and their weight."""
    blue, green, red = tr("blue"), tr("green"), tr("red")
    X = pd.DataFrame(
        {
            tr("height"): [1.6, 1.6, 1.5, 1.8, 1.5, 1.4],
            tr("colour"): [blue, green, blue, red, green, blue],
            tr("gender"): ["M", "F", "F", "M", "M", "F"],
        }
    )
    return X, pd.Series([88, 76, 56, 73, 77, 57], name=tr("weight"))


def animation_table() -> tuple[pd.DataFrame, pd.Series]:
    """The lecture's six viewers, and whether each likes animated films."""
    blue, green, red, yes, no = tr("blue"), tr("green"), tr("red"), tr("yes"), tr("no")
    X = pd.DataFrame(
        {
            tr("popcorn"): [yes, yes, no, yes, no, no],
            tr("age"): [12, 87, 44, 19, 32, 14],
            tr("colour"): [blue, green, blue, red, green, blue],
        }
    )
    return X, pd.Series([yes, yes, no, no, yes, yes], name=tr("likes animation"))


def play_tennis() -> tuple[pd.DataFrame, pd.Series]:
    """Quinlan's (1986) fourteen mornings, and whether each suited a game."""

    def column(letters: str, **words: str) -> list[str]:
        return [words[letter] for letter in letters]

    X = pd.DataFrame(
        {
            tr("outlook"): column("ssorrrossrsoor", s=tr("sunny"), o=tr("overcast"), r=tr("rain")),
            tr("temperature"): column("hhhmcccmcmmmhm", h=tr("hot"), m=tr("mild"), c=tr("cool")),
            tr("humidity"): column("hhhhnnnhnnnhnh", h=tr("high"), n=tr("normal")),
            tr("wind"): column("wswwwsswwwssws", w=tr("light"), s=tr("strong")),
        }
    )
    return X, pd.Series(column("nnyyynynyyyyyn", y=tr("yes"), n=tr("no")), name=tr("play"))


def ten_points() -> tuple[np.ndarray, np.ndarray]:
    """Two columns and labels ±1 on which AdaBoost's first three rounds have the lecture's errors."""
    positive = [(9, 1), (4, 7), (2, 6), (10, 5), (6, 8)]
    negative = [(1, 9), (8, 2), (5, 10), (7, 3), (3, 4)]
    return np.array(positive + negative, dtype=float), np.repeat([1, -1], 5)
