"""The functions on grids in memory. `__init__.pyi` says what each kind of input gives."""

from typing import Any

import numpy as np

from . import _batch, _native
from ._arguments import at_least, count_limit, seed_or_new, thread_count

# By the number of solutions found.
_STATUSES = np.array(["unsolvable", "solved", "multiple"])


def solve(
    puzzles: Any, *, unique: bool = False, return_status: bool = False, threads: int | None = None
) -> Any:
    """Returns a solution of each puzzle, with None or a row of zeros where there is none.

    With `unique`, an ambiguous puzzle gets none either. With `return_status`, the result is a pair
    whose second part says "solved", "unsolvable" or "multiple" for each puzzle.
    A malformed puzzle raises ValueError.
    """
    batch = _batch.read(puzzles, "puzzle")
    rows, found = _native.solve(batch.rows, bool(unique), thread_count(threads))
    solutions = batch.solutions(rows)
    return (solutions, batch.values(_STATUSES[found])) if return_status else solutions


def count(puzzles: Any, *, limit: int | None = 1_000_000, threads: int | None = None) -> Any:
    """Returns each puzzle's number of solutions, or `limit` if it has at least that many.

    With a limit of None it counts them all, which for a sparse grid takes for ever.
    """
    batch = _batch.read(puzzles, "puzzle")
    counts = _native.count(batch.rows, count_limit(limit), thread_count(threads))
    return batch.values(counts.view(np.int64))


def verify(puzzles: Any, answers: Any, *, threads: int | None = None) -> Any:
    """Returns whether each answer keeps the rules and its puzzle's givens.

    Any valid solution is right. An answer that is None, short, garbled or out of range is wrong,
    and raises nothing. Answers are paired with puzzles by position.
    """
    batch = _batch.read(puzzles, "puzzle")
    attempts = _batch.read_answers(answers, len(batch.rows))
    _check_paired(batch.rows, attempts, "answers")
    return batch.values(_native.verify(batch.rows, attempts, thread_count(threads)))


def generate(
    n: int,
    *,
    seed: int | None = None,
    level: str = "minimal",
    symmetry: str = "none",
    as_array: bool = False,
    threads: int | None = None,
) -> Any:
    """Returns `n` new puzzles with one solution each, as strings or a uint8 array (n, 81).

    A seed gives the same puzzles as it does with `ninefold generate`, within a release.
    """
    rows = _native.generate(at_least(0, "n", n), seed_or_new(seed), level, symmetry, thread_count(threads))
    return rows if as_array else _native.to_strings(rows, b"." * len(rows))


def shuffle(
    puzzles: Any,
    solutions: Any = None,
    *,
    seed: int | None = None,
    copies: int = 1,
    threads: int | None = None,
) -> Any:
    """Returns `copies` random equivalents of each puzzle, one puzzle's after another's.

    Given `solutions`, it transforms them alike and returns a pair. Several copies of a single
    string are a list.
    """
    seed = seed_or_new(seed)
    copies = at_least(1, "copies", copies)

    def transform(batch: _batch.Strings | _batch.Integers) -> Any:
        return batch.copies(
            _native.shuffle(batch.rows, seed, copies, thread_count(threads)), copies
        )

    batch = _batch.read(puzzles, "puzzle")
    if solutions is None:
        return transform(batch)
    solved = _batch.read(solutions, "solution")
    _check_paired(batch.rows, solved.rows, "solutions")
    return transform(batch), transform(solved)


def _check_paired(puzzles: _batch.Rows, others: _batch.Rows, noun: str) -> None:
    if len(puzzles) != len(others):
        raise ValueError(f"{len(puzzles)} puzzles, but {len(others)} {noun}")
