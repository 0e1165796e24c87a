"""Runs one file across the machines of a Dask cluster. Needs `pip install "ninefold[cluster]"`.

The input and the output's folder must be on storage that the client and every worker see at the
same paths. Finished shards wait in `OUTPUT.shards`, so after a crash the same call redoes only the
missing ones.
"""

import os
from collections import Counter
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

try:
    from distributed import Client, as_completed
except ImportError as error:
    raise ImportError('ninefold.cluster needs Dask: pip install "ninefold[cluster]"') from error

from ._arguments import at_least
from ._commands import Options, PathLike
from ._files import Format, OnProgress, Summary, Totals, log, reporting
from ._shards import COMPRESSED, Report, Shards

__all__ = ["count_file", "run_file", "solve_file"]

# Many shards even out slow workers and make a lost one cheap.
_SHARDS_PER_THREAD = 8
_LARGEST_SHARD = 64 << 20
# Of a cluster whose workers have yet to arrive.
_THREADS_TO_EXPECT = 16
_MOST_NOTICES = 10


def solve_file(
    client: Client,
    input: PathLike,
    output: PathLike,
    *,
    unique: bool = False,
    format: Format = "line",
    column: str | int | None = None,
    shards: int | None = None,
    progress: bool | OnProgress = True,
) -> Summary:
    """Writes the same bytes as `ninefold.solve_file`, using the workers of `client`.

    The input is a plain file with one puzzle a line. It is cut into `shards` parts: by default
    enough for the cluster and the file, or as many as an unfinished run had.
    """
    options = Options.of("solve", format, column, unique=unique)
    return _run(client, input, output, options, shards, progress)[0]


def count_file(
    client: Client,
    input: PathLike,
    output: PathLike,
    *,
    limit: int | None = 1_000_000,
    format: Format = "line",
    column: str | int | None = None,
    shards: int | None = None,
    progress: bool | OnProgress = True,
) -> Summary:
    """Writes the same bytes as `ninefold.count_file`. The options are as for `solve_file`."""
    options = Options.of("count", format, column, limit=limit)
    return _run(client, input, output, options, shards, progress)[0]


def run_file(
    client: Client,
    command: str,
    input: PathLike,
    output: PathLike,
    *,
    format: Format | None = None,
    column: str | int | None = None,
    shards: int | None = None,
    progress: bool | OnProgress = True,
    **options: Any,
) -> Totals:
    """Writes the same bytes as `ninefold.run_file`, for any command that can be sharded."""
    if command == "dedupe" or options.get("answers") is not None:
        raise ValueError(f"this {command} cannot be sharded: it depends on all earlier records")
    settled = Options.of(command, format or _named_format(command, output), column, **options)
    summary, counts = _run(client, input, output, settled, shards, progress)
    return Totals(**asdict(summary), counts=counts)


def _named_format(command: str, output: PathLike) -> str:
    """What the output's name chooses, since the parts have other names."""
    path = Path(os.fspath(output).lower())
    ending = (Path(path.stem) if path.suffix in COMPRESSED else path).suffix[1:]
    is_fixed = command in ("solve", "count", "verify", "filter", "shuffle")
    return ending if ending in ("csv", "tsv", "jsonl") and not is_fixed else "line"


def _run(
    client: Client,
    input: PathLike,
    output: PathLike,
    options: Options,
    parts: int | None,
    progress: bool | OnProgress,
) -> tuple[Summary, dict[str, int]]:
    # Workers have working directories of their own.
    source, target = Path(input).absolute(), Path(output).resolve()
    if {options.format, target.suffix[1:].lower()} & {"parquet", "npy"}:
        raise ValueError("shards join only as text: write CSV, and then use ninefold.convert_file")
    size = source.stat().st_size
    if not source.is_file():
        raise ValueError(f"{source}: a shard needs a plain file")
    if target.exists() and (target.samefile(source) or not target.is_file()):
        raise ValueError(f"cannot write {target}: it is the input, or not a regular file")
    if target.exists() and not target.stat().st_mode & 0o222:
        log.warning("%s is read-only, and will be replaced", target)
    threads = sum(client.nthreads().values()) or _THREADS_TO_EXPECT  # type: ignore[no-untyped-call]
    usual_parts = max(_SHARDS_PER_THREAD * threads, 1 + size // _LARGEST_SHARD)
    parts = None if parts is None else at_least(1, "shards", parts)
    with Shards.open(source, target, options, parts, usual_parts) as shards:
        reports = _finish_parts(client, shards, progress)
        shards.join(reports, target)
    ordered = [reports[part] for part in sorted(reports)]
    for notice in [notice for report in ordered for notice in report.notices][:_MOST_NOTICES]:
        log.warning(notice)
    counts = Counter[str]()
    for report in ordered:
        counts.update(report.counts)
    totals = map(sum, zip(*(astuple(report.summary) for report in ordered), strict=True))
    return Summary(*totals), dict(counts)


def _finish_parts(client: Client, shards: Shards, progress: bool | OnProgress) -> dict[int, Report]:
    reports = {
        part: report for part in range(1, shards.parts + 1) if (report := shards.report(part))
    }
    missing = [part for part in range(1, shards.parts + 1) if part not in reports]
    # Dask itself runs a task again when its worker is lost. Retries are for storage that hiccups.
    futures = dict(
        zip(client.map(shards.run, missing, pure=False, retries=2), missing, strict=True)
    )
    try:
        with reporting(progress) as show:
            puzzles = sum(report.summary.puzzles for report in reports.values())
            show(puzzles, len(reports) / shards.parts)
            for future in as_completed(futures, loop=client.loop):  # type: ignore[no-untyped-call]
                reports[futures[future]] = report = future.result()
                # Or Dask would compute the result again, should the worker that holds it be lost.
                future.release()
                puzzles += report.summary.puzzles
                show(puzzles, len(reports) / shards.parts)
    finally:
        client.cancel(list(futures))  # type: ignore[no-untyped-call]

    return reports
