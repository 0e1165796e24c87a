"""The functions on grids in memory. `__init__.pyi` says what each kind of input gives."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _batch, _native
from ._arguments import (
    Blank,
    Errors,
    at_least,
    blank_byte,
    clue_range,
    count_limit,
    raises,
    rating_range,
    seed_or_new,
    thread_count,
)
from ._values import Parsed, Rows

# By the number of solutions found, and last for a puzzle that could not be read.
STATUSES = np.array(["unsolvable", "solved", "multiple", "invalid"])


def solve_rows(puzzles: Parsed, unique: bool, threads: int | None) -> tuple[Rows, Rows]:
    """Also gives each one's index into `STATUSES`."""
    rows, found = _native.solve(puzzles.puzzles(), bool(unique), thread_count(threads))
    found[puzzles.is_bad] = len(STATUSES) - 1
    return rows, found


def count_rows(puzzles: Parsed, limit: int | None, threads: int | None) -> NDArray[np.int64]:
    counts = _native.count(puzzles.puzzles(), count_limit(limit), thread_count(threads))
    return np.where(puzzles.is_bad, -1, counts.view(np.int64))


def solve(
    puzzles: Any,
    *,
    unique: bool = False,
    return_status: bool = False,
    errors: Errors = "raise",
    threads: int | None = None,
) -> Any:
    """Returns a solution of each puzzle, with None or a row of zeros where there is none.

    With `unique`, an ambiguous puzzle gets none either. With `return_status`, the result is a pair
    whose second part says "solved", "unsolvable" or "multiple" for each puzzle. A bad or missing
    puzzle raises ValueError, or with `errors="status"` is "invalid" and gets no solution.
    """
    batch = _batch.read(puzzles, "puzzle", raises(errors), "puzzle")
    rows, found = solve_rows(batch.parsed, unique, threads)
    solutions = batch.solutions(rows)
    return (solutions, batch.values(STATUSES[found])) if return_status else solutions


def count(
    puzzles: Any,
    *,
    limit: int | None = 1_000_000,
    errors: Errors = "raise",
    threads: int | None = None,
) -> Any:
    """Returns each puzzle's number of solutions, or `limit` if it has at least that many.

    With a limit of None it counts them all, which for a sparse grid takes for ever. With
    `errors="status"`, a bad or missing puzzle gets -1.
    """
    batch = _batch.read(puzzles, "puzzle", raises(errors), "puzzle")
    return batch.values(count_rows(batch.parsed, limit, threads))


def verify(
    puzzles: Any,
    answers: Any,
    *,
    extract: bool = False,
    errors: Errors = "raise",
    threads: int | None = None,
) -> Any:
    """Returns whether each answer keeps the rules and its puzzle's givens.

    Any valid solution is right. An answer that is None, short, garbled or out of range is wrong,
    and raises nothing. Answers are paired with puzzles by position. With `extract`, each is the
    last full grid in some free text. With `errors="status"`, a bad or missing puzzle gets False.
    """
    batch = _batch.read(puzzles, "puzzle", raises(errors), "puzzle")
    attempts = _batch.read_answers(answers, len(batch.parsed.rows), extract)
    return batch.values(_native.verify(batch.parsed.puzzles(), attempts, thread_count(threads)))


@dataclass(frozen=True)
class Score:
    """How many answers there were and how many blank cells, and how many of each were right."""

    answers: int
    right: int
    blanks: int
    right_blanks: int

    @property
    def accuracy(self) -> float:
        return self.right / self.answers if self.answers else float("nan")

    @property
    def cell_accuracy(self) -> float:
        return self.right_blanks / self.blanks if self.blanks else float("nan")


def score(
    puzzles: Any,
    answers: Any,
    *,
    extract: bool = False,
    errors: Errors = "raise",
    threads: int | None = None,
) -> Score:
    """Returns the share of answers that are right, and of blank cells, as `ninefold verify` does.

    The arguments are as for `verify`. With `errors="status"`, a bad or missing puzzle is not
    counted.
    """
    parsed = _batch.read_any(puzzles, reading="puzzle").parsed
    if raises(errors):
        parsed.check("puzzle")
    attempts, is_sound = _batch.read_answers(answers, len(parsed.rows), extract), ~parsed.is_bad
    return Score(*_native.score(parsed.rows[is_sound], attempts[is_sound], thread_count(threads)))


def generate(
    n: int,
    *,
    seed: int | None = None,
    level: str | None = None,
    symmetry: str = "none",
    clues: Any = None,
    rating: Any = None,
    solutions: bool = False,
    as_array: bool = False,
    threads: int | None = None,
) -> Any:
    """Returns `n` new puzzles with one solution each, as strings or a uint8 array (n, 81).

    `clues` and `rating` are each a number or a pair, with None for an open end. With no `level`,
    puzzles are minimal unless `clues` needs more. With `solutions`, the result is a pair. A seed
    gives the same puzzles as it does with `ninefold generate`, within a release.
    """
    order = (
        level,
        None if clues is None else clue_range(clues),
        None if rating is None else rating_range(rating),
    )
    rows = _native.generate(
        at_least(0, "n", n), seed_or_new(seed), symmetry, order, thread_count(threads)
    )
    puzzles = rows if as_array else to_strings(rows)
    return (puzzles, solve(puzzles, threads=threads)) if solutions else puzzles


def shuffle(
    puzzles: Any,
    solutions: Any = None,
    *,
    seed: int | None = None,
    copies: int = 1,
    errors: Errors = "raise",
    threads: int | None = None,
) -> Any:
    """Returns `copies` random equivalents of each puzzle, one puzzle's after another's.

    Given `solutions`, it transforms them alike and returns a pair. Several copies of a single
    string are a list. With `errors="status"`, a bad or missing grid gets None or rows of zeros.
    """
    seed = seed_or_new(seed)
    copies = at_least(1, "copies", copies)

    def transform(batch: _batch.Batch) -> Any:
        rows = _native.shuffle(batch.parsed.rows, seed, copies, thread_count(threads))
        return batch.copies(rows, copies)

    batch = _batch.read(puzzles, "puzzle", raises(errors))
    if solutions is None:
        return transform(batch)
    solved = _batch.read(solutions, "solution", raises(errors))
    if len(batch.parsed.rows) != len(solved.parsed.rows):
        raise ValueError(
            f"{len(batch.parsed.rows)} puzzles, but {len(solved.parsed.rows)} solutions"
        )
    return transform(batch), transform(solved)


def to_array(grids: Any, *, errors: Errors = "raise") -> Rows:
    """Returns any grids as a uint8 array (N, 81), with 0 for a blank. One grid gives one row.

    An array may hold floats, and -1 or NaN for a blank. With `errors="status"`, a bad or missing
    grid gets a row of zeros.
    """
    parsed = _batch.read_any(grids).parsed
    if raises(errors):
        parsed.check("grid")
    return parsed.rows


def to_strings(grids: Any, *, blank: Blank = ".", errors: Errors = "raise") -> Any:
    """Returns any grids as a list of 81-character strings. One grid gives one string.

    A pandas Series gives a Series. With `errors="status"`, a bad or missing grid gets None.
    """
    batch = _batch.read_any(grids)
    if raises(errors):
        batch.parsed.check("grid")
    strings = _native.to_strings(batch.parsed.rows, batch.parsed.blanks(blank_byte(blank)))
    if isinstance(batch, _batch.Items) and not isinstance(grids, np.ndarray):
        return batch.in_kind(strings, object)
    return strings[0] if batch.is_single else strings
