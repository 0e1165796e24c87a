"""Makes files appear whole, and no more open than those that they replace."""

import json
import os
import stat
import uuid
from contextlib import suppress
from pathlib import Path


def temporary(folder: Path) -> Path:
    return folder / f"tmp-{uuid.uuid4().hex}"


def publish(draft: Path, path: Path) -> None:
    """Makes a file appear whole or not at all, even if its machine is lost a moment later."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    with suppress(FileNotFoundError):
        draft.chmod(_inherited_mode(draft, path.stat()))
    draft.replace(path)


def write_json(path: Path, value: object) -> None:
    draft = temporary(path.parent)
    draft.write_text(json.dumps(value) + "\n")
    publish(draft, path)


def make_folder(folder: Path, output: Path) -> None:
    """Makes a folder that only those who may read `output`, if it exists, can enter."""
    if not output.exists():
        folder.mkdir(exist_ok=True)
        return
    folder.mkdir(mode=0o700, exist_ok=True)
    with suppress(PermissionError):
        mode = _inherited_mode(folder, output.stat()) & 0o666
        folder.chmod(0o700 | mode | (mode & 0o44) >> 2)


def _inherited_mode(path: Path, earlier: os.stat_result) -> int:
    """Gives `path` the group of `earlier`. Returns its mode, less what would serve someone else."""
    with suppress(OSError, AttributeError):
        os.chown(path, -1, earlier.st_gid)
    ours, mode = path.stat(), stat.S_IMODE(earlier.st_mode)
    if ours.st_uid != earlier.st_uid:
        mode &= ~(stat.S_ISUID | stat.S_ISGID)
    if ours.st_gid != earlier.st_gid:
        everyones = mode >> 3 & mode & 0o7
        mode = mode & ~(stat.S_ISGID | 0o77) | everyones << 3 | everyones
    return mode
