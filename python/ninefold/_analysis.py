"""The functions that compare and measure grids in memory."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _batch, _native
from ._arguments import Errors, raises, thread_count
from ._values import Mask, Parsed


def clue_counts(puzzles: Parsed) -> NDArray[np.int64]:
    return np.where(puzzles.is_bad, -1, np.count_nonzero(puzzles.rows, axis=1))


def duplicate_mask(puzzles: Parsed, against: Parsed | None, threads: int | None) -> Mask:
    """A bad puzzle matches nothing."""
    mask, known = (
        np.zeros(len(puzzles.rows), bool),
        against.sound() if against else puzzles.rows[:0],
    )
    mask[~puzzles.is_bad] = _native.duplicated(puzzles.sound(), known, thread_count(threads))
    return mask


def canonical(puzzles: Any, *, errors: Errors = "raise", threads: int | None = None) -> Any:
    """Returns the smallest string among each grid's equivalents, which all of them share.

    Strings have "." for a blank. With `errors="status"`, a bad or missing grid gets None or zeros.
    """
    batch = _batch.read(puzzles, "puzzle", raises(errors))
    return batch.grids(_native.canonical(batch.parsed.rows, thread_count(threads)))


def duplicated(
    puzzles: Any, against: Any = None, *, errors: Errors = "raise", threads: int | None = None
) -> Any:
    """Returns whether each puzzle has an equivalent before it, or among `against`.

    With `errors="status"`, a bad or missing puzzle matches nothing, and gets False.
    """
    batch = _batch.read(puzzles, "puzzle", raises(errors))
    known = None if against is None else _batch.read_any(against).parsed
    if known and raises(errors):
        known.check("puzzle of `against`")
    return batch.values(duplicate_mask(batch.parsed, known, threads))


def clues(puzzles: Any, *, errors: Errors = "raise") -> Any:
    """Returns each puzzle's number of givens. With `errors="status"`, a bad one gets -1."""
    batch = _batch.read(puzzles, "puzzle", raises(errors))
    return batch.values(clue_counts(batch.parsed))
