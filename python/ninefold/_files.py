"""The full pipeline, from a file to a file."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from tqdm.auto import tqdm

from . import _native
from ._arguments import at_least, count_limit, thread_count

PathLike = str | os.PathLike[str]
Format = Literal["line", "grid", "pretty", "append", "jsonl"]
OnProgress = Callable[[int, float | None], object]

log = logging.getLogger("ninefold")


@dataclass(frozen=True)
class Summary:
    """How many records a file had, and how many of them got no single solution."""

    puzzles: int
    unsolvable: int
    multiple: int
    invalid: int


@dataclass(frozen=True)
class Options:
    """All that decides the output. Shard folders store these fields by name."""

    # None to solve.
    limit: int | None
    unique: bool
    format: str
    column: str | None

    @classmethod
    def of(
        cls, limit: int | None, unique: bool, format: str, column: str | int | None
    ) -> "Options":
        if isinstance(column, int):
            at_least(1, "column", column)
        return cls(limit, bool(unique), format, None if column is None else str(column))


def solve_file(
    input: PathLike,
    output: PathLike,
    *,
    unique: bool = False,
    format: Format = "line",
    column: str | int | None = None,
    shard: tuple[int, int] | None = None,
    resume: bool = False,
    threads: int | None = None,
    progress: bool | OnProgress = False,
) -> Summary:
    """Does what `ninefold solve INPUT -o OUTPUT` does, with the same options.

    `column` is a header or a place from 1, and `shard` is (i, n). `progress` is True for a bar, or
    a function of the puzzles done and the share done, which is None for an archive. Invalid records
    are answered `invalid`, and the first ten are logged as warnings to the logger "ninefold".
    """
    return _run(
        input, output, Options.of(None, unique, format, column), shard, resume, threads, progress
    )


def count_file(
    input: PathLike,
    output: PathLike,
    *,
    limit: int | None = 1_000_000,
    format: Format = "line",
    column: str | int | None = None,
    shard: tuple[int, int] | None = None,
    resume: bool = False,
    threads: int | None = None,
    progress: bool | OnProgress = False,
) -> Summary:
    """Does what `ninefold count INPUT -o OUTPUT` does. The options are as for `solve_file`."""
    return _run(
        input,
        output,
        Options.of(count_limit(limit), False, format, column),
        shard,
        resume,
        threads,
        progress,
    )


def _run(
    input: PathLike,
    output: PathLike,
    options: Options,
    shard: tuple[int, int] | None,
    resume: bool,
    threads: int | None,
    progress: bool | OnProgress,
) -> Summary:
    paths, cores = (os.fspath(input), os.fspath(output)), thread_count(threads)
    with reporting(progress) as report:
        summary = Summary(
            *_native.run_file(paths, options, shard, resume, cores, (report, log.warning))
        )
        report(summary.puzzles, 1.0)
    return summary


@contextmanager
def reporting(progress: bool | OnProgress) -> Iterator[OnProgress]:
    """The user's function, or one that moves a bar."""
    if callable(progress):
        yield progress
        return
    if not progress:
        yield lambda *_: None
        return
    # tqdm's own lock is multiprocessing's, and making one fixes that module's start method.
    bar_class: Any = type("Bar", (tqdm,), {"_lock": getattr(tqdm, "_lock", threading.RLock())})
    with bar_class(unit=" puzzles", unit_scale=True) as bar:

        def move(puzzles: int, share: float | None) -> None:
            # The number of puzzles is known only at the end, so it is estimated from the bytes.
            bar.total = round(puzzles / share) if share else None
            bar.update(puzzles - bar.n)

        yield move
