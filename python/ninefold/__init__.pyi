from typing import Any, Literal, TypeVar, overload

import numpy as np
from numpy.typing import NDArray
from pandas import Series

from ._files import Summary, count_file, solve_file

__all__ = ["Summary", "count", "count_file", "generate", "shuffle", "solve", "solve_file", "verify"]

_Strings = list[str] | tuple[str, ...]
_Array = TypeVar("_Array", bound=NDArray[Any])
_Level = Literal["easy", "minimal", "hard"]
_Symmetry = Literal["none", "rotation", "mirror", "diagonal"]

@overload
def solve(
    puzzles: str,
    *,
    unique: bool = False,
    return_status: Literal[False] = False,
    threads: int | None = None,
) -> str | None: ...
@overload
def solve(
    puzzles: str, *, unique: bool = False, return_status: Literal[True], threads: int | None = None
) -> tuple[str | None, str]: ...
@overload
def solve(
    puzzles: _Strings,
    *,
    unique: bool = False,
    return_status: Literal[False] = False,
    threads: int | None = None,
) -> list[str | None]: ...
@overload
def solve(
    puzzles: _Strings,
    *,
    unique: bool = False,
    return_status: Literal[True],
    threads: int | None = None,
) -> tuple[list[str | None], list[str]]: ...
@overload
def solve(
    puzzles: Series[Any],
    *,
    unique: bool = False,
    return_status: Literal[False] = False,
    threads: int | None = None,
) -> Series[Any]: ...
@overload
def solve(
    puzzles: Series[Any],
    *,
    unique: bool = False,
    return_status: Literal[True],
    threads: int | None = None,
) -> tuple[Series[Any], Series[str]]: ...
@overload
def solve(
    puzzles: _Array,
    *,
    unique: bool = False,
    return_status: Literal[False] = False,
    threads: int | None = None,
) -> _Array: ...
@overload
def solve(
    puzzles: _Array,
    *,
    unique: bool = False,
    return_status: Literal[True],
    threads: int | None = None,
) -> tuple[_Array, NDArray[np.str_]]: ...
@overload
def count(puzzles: str, *, limit: int | None = 1_000_000, threads: int | None = None) -> int: ...
@overload
def count(
    puzzles: _Strings, *, limit: int | None = 1_000_000, threads: int | None = None
) -> list[int]: ...
@overload
def count(
    puzzles: Series[Any], *, limit: int | None = 1_000_000, threads: int | None = None
) -> Series[int]: ...
@overload
def count(
    puzzles: NDArray[Any], *, limit: int | None = 1_000_000, threads: int | None = None
) -> NDArray[np.int64]: ...
@overload
def verify(puzzles: str, answers: object, *, threads: int | None = None) -> bool: ...
@overload
def verify(puzzles: _Strings, answers: object, *, threads: int | None = None) -> list[bool]: ...
@overload
def verify(
    puzzles: Series[Any], answers: object, *, threads: int | None = None
) -> Series[bool]: ...
@overload
def verify(
    puzzles: NDArray[Any], answers: object, *, threads: int | None = None
) -> NDArray[np.bool_]: ...
@overload
def generate(
    n: int,
    *,
    seed: int | None = None,
    level: _Level = "minimal",
    symmetry: _Symmetry = "none",
    as_array: Literal[False] = False,
    threads: int | None = None,
) -> list[str]: ...
@overload
def generate(
    n: int,
    *,
    seed: int | None = None,
    level: _Level = "minimal",
    symmetry: _Symmetry = "none",
    as_array: Literal[True],
    threads: int | None = None,
) -> NDArray[np.uint8]: ...
@overload
def shuffle(puzzles: str, *, seed: int | None = None, threads: int | None = None) -> str: ...
@overload
def shuffle(
    puzzles: str, *, seed: int | None = None, copies: int, threads: int | None = None
) -> str | list[str]: ...
@overload
def shuffle(
    puzzles: _Strings, *, seed: int | None = None, copies: int = 1, threads: int | None = None
) -> list[str]: ...
@overload
def shuffle(
    puzzles: Series[Any], *, seed: int | None = None, copies: int = 1, threads: int | None = None
) -> Series[str]: ...
@overload
def shuffle(
    puzzles: _Array, *, seed: int | None = None, copies: int = 1, threads: int | None = None
) -> _Array: ...
@overload
def shuffle(
    puzzles: object,
    solutions: object,
    *,
    seed: int | None = None,
    copies: int = 1,
    threads: int | None = None,
) -> tuple[Any, Any]: ...
