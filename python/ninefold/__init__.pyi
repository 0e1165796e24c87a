from typing import Any, Literal, TypeVar, overload

import numpy as np
from numpy.typing import NDArray
from pandas import Series

from ._analysis import canonical, clues, duplicated
from ._arguments import Blank, Errors
from ._commands import PathLike
from ._fields import fields, rate
from ._files import Summary, Totals, convert_file, count_file, describe_file, run_file, solve_file
from ._grids import Score, score, to_array
from ._searches import is_minimal, minimize, neighbors, solutions

__all__ = [
    "Score",
    "Summary",
    "Totals",
    "canonical",
    "clues",
    "convert_file",
    "count",
    "count_file",
    "describe_file",
    "duplicated",
    "fields",
    "generate",
    "is_minimal",
    "minimize",
    "neighbors",
    "rate",
    "read",
    "run_file",
    "score",
    "shuffle",
    "solutions",
    "solve",
    "solve_file",
    "to_array",
    "to_strings",
    "verify",
]

_Strings = list[str] | list[str | None] | tuple[str | None, ...]
# Lists of cells, or of rows or grids of them.
_Nested = list[int] | list[list[Any]]
_Array = TypeVar("_Array", bound=NDArray[Any])
_Range = float | tuple[float | None, float | None] | None
_Level = Literal["easy", "minimal", "hard"]
_Symmetry = Literal["none", "rotation", "mirror", "diagonal"]

