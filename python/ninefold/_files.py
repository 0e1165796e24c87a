"""Files: read into memory, or run through the full pipeline to another file."""

import logging
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any, Literal

from tqdm.auto import tqdm

from . import _native
from ._arguments import Blank, Errors, column_name, count_limit, raises, thread_count
from ._commands import Options, PathLike, paths, with_commas
from ._values import Parsed

Format = Literal["line", "grid", "pretty", "append", "jsonl", "csv", "tsv", "parquet", "npy"]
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
class Totals(Summary):
    """A summary with a command's own totals: the scores of `verify`, or what `dedupe` found."""

    counts: dict[str, int]


@dataclass(frozen=True)
class Run:
    """What one run reads and writes, and how."""

    inputs: list[str]
    output: str | None
    member: str | None = None
    shard: tuple[int, int] | None = None
    resume: bool = False
    threads: int = 0


def read(
    path: PathLike,
    *,
    as_array: bool = True,
    column: str | int | None = None,
    member: str | None = None,
    errors: Errors = "raise",
) -> Any:
    """Returns the puzzles of any file that the command reads: a uint8 array (N, 81), or strings.

    `column` is a header or a place from 1, and `member` a file in an archive. An invalid record
    raises ValueError. With `errors="status"` it gets a row of zeros or None, and a warning is
    logged.
    """
    parsed = Parsed(
        *_native.read_file(os.fspath(path), column_name(column), member, not raises(errors))
    )
    if parsed.fault:
        log.warning("%s; invalid records: %d", parsed.fault[1], parsed.is_bad.sum())
    return parsed.rows if as_array else _native.to_strings(parsed.rows, parsed.blanks(ord(".")))


def solve_file(
    input: PathLike,
    output: PathLike,
    *,
    unique: bool = False,
    format: Format | None = None,
    column: str | int | None = None,
    member: str | None = None,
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
    run = Run([os.fspath(input)], os.fspath(output), member, shard, resume, thread_count(threads))
    return _run(Options.of("solve", format, column, unique=unique), run, progress)[0]


def count_file(
    input: PathLike,
    output: PathLike,
    *,
    limit: int | None = 1_000_000,
    format: Format | None = None,
    column: str | int | None = None,
    member: str | None = None,
    shard: tuple[int, int] | None = None,
    resume: bool = False,
    threads: int | None = None,
    progress: bool | OnProgress = False,
) -> Summary:
    """Does what `ninefold count INPUT -o OUTPUT` does. The options are as for `solve_file`."""
    run = Run([os.fspath(input)], os.fspath(output), member, shard, resume, thread_count(threads))
    return _run(Options.of("count", format, column, limit=limit), run, progress)[0]


def convert_file(
    input: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    fields: str | Iterable[str] = "puzzle",
    blank: Blank = ".",
    limit: int | None = 1_000_000,
    format: Format | None = None,
    column: str | int | None = None,
    member: str | None = None,
    shard: tuple[int, int] | None = None,
    resume: bool = False,
    threads: int | None = None,
    progress: bool | OnProgress = False,
) -> Summary:
    """Does what `ninefold convert INPUT… -o OUTPUT` does.

    `input` is one path or several, and `fields` a list of names, or one string with commas. The
    other options are as for `solve_file`.
    """
    options = Options.of("convert", format, column, fields=fields, blank=blank, limit=limit)
    run = Run(paths(input), os.fspath(output), member, shard, resume, thread_count(threads))
    return _run(options, run, progress)[0]


def run_file(
    command: str,
    input: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    format: Format | None = None,
    column: str | int | None = None,
    member: str | None = None,
    shard: tuple[int, int] | None = None,
    resume: bool = False,
    threads: int | None = None,
    progress: bool | OnProgress = False,
    **options: Any,
) -> Totals:
    """Does what `ninefold COMMAND INPUT… -o OUTPUT` does, for any command that answers a file.

    `options` are the command's own flags, as in `keep="unique"`, `clues=(22, 25)` or
    `against=[paths]`. The others are as for `solve_file`.
    """
    run = Run(paths(input), os.fspath(output), member, shard, resume, thread_count(threads))
    summary, counts = _run(Options.of(command, format, column, **options), run, progress)
    return Totals(**asdict(summary), counts=counts.get("", {}))


def describe_file(
    input: PathLike | Iterable[PathLike],
    *,
    fields: str | Iterable[str] = "status,clues",
    limit: int | None = 1_000_000,
    column: str | int | None = None,
    member: str | None = None,
    threads: int | None = None,
    progress: bool | OnProgress = False,
) -> dict[str, dict[str, int]]:
    """Returns, for each field, how many records have each value, as `ninefold describe` counts.

    Values are text, and "" stands for none. The options are as for `convert_file`.
    """
    own = {"fields": with_commas(fields), "limit": count_limit(limit)}
    options = Options(None, False, None, column_name(column), "describe", own)
    return _run(options, Run(paths(input), None, member, threads=thread_count(threads)), progress)[
        1
    ]


def _run(
    options: Options, run: Run, progress: bool | OnProgress
) -> tuple[Summary, dict[str, dict[str, int]]]:
    if not run.inputs:
        raise ValueError("there is no input")
    with reporting(progress) as report:
        totals, counts = _native.run_file(options, run, report, log.warning)
        report(totals[0], 1.0)
    return Summary(*totals), {name: dict(group) for name, group in counts}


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
