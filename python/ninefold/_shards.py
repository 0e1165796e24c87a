"""The folder `OUTPUT.shards`, where a cluster's finished parts wait to be joined.

`docs/cluster.md` has its format, which every later release must be able to read.
"""

import json
import shutil
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass, field, replace
from pathlib import Path
from typing import Any, BinaryIO

from . import _native
from ._commands import Options
from ._files import Run, Summary
from ._publishing import make_folder, publish, temporary, write_json

VERSION = 2
COMPRESSED = (".gz", ".zst", ".xz")


@dataclass(frozen=True)
class Report:
    summary: Summary
    notices: list[str]
    # Of the part's answers.
    crc32: int
    counts: dict[str, int] = field(default_factory=dict)

    def stored(self) -> dict[str, Any]:
        """With a checksum of its own, since damage can leave valid JSON."""
        fields = {name: it for name, it in asdict(self).items() if it or name != "counts"}
        return {**fields, "check": zlib.crc32(json.dumps(fields).encode())}


@dataclass(frozen=True)
class Shards:
    input: Path
    # The input's length and time of change.
    stamp: tuple[int, int]
    folder: Path
    options: Options
    parts: int
    # In each part's name. The tasks of a cancelled job run on, and may find another job's folder.
    job: str

    @classmethod
    @contextmanager
    def open(
        cls, input: Path, output: Path, options: Options, parts: int | None, usual_parts: int
    ) -> Iterator["Shards"]:
        """Makes the folder, or takes over the one that the same job left, and locks it."""
        folder = output.with_name(output.name + ".shards")
        make_folder(folder, output)
        lock = _native.Lock(str(folder / "lock"))
        try:
            yield cls._take_over(input, folder, options, parts, usual_parts)
        finally:
            lock.release()

    @classmethod
    def _take_over(
        cls, input: Path, folder: Path, options: Options, parts: int | None, usual_parts: int
    ) -> "Shards":
        path, stamp = folder / "manifest.json", _stamp(input)
        is_name_written = options.format == "jsonl" or options.command == "convert"
        ours: dict[str, Any] = {
            "ninefold_shards": VERSION,
            "input": [stamp[0], _crc32(input), str(input) if is_name_written else None],
            "options": options.stored(),
            "parts": parts or usual_parts,
            "job": uuid.uuid4().hex,
        }
        theirs = _manifest(ours, path, parts is not None) if any(folder.glob("*.txt")) else ours
        shards = cls(input, stamp, folder, options, theirs["parts"], theirs.get("job", ours["job"]))
        # Format 1's parts were plain text under any name, and must then be made again.
        if theirs["ninefold_shards"] == 1 and not shards._compression():
            shards._adopt_format_1()
        write_json(path, {**ours, "parts": shards.parts, "job": shards.job})
        return shards

    def _adopt_format_1(self) -> None:
        """Copies each sound part to its new name. The old stay, should this be cut short."""
        for part in range(1, self.parts + 1):
            old = self.folder / f"{part}.txt"
            try:
                stored, answers = json.loads(old.with_suffix(".json").read_text()), old.read_bytes()
                summary, notices = Summary(**stored["summary"]), list(stored["notices"])
                is_sound = len(answers) == stored["bytes"] and b"\0" not in answers
            except (FileNotFoundError, ValueError, KeyError, TypeError):
                continue
            if is_sound and all(isinstance(total, int) for total in astuple(summary)):
                draft = temporary(self.folder)
                draft.write_bytes(answers)
                self._finish(part, draft, Report(summary, notices, 0))

    def _compression(self) -> str:
        """The ending of the output's name, if that compresses it. Archives join as text does."""
        suffix = Path(self.folder.stem).suffix.lower()
        return suffix if suffix in COMPRESSED else ""

    def _path(self, part: int) -> Path:
        return self.folder / f"{part}-{self.job}.txt"

    def report(self, part: int) -> Report | None:
        """None unless the part is finished and sound."""
        try:
            stored = json.loads(self._path(part).with_suffix(".json").read_text())
            summary, crc32 = Summary(**stored["summary"]), _crc32(self._path(part))
            report = Report(summary, stored["notices"], crc32, stored.get("counts", {}))
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None
        return report if report.stored() == stored else None

    def run(self, part: int) -> Report:
        """Runs on a worker. A part may be run twice, even at once, so each run has its own file."""
        if self.input.stat().st_size != self.stamp[0]:
            raise ValueError(f"{self.input} is not the same file on this worker")
        draft, notices = temporary(self.folder).with_suffix(self._compression()), list[str]()
        # Dask runs a task on each of a worker's cores, so one thread is right.
        run = Run([str(self.input)], str(draft), shard=(part, self.parts), threads=1)
        totals, groups = _native.run_file(self.options, run, lambda *_: None, notices.append)
        counts = {name: count for _, group in groups for name, count in group}
        return self._finish(part, draft, Report(Summary(*totals), notices, 0, counts))

    def _finish(self, part: int, draft: Path, report: Report) -> Report:
        report = replace(report, crc32=_crc32(draft))
        publish(draft, self._path(part))
        write_json(self._path(part).with_suffix(".json"), report.stored())
        return report

    def join(self, reports: dict[int, Report], output: Path) -> None:
        if _stamp(self.input) != self.stamp:
            shutil.rmtree(self.folder, ignore_errors=True)
            raise ValueError(f"{self.input} changed during the run")
        joined = temporary(self.folder)
        with joined.open("wb") as whole:
            for part in range(1, self.parts + 1):
                if _crc32(self._path(part), copy_to=whole) != reports[part].crc32:
                    raise OSError(f"{self._path(part)} is damaged; the same call will redo it")
        publish(joined, output)
        # A worker that was taken for lost may still be writing here.
        shutil.rmtree(self.folder, ignore_errors=True)


def _manifest(ours: dict[str, Any], path: Path, same_parts: bool) -> dict[str, Any]:
    """The manifest at `path`, unless it is another job's."""
    try:
        theirs: dict[str, Any] = json.loads(path.read_text())
        keys = ["input", "options", "parts"][: 2 + same_parts]
        if theirs["ninefold_shards"] > VERSION:
            cause = "a newer ninefold wrote it"
        elif key := next((key for key in keys if theirs[key] != ours[key]), None):
            cause = f"it was made with other {key} ({theirs[key]})"
        elif range(theirs["parts"]):
            return theirs
        else:
            cause = "its manifest is damaged"
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        cause = "its manifest is missing or damaged"
    raise ValueError(f"cannot use {path.parent}: {cause}; delete it to start afresh")


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _crc32(path: Path, copy_to: BinaryIO | None = None) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
            if copy_to:
                copy_to.write(block)
    return checksum
