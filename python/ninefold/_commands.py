"""Each command's own options, checked and put as the native code and shard folders take them."""

import os
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from ._arguments import at_least, clue_range, column_name, count_limit, one_of, rating_range

PathLike = str | os.PathLike[str]


def paths(given: PathLike | Iterable[PathLike]) -> list[str]:
    return [os.fspath(it) for it in ([given] if isinstance(given, str | os.PathLike) else given)]


def with_commas(names: str | Iterable[str]) -> str:
    return names if isinstance(names, str) else ",".join(names)


_CHECKS: dict[str, Callable[[Any], Any]] = {
    "add": lambda add: at_least(0, "add", add),
    "against": paths,
    "answers": os.fspath,
    "blank": lambda blank: one_of("blank", blank, ".", "0"),
    "by": with_commas,
    "clues": clue_range,
    "copies": lambda copies: at_least(1, "copies", copies),
    "exact": bool,
    "extract": bool,
    "fields": with_commas,
    "keep": with_commas,
    "limit": count_limit,
    "minimal": bool,
    "rating": rating_range,
    "remove": lambda remove: at_least(0, "remove", remove),
    "seed": lambda seed: at_least(0, "seed", seed),
    "solution_column": column_name,
    "unique": bool,
}

_OPTIONS = {
    "solve": ["unique"],
    "count": ["limit"],
    "filter": ["keep", "clues", "rating", "minimal"],
    "verify": ["answers", "solution_column", "extract", "by"],
    "convert": ["fields", "blank", "limit"],
    "canon": [],
    "rate": [],
    "minimize": ["seed"],
    "solutions": ["limit"],
    "neighbors": ["remove", "add"],
    "dedupe": ["against", "exact", "keep"],
    "shuffle": ["seed", "copies", "solution_column"],
}


@dataclass(frozen=True)
class Options:
    """All that decides the output. Shard folders store these fields by name."""

    # None to solve.
    limit: int | None
    unique: bool
    # None leaves it to the output's name.
    format: str | None
    column: str | None
    # Any but solve and count.
    command: str | None = None
    arguments: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls, command: str, format: str | None, column: str | int | None, /, **given: Any
    ) -> "Options":
        known = _OPTIONS[one_of("command", command, *_OPTIONS)]
        if unknown := [name for name in given if name not in known]:
            raise TypeError(f"{command} has no option {unknown[0]}; its own are {known}")
        own = {
            name: _CHECKS[name](value)
            for name, value in given.items()
            if value is not None or name == "limit"
        }
        if command == "shuffle" and "seed" not in own:
            raise TypeError("shuffle needs a seed, so that its shards and resumed runs agree")
        if command == "filter" and all(value is False for value in own.values()):
            raise TypeError(f"filter needs one of {known}")
        if command in ("solve", "count"):
            limit = own.get("limit", 1_000_000) if command == "count" else None
            return cls(limit, own.get("unique", False), format, column_name(column))
        return cls(None, False, format, column_name(column), command, own)

    def stored(self) -> dict[str, Any]:
        later = () if self.command else ("command", "arguments")
        return {name: value for name, value in asdict(self).items() if name not in later}
