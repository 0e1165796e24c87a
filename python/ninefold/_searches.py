"""The functions that make many small searches of each puzzle."""

from collections.abc import Iterator
from typing import Any

from . import _batch, _native
from ._arguments import Errors, at_least, count_limit, raises, thread_count
from ._fields import columns
from ._values import Parsed, Rows

_LARGEST_BLOCK = 4096


def minimize_rows(puzzles: Parsed, seed: int | None, threads: int | None) -> Rows:
    fixed = None if seed is None else at_least(0, "seed", seed)
    return _native.minimize(puzzles.rows, fixed, thread_count(threads))


def minimize(
    puzzles: Any, *, seed: int | None = None, errors: Errors = "raise", threads: int | None = None
) -> Any:
    """Returns each puzzle less the clues it can spare, tried in reading order or in a seeded one.

    A puzzle with no single solution gets None or zeros, and with `errors="status"` so does a bad
    one.
    """
    batch = _batch.read(puzzles, "puzzle", raises(errors))
    return batch.grids_if_any(minimize_rows(batch.parsed, seed, threads))


def is_minimal(puzzles: Any, *, errors: Errors = "raise", threads: int | None = None) -> Any:
    """Returns whether each puzzle has one solution and no clue to spare.

    With `errors="status"`, a bad or missing puzzle gets False.
    """
    batch = _batch.read(puzzles, "puzzle", raises(errors))
    return batch.values(columns(batch.parsed, ["minimal"], threads=threads)[0])


def solutions(
    puzzles: Any, *, limit: int | None = None, errors: Errors = "raise", threads: int | None = None
) -> Iterator[Any]:
    """Yields every solution of one puzzle, or for several, pairs of an index and a solution.

    They are found as they are asked for, up to `limit` for each puzzle. With `errors="status"`, a
    bad or missing puzzle has none.
    """
    batch = _batch.read(puzzles, "puzzle", raises(errors), "puzzle")
    most = count_limit(limit)
    return _each(_native.Lists.solutions(batch.parsed.sound(), most, thread_count(threads)), batch)


def neighbors(
    puzzles: Any,
    *,
    remove: int = 1,
    add: int = 1,
    errors: Errors = "raise",
    threads: int | None = None,
) -> Iterator[Any]:
    """Yields every other puzzle with one solution that has so many givens removed, then added.

    They come as `solutions` do. A new given may fill an emptied cell, with another digit.
    """
    batch = _batch.read(puzzles, "puzzle", raises(errors))
    steps = at_least(0, "remove", remove), at_least(0, "add", add)
    return _each(
        _native.Lists.neighbors(batch.parsed.sound(), *steps, thread_count(threads)), batch
    )


def _each(lists: _native.Lists, batch: _batch.Batch) -> Iterator[Any]:
    # Blocks start small, so that the first grid does not wait for thousands.
    size, places = 1, (~batch.parsed.is_bad).nonzero()[0]
    while (block := lists.take(size))[0]:
        grids = batch.listed(block[1])
        yield from grids if batch.is_single else zip(places[block[0]].tolist(), grids, strict=True)
        size = min(2 * size, _LARGEST_BLOCK)
