"""Checks of the numbers that several functions take."""

import operator
import secrets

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
