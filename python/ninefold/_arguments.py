"""Checks of the arguments that several functions take."""

import math
import operator
import secrets
from typing import Any, Literal

Errors = Literal["raise", "status"]
Blank = Literal[".", "0"]

_LARGEST = 2**64 - 1


def at_least(least: int, name: str, value: int) -> int:
    number = operator.index(value)
    if not least <= number <= _LARGEST:
        raise ValueError(f"{name} must be from {least} to 2**64 - 1, not {number}")
    return number


def thread_count(threads: int | None) -> int:
    """The native code takes 0 for all cores."""
    return 0 if threads is None else at_least(1, "threads", threads)


def count_limit(limit: int | None) -> int:
    return _LARGEST if limit is None else at_least(1, "limit", limit)


def seed_or_new(seed: int | None) -> int:
    """A new seed comes from the system, since a forked process shares any generator of ours."""
    return secrets.randbits(64) if seed is None else at_least(0, "seed", seed)


def ends(name: str, given: Any, least: Any, most: Any) -> list[Any]:
    """Of a range given as one number, or as a pair with None for an open end."""
    low, high = given if isinstance(given, tuple | list) else (given, given)
    low, high = least if low is None else low, most if high is None else high
    if not least <= low <= high <= most:
        raise ValueError(f"{name} must rise, from {least} to {most} at most, not {given!r}")
    return [low, high]


def clue_range(clues: Any) -> list[int]:
    return [operator.index(end) for end in ends("clues", clues, 0, 81)]


def rating_range(rating: Any) -> list[str | None]:
    """As text, with None for an open end. Rounding forgives a float its last bits, and no more."""
    given = ends("rating", rating, 0, math.inf)
    return [None if end == math.inf else f"{end:.6g}" for end in given]


def one_of(name: str, value: str, *choices: str) -> str:
    if value not in choices:
        raise ValueError(f"{name} is {' or '.join(map(repr, choices))}, not {value!r}")
    return value


def raises(errors: str) -> bool:
    return one_of("errors", errors, "raise", "status") == "raise"


def blank_byte(blank: str) -> int:
    return ord(one_of("blank", blank, ".", "0"))


def column_name(column: str | int | None) -> str | None:
    if isinstance(column, int):
        at_least(1, "column", column)
    return None if column is None else str(column)