@overload
def solve(
    puzzles: str,
    *,
    unique: bool = False,
    return_status: Literal[False] = False,
    errors: Errors = "raise",
    threads: int | None = None,
) -> str | None: ...
@overload
def solve(
    puzzles: str,
    *,
    unique: bool = False,
    return_status: Literal[True],
    errors: Errors = "raise",
    threads: int | None = None,
) -> tuple[str | None, str]: ...
@overload
def solve(
    puzzles: _Strings,
    *,
    unique: bool = False,
    return_status: Literal[False] = False,
    errors: Errors = "raise",
    threads: int | None = None,
) -> list[str | None]: ...
@overload
def solve(
    puzzles: _Strings,
    *,
    unique: bool = False,
    return_status: Literal[True],
    errors: Errors = "raise",
    threads: int | None = None,
) -> tuple[list[str | None], list[str]]: ...
@overload
def solve(
    puzzles: Series[Any],
    *,
    unique: bool = False,
    return_status: Literal[False] = False,
    errors: Errors = "raise",
    threads: int | None = None,
) -> Series[Any]: ...
@overload
def solve(
    puzzles: Series[Any],
    *,
    unique: bool = False,
    return_status: Literal[True],
    errors: Errors = "raise",
    threads: int | None = None,
) -> tuple[Series[Any], Series[str]]: ...
@overload
def solve(
    puzzles: _Array,
    *,
    unique: bool = False,
    return_status: Literal[False] = False,
    errors: Errors = "raise",
    threads: int | None = None,
) -> _Array: ...
@overload
def solve(
    puzzles: _Array,
    *,
    unique: bool = False,
    return_status: Literal[True],
    errors: Errors = "raise",
    threads: int | None = None,
) -> tuple[_Array, NDArray[np.str_]]: ...
@overload
def solve(
    puzzles: _Nested,
    *,
    unique: bool = False,
    return_status: bool = False,
    errors: Errors = "raise",
    threads: int | None = None,
) -> Any: ...
@overload
def count(
    puzzles: _Nested,
    *,
    limit: int | None = 1_000_000,
    errors: Errors = "raise",
    threads: int | None = None,
) -> Any: ...
@overload
def count(
    puzzles: str,
    *,
    limit: int | None = 1_000_000,
    errors: Errors = "raise",
    threads: int | None = None,
) -> int: ...
@overload
def count(
    puzzles: _Strings,
    *,
    limit: int | None = 1_000_000,
    errors: Errors = "raise",
    threads: int | None = None,
) -> list[int]: ...
@overload
def count(
    puzzles: Series[Any],
    *,
    limit: int | None = 1_000_000,
    errors: Errors = "raise",
    threads: int | None = None,
) -> Series[int]: ...
@overload
def count(
    puzzles: NDArray[Any],
    *,
    limit: int | None = 1_000_000,
    errors: Errors = "raise",
    threads: int | None = None,
) -> NDArray[np.int64]: ...
@overload
def verify(
    puzzles: _Nested,
    answers: object,
    *,
    extract: bool = False,
    errors: Errors = "raise",
    threads: int | None = None,
) -> Any: ...
@overload
def verify(
    puzzles: str,
    answers: object,
    *,
    extract: bool = False,
    errors: Errors = "raise",
    threads: int | None = None,
) -> bool: ...
@overload
def verify(
    puzzles: _Strings,
    answers: object,
    *,
    extract: bool = False,
    errors: Errors = "raise",
    threads: int | None = None,
) -> list[bool]: ...
@overload
def verify(
    puzzles: Series[Any],
    answers: object,
    *,
    extract: bool = False,
    errors: Errors = "raise",
    threads: int | None = None,
) -> Series[bool]: ...
@overload
def verify(
    puzzles: NDArray[Any],
    answers: object,
    *,
    extract: bool = False,
    errors: Errors = "raise",
    threads: int | None = None,
) -> NDArray[np.bool_]: ...
@overload
def generate(
    n: int,
    *,
    seed: int | None = None,
    level: _Level | None = None,
    symmetry: _Symmetry = "none",
    clues: _Range = None,
    rating: _Range = None,
    solutions: Literal[False] = False,
    as_array: Literal[False] = False,
    threads: int | None = None,
) -> list[str]: ...
@overload
def generate(
    n: int,
    *,
    seed: int | None = None,
    level: _Level | None = None,
    symmetry: _Symmetry = "none",
    clues: _Range = None,
    rating: _Range = None,
    solutions: Literal[False] = False,
    as_array: Literal[True],
    threads: int | None = None,
) -> NDArray[np.uint8]: ...
@overload
def generate(
    n: int,
    *,
    seed: int | None = None,
    level: _Level | None = None,
    symmetry: _Symmetry = "none",
    clues: _Range = None,
    rating: _Range = None,
    solutions: Literal[True],
    as_array: bool = False,
    threads: int | None = None,
) -> tuple[Any, Any]: ...
@overload
def shuffle(
    puzzles: str, *, seed: int | None = None, errors: Errors = "raise", threads: int | None = None
) -> str: ...
@overload
def shuffle(
    puzzles: str,
    *,
    seed: int | None = None,
    copies: int,
    errors: Errors = "raise",
    threads: int | None = None,
) -> str | list[str]: ...
@overload
def shuffle(
    puzzles: _Strings,
    *,
    seed: int | None = None,
    copies: int = 1,
    errors: Errors = "raise",
    threads: int | None = None,
) -> list[str]: ...
@overload
def shuffle(
    puzzles: Series[Any],
    *,
    seed: int | None = None,
    copies: int = 1,
    errors: Errors = "raise",
    threads: int | None = None,
) -> Series[str]: ...
@overload
def shuffle(
    puzzles: _Array,
    *,
    seed: int | None = None,
    copies: int = 1,
    errors: Errors = "raise",
    threads: int | None = None,
) -> _Array: ...
@overload
def shuffle(
    puzzles: object,
    solutions: object,
    *,
    seed: int | None = None,
    copies: int = 1,
    errors: Errors = "raise",
    threads: int | None = None,
) -> tuple[Any, Any]: ...
@overload
def shuffle(
    puzzles: _Nested,
    *,
    seed: int | None = None,
    copies: int = 1,
    errors: Errors = "raise",
    threads: int | None = None,
) -> NDArray[np.int64]: ...
def to_strings(grids: object, *, blank: Blank = ".", errors: Errors = "raise") -> Any: ...
@overload
def read(
    path: PathLike,
    *,
    as_array: Literal[True] = True,
    column: str | int | None = None,
    member: str | None = None,
    errors: Errors = "raise",
) -> NDArray[np.uint8]: ...
@overload
def read(
    path: PathLike,
    *,
    as_array: Literal[False],
    column: str | int | None = None,
    member: str | None = None,
    errors: Errors = "raise",
) -> list[str | None]: ...
