"""Solves Sudoku in bulk, one puzzle in each vector lane.

A puzzle is a string of 81 cells with ``.`` or ``0`` for a blank, or 81 integers with 0 for a blank.
Functions take one string, a sequence or pandas column of strings, or an integer array of shape
(N, 81) or (N, 9, 9), and answer in kind. They use all cores, release the GIL and answer Ctrl-C.
"""

from ._files import Summary, count_file, solve_file
from ._grids import count, generate, shuffle, solve, verify

__all__ = ["Summary", "count", "count_file", "generate", "shuffle", "solve", "solve_file", "verify"]
