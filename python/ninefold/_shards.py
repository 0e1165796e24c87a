"""The folder `OUTPUT.shards`, where a cluster's finished parts wait to be joined.

`docs/cluster.md` has its format, which every later release must be able to read.
"""

import json
import os
import shutil
import uuid
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from . import _native
from ._files import Options, Summary

VERSION = 1


@dataclass(frozen=True)
class Report:
    summary: Summary
    notices: list[str]


@dataclass(frozen=True)
class Shards:
    input: Path
    input_bytes: int
    folder: Path
    options: Options
    parts: int

    @classmethod
    def open(
        cls, input: Path, output: Path, options: Options, parts: int | None, usual_parts: int
    ) -> "Shards":
        """Makes the folder, or takes over the one that the same job left."""
        folder = output.with_name(output.name + ".shards")
        path, size = folder / "manifest.json", input.stat().st_size
        ours: dict[str, Any] = {
            "ninefold_shards": VERSION,
            # The name is part of jsonl's output.
            "input": [size, _checksum(input), str(input) if options.format == "jsonl" else None],
            "options": asdict(options),
            "parts": parts or usual_parts,
        }
        folder.mkdir(exist_ok=True)
        if all(entry.name.startswith(("manifest.json", "tmp-")) for entry in folder.iterdir()):
            _write_json(path, ours)
        elif cause := _difference(ours, path, same_parts=parts is not None):
            raise ValueError(f"cannot use {folder}: {cause}; delete it to start afresh")
        return cls(input, size, folder, options, json.loads(path.read_text())["parts"])

    def report(self, part: int) -> Report | None:
        """None unless the part is finished and whole."""
        try:
            stored = json.loads((self.folder / f"{part}.json").read_text())
            is_whole = (self.folder / f"{part}.txt").stat().st_size == stored["bytes"]
            return Report(Summary(**stored["summary"]), stored["notices"]) if is_whole else None
        except (FileNotFoundError, ValueError, KeyError):
            return None

    def run(self, part: int) -> Report:
        """Runs on a worker. A part may be run twice, even at once, so each run has its own file."""
        if self.input.stat().st_size != self.input_bytes:
            raise ValueError(f"{self.input} is not the same file on this worker")
        answers, notices = _temporary(self.folder), list[str]()
        # Dask runs a task on each of a worker's cores, so one thread is right.
        paths, callbacks = (str(self.input), str(answers)), (lambda *_: None, notices.append)
        totals = _native.run_file(paths, self.options, (part, self.parts), False, 1, callbacks)
        report, size = Report(Summary(*totals), notices), answers.stat().st_size
        _publish(answers, self.folder / f"{part}.txt")
        _write_json(self.folder / f"{part}.json", {"bytes": size, **asdict(report)})
        return report

    def join(self, output: Path) -> None:
        joined = _temporary(self.folder)
        with joined.open("wb") as whole:
            for part in range(1, self.parts + 1):
                with (self.folder / f"{part}.txt").open("rb") as answers:
                    shutil.copyfileobj(answers, whole, 1 << 20)
        _publish(joined, output)
        # A worker that was taken for lost may still be writing here.
        shutil.rmtree(self.folder, ignore_errors=True)


def _difference(ours: dict[str, Any], manifest: Path, same_parts: bool) -> str | None:
    try:
        theirs = json.loads(manifest.read_text())
        if theirs["ninefold_shards"] > VERSION:
            return "a newer ninefold wrote it"
        for key in ["input", "options", "parts"][: 2 + same_parts]:
            if theirs[key] != ours[key]:
                return f"it was made with other {key} ({theirs[key]})"
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return "its manifest is missing or damaged"
    return None


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _temporary(folder: Path) -> Path:
    return folder / f"tmp-{uuid.uuid4().hex}"


def _publish(temporary: Path, path: Path) -> None:
    """Makes a file appear whole or not at all, even if its machine is lost a moment later."""
    with temporary.open("r+b") as file:
        os.fsync(file.fileno())
    temporary.replace(path)


def _write_json(path: Path, value: object) -> None:
    temporary = _temporary(path.parent)
    temporary.write_text(json.dumps(value) + "\n")
    _publish(temporary, path)
