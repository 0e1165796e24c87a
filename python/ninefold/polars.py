"""Gives polars' expressions and Series the namespace `ninefold`, on import.

    df.filter(pl.col("puzzle").ninefold.count(limit=2) == 1)

A column holds strings or lists, and goes through Arrow with no Python strings. A null gives a null.
A bad puzzle raises ValueError, or with `errors="status"` gives a null too.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

try:
    import polars as pl
except ImportError as error:
    raise ImportError('ninefold.polars needs polars: pip install "ninefold[polars]"') from error

from . import _native
from ._analysis import clue_counts, duplicate_mask
from ._arguments import Errors, count_limit, raises, seed_or_new
from ._fields import columns
from ._grids import STATUSES, count_rows, solve_rows
from ._searches import minimize_rows
from ._values import Parsed, Reading, blanks_if_any

__all__ = ["Expressions"]

_DOT = ord(".")


def _parse(column: pl.Series, reading: Reading) -> Parsed:
    if column.dtype.is_nested():
        # polars writes JSON only of structs. Each is `{"":[…]}`.
        text = pl.struct("").struct.json_encode().str.slice(4).str.head(-1)
        column = (
            column.to_frame("").select(pl.when(pl.col("").is_not_null()).then(text)).to_series()
        )
    return Parsed(*_native.from_arrow(column.cast(pl.String), reading))


def _puzzles(column: pl.Series, must_be_sound: bool, reading: Reading = "grid") -> Parsed:
    parsed = _parse(column, reading)
    if must_be_sound and parsed.fault:
        # A column may come in parts, so an index would mislead.
        index, cause = parsed.fault
        value = repr(column.slice(index, 1).to_list()[0])[:100]
        raise ValueError(f'puzzle {value}: {cause}; errors="status" goes on past it')
    return parsed


def _unless_bad(values: Any, puzzles: Parsed) -> pl.Series:
    return pl.Series(values).scatter(np.flatnonzero(puzzles.is_bad), None)


@pl.api.register_expr_namespace("ninefold")
class Expressions:
    """The methods of `pl.col("puzzle").ninefold`. Each is as the function of its name."""

    def __init__(self, puzzles: pl.Expr) -> None:
        self._puzzles = puzzles

    def _map(
        self,
        function: Callable[[Parsed], pl.Series],
        dtype: Any,
        errors: Errors,
        reading: Reading = "grid",
        is_elementwise: bool = True,
    ) -> pl.Expr:
        must_be_sound = raises(errors)
        return self._puzzles.map_batches(
            lambda column: function(_puzzles(column, must_be_sound, reading)),
            dtype,
            is_elementwise=is_elementwise,
        )

    def solve(self, *, unique: bool = False, errors: Errors = "raise") -> pl.Expr:
        def solutions(puzzles: Parsed) -> pl.Series:
            rows, _ = solve_rows(puzzles, unique, None)
            return pl.Series(_native.to_arrow(rows, np.ascontiguousarray(rows[:, 0])))

        return self._map(solutions, pl.String, errors, "puzzle")

    def status(self) -> pl.Expr:
        """`solved` for a puzzle with one solution, or `multiple`, `unsolvable` or `invalid`."""
        words = pl.Series(STATUSES.tolist())
        return self._map(
            lambda it: words.gather(solve_rows(it, True, None)[1]), pl.String, "status", "puzzle"
        )

    def count(self, *, limit: int | None = 1_000_000, errors: Errors = "raise") -> pl.Expr:
        most = count_limit(limit)
        return self._map(
            lambda it: _unless_bad(count_rows(it, most, None), it), pl.Int64, errors, "puzzle"
        )

    def clues(self, *, errors: Errors = "raise") -> pl.Expr:
        return self._map(lambda it: _unless_bad(clue_counts(it), it), pl.Int64, errors)

    def rate(self, *, errors: Errors = "raise") -> pl.Expr:
        """A puzzle with no single solution gives a null."""
        return self._map(
            lambda it: pl.Series(columns(it, ["rating"])[0], nan_to_null=True), pl.Float64, errors
        )

    def is_minimal(self, *, errors: Errors = "raise") -> pl.Expr:
        return self._map(
            lambda it: _unless_bad(columns(it, ["minimal"])[0], it), pl.Boolean, errors
        )

    def minimize(self, *, seed: int | None = None, errors: Errors = "raise") -> pl.Expr:
        """A puzzle with no single solution gives a null."""

        def minimized(puzzles: Parsed) -> pl.Series:
            rows = minimize_rows(puzzles, seed, None)
            return pl.Series(_native.to_arrow(rows, blanks_if_any(rows)))

        return self._map(minimized, pl.String, errors, is_elementwise=seed is None)

    def canonical(self, *, errors: Errors = "raise") -> pl.Expr:
        def forms(grids: Parsed) -> pl.Series:
            return pl.Series(_native.to_arrow(_native.canonical(grids.rows, 0), grids.blanks(_DOT)))

        return self._map(forms, pl.String, errors)

    def duplicated(self, against: pl.Series | None = None, *, errors: Errors = "raise") -> pl.Expr:
        """A null or bad puzzle gives False, so that filtering by `~` drops only duplicates."""
        known = None if against is None else _puzzles(pl.Series(against), raises(errors))
        return self._map(
            lambda it: pl.Series(duplicate_mask(it, known, None)),
            pl.Boolean,
            errors,
            is_elementwise=False,
        )

    def shuffle(self, *, seed: int | None = None, errors: Errors = "raise") -> pl.Expr:
        """The same seed transforms a column of solutions alike."""
        fixed = seed_or_new(seed)

        def equivalents(grids: Parsed) -> pl.Series:
            return pl.Series(
                _native.to_arrow(_native.shuffle(grids.rows, fixed, 1, 0), grids.blanks(_DOT))
            )

        # A row's transformation depends on its place.
        return self._map(equivalents, pl.String, errors, is_elementwise=False)

    def verify(
        self, answers: pl.Expr | pl.Series | str, *, extract: bool = False, errors: Errors = "raise"
    ) -> pl.Expr:
        """A string is a column's name. A null answer is wrong."""
        must_be_sound = raises(errors)

        def verdicts(pairs: pl.Series) -> pl.Series:
            puzzles = _puzzles(pairs.struct[0], must_be_sound, "puzzle")
            attempts = _parse(pairs.struct[1], "prose" if extract else "grid").rows
            return _unless_bad(_native.verify(puzzles.puzzles(), attempts, 0), puzzles)

        pairs = pl.struct(puzzle=self._puzzles, verdict=answers).alias("verdict")
        return pairs.map_batches(verdicts, pl.Boolean, is_elementwise=True)


@pl.api.register_series_namespace("ninefold")
class _OnSeries:
    """The same methods, run at once."""

    def __init__(self, puzzles: pl.Series) -> None:
        self._expressions = Expressions(pl.lit(puzzles))

    def __getattr__(self, name: str) -> Callable[..., pl.Series]:
        method = getattr(self._expressions, name)
        return lambda *given, **named: pl.select(method(*given, **named)).to_series()
