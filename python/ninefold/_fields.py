"""The functions that work out fields of grids in memory."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _batch, _native
from ._arguments import Errors, count_limit, raises, thread_count
from ._commands import with_commas
from ._values import Parsed

# Any other field is a float.
_GRIDS = ("puzzle", "solution", "canonical")
_WORDS = ("status", "technique")
_INTEGERS = ("count", "clues", "depth")


def columns(
    puzzles: Parsed, names: list[str], limit: int | None = None, threads: int | None = None
) -> list[NDArray[Any]]:
    """Each with zeros, None, -1 or NaN where there is no value."""
    kinds = ["grid" if it in _GRIDS else "word" if it in _WORDS else "number" for it in names]
    computed = _native.fields(
        puzzles.sound(), ",".join(names), kinds, count_limit(limit), thread_count(threads)
    )
    return [_spread(name, it, puzzles) for name, it in zip(names, computed, strict=True)]


def _spread(name: str, values: Any, puzzles: Parsed) -> NDArray[Any]:
    """Makes room for the bad puzzles, and gives the column its type."""
    column: NDArray[Any]
    if name in _GRIDS:
        column = np.zeros_like(puzzles.rows)
    elif name in _WORDS:
        column = np.full(len(puzzles.rows), "invalid" if name == "status" else None, object)
    else:
        column = np.full(len(puzzles.rows), np.nan)
    column[~puzzles.is_bad] = values
    if name == "minimal":
        return np.asarray(column == 1)
    return np.nan_to_num(column, nan=-1).astype(np.int64) if name in _INTEGERS else column


def fields(
    puzzles: Any,
    names: str | Iterable[str],
    *,
    limit: int | None = 1_000_000,
    errors: Errors = "raise",
    threads: int | None = None,
) -> dict[str, Any]:
    """Returns these fields of each puzzle by name, as `ninefold convert --fields` works them out.

    Where a puzzle has no value, there is None, False, zeros for a grid, -1 for an integer, or NaN.
    `limit` is where `count` stops. With `errors="status"`, a bad or missing puzzle has no values,
    and the status "invalid".
    """
    batch = _batch.read(puzzles, "puzzle", raises(errors))
    wanted = [name.strip() for name in with_commas(names).split(",")]

    def in_kind(name: str, column: NDArray[Any]) -> Any:
        if name == "solution":
            return batch.solutions(column)
        return batch.grids(column) if name in _GRIDS else batch.values(column)

    computed = zip(wanted, columns(batch.parsed, wanted, limit, threads), strict=True)
    return {name: in_kind(name, column) for name, column in computed}


def rate(puzzles: Any, *, errors: Errors = "raise", threads: int | None = None) -> Any:
    """Returns each puzzle's rating on Sudoku Explainer's scale, from 1.0 to 11.9.

    A puzzle with no single solution gets NaN, and with `errors="status"` so does a bad one.
    """
    batch = _batch.read(puzzles, "puzzle", raises(errors))
    return batch.values(columns(batch.parsed, ["rating"], threads=threads)[0])
