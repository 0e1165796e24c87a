"""Reads grid values as rows of 81 digits. All but plain integers go as text to the one reader."""

import json
import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native

Rows = NDArray[np.uint8]
Mask = NDArray[np.bool_]
# A puzzle is a grid or pencil marks, and prose is free text with a grid in it.
Reading = Literal["grid", "puzzle", "prose"]


@dataclass(frozen=True)
class Parsed:
    # Digits, with zeros where `is_bad`. Puzzles with any pencil marks among them are uint16 masks.
    rows: NDArray[Any]
    is_bad: Mask
    # The index and the cause of the first that is garbled, and not just missing.
    fault: tuple[int, str] | None

    def check(self, noun: str) -> None:
        if self.is_bad.any():
            index = int(self.is_bad.argmax())
            cause = (
                self.fault[1] if self.fault and self.fault[0] == index else "the value is missing"
            )
            raise ValueError(f'{noun} at index {index}: {cause}; errors="status" goes on past it')

    def puzzles(self) -> Rows:
        """With a clashing grid for each bad one, since an empty one would be solved."""
        return np.where(self.is_bad[:, None], 1, self.rows) if self.is_bad.any() else self.rows

    def sound(self) -> Rows:
        """The rows that are not bad."""
        return self.rows[~self.is_bad] if self.is_bad.any() else self.rows

    def blanks(self, blank: int) -> Rows:
        """As the native writers of strings take them."""
        return np.where(self.is_bad, 0, blank).astype(np.uint8)


def blanks_if_any(rows: Rows) -> Rows:
    """As the native writers of strings take them: dots, or nothing for a row of zeros."""
    return np.where(rows.any(axis=1), ord("."), 0).astype(np.uint8)


def from_items(items: list[Any], reading: Reading = "grid") -> Parsed:
    return Parsed(*_native.from_strings(items, _as_text, reading))


def _as_text(item: Any) -> str | None:
    if isinstance(item, bytes):
        return item.decode(errors="replace")
    if hasattr(item, "__array__"):
        item = np.asarray(item).tolist()
    if isinstance(item, list | tuple):
        return f"[{','.join(map(_as_member, item))}]"
    is_missing = item is None or isinstance(item, float) and math.isnan(item) or str(item) == "<NA>"
    return None if is_missing else str(item)


def _as_member(item: Any) -> str:
    if type(item) is int:
        return str(item)
    text = _as_text(item)
    return json.dumps(text) if text is None or isinstance(item, str | bytes) else text


def is_one_grid(items: list[Any]) -> bool:
    """Whether `items` are the cells or the rows of one grid, and not 81 grids or nine."""
    if len(items) == 81:
        return all(map(_is_short, items)) and any(map(_is_cell, items))
    rows = (hasattr(it, "__len__") and len(it) == 9 and all(map(_is_short, it)) for it in items)
    return len(items) == 9 and all(rows)


def _is_short(item: Any) -> bool:
    return len(_as_text(item) or "") < 9


def _is_cell(item: Any) -> bool:
    return bool(_as_text(item)) and not from_items([[item] * 81]).is_bad[0]


def from_numbers(array: NDArray[Any], any_blank: bool) -> Parsed:
    """With `any_blank`, -1 and NaN are blanks as 0 is."""
    cells, is_bad, fault = array.reshape(-1, 81), np.zeros(array.size // 81, bool), None
    # Checked before the cast, which would wrap 256 into a blank.
    if cells.size and (
        cells.dtype.kind == "f" or cells.max() > 9 or cells.dtype.kind == "i" and cells.min() < 0
    ):
        digits = np.where((cells == -1) | np.isnan(cells), 0, cells) if any_blank else cells
        is_no_digit = ~np.isin(digits, range(10))
        is_bad[:] = is_no_digit.any(axis=1)
        if is_bad.any():
            index, cell = divmod(int(is_no_digit.argmax()), 81)
            place, value = f"r{cell // 9 + 1}c{cell % 9 + 1}", cells[index, cell]
            fault = index, f"{place} is {value}, not from 0 to 9"
        cells = np.where(is_bad[:, None], 0, digits)
    return Parsed(np.ascontiguousarray(cells, dtype=np.uint8), is_bad, fault)


def from_marks(array: NDArray[Any]) -> Parsed:
    """Along the last axis, place `d - 1` holds 1 or `d` if the cell may hold `d`, and else 0."""
    if array.dtype.kind not in "biuf":
        raise TypeError(f"an array of pencil marks must hold numbers, not {array.dtype}")
    marks, fault = array.reshape(-1, 81, 9), None
    is_stray = (marks != 0) & (marks != 1) & (marks != np.arange(1, 10))
    is_bad = np.asarray(is_stray.any(axis=(1, 2)))
    if is_bad.any():
        index, cell, place = map(int, np.unravel_index(is_stray.argmax(), marks.shape))
        mark = f"the mark {place + 1} of r{cell // 9 + 1}c{cell % 9 + 1}"
        fault = index, f"{mark} is {marks[index, cell, place]}, not 0 or 1"
    masks = np.packbits(marks != 0, axis=2, bitorder="little")
    return Parsed(np.ascontiguousarray(masks).view("<u2").reshape(-1, 81), is_bad, fault)


def marks_shape(array: NDArray[Any]) -> tuple[int, ...] | None:
    """The shape of their solutions, if `array` holds pencil marks. (9, 9, 9) is nine grids."""
    is_marks = array.shape[-2:] == (81, 9) and array.ndim <= 3 or array.shape[1:] == (9, 9, 9)
    return array.shape[:-1] if is_marks else None


def grid_shape(array: NDArray[Any]) -> tuple[int, ...] | None:
    """The shape of each grid, if `array` is one grid or a stack of them."""
    shape = (9, 9) if array.shape[-2:] == (9, 9) else (81,)
    return shape if shape in (array.shape, array.shape[1:]) else None
