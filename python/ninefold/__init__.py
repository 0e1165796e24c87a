"""Solves Sudoku in bulk, one puzzle in each vector lane.

A puzzle is 81 cells with ``.`` or ``0`` for a blank: a string, nine rows of text, or a list.
Functions take one puzzle, a sequence or pandas column of them, or an integer array of shape (N, 81)
or (N, 9, 9), and answer in kind. Those that solve, count or verify also take pencil marks: 729
characters, or an array of shape (N, 81, 9). All use all cores, release the GIL and answer Ctrl-C.
For polars, import `ninefold.polars`.
"""

from ._analysis import canonical, clues, duplicated
from ._fields import fields, rate
from ._files import (
    Summary,
    Totals,
    convert_file,
    count_file,
    describe_file,
    read,
    run_file,
    solve_file,
)
from ._grids import Score, count, generate, score, shuffle, solve, to_array, to_strings, verify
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
