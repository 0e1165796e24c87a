"""Turns what users hold into rows of 81 digits, and results back into the same kind of thing."""

import sys
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

Rows = NDArray[np.uint8]


@dataclass(frozen=True)
class Strings:
    """One string, or a sequence, array or pandas column of them."""

    rows: Rows
    texts: list[Any]
    original: Any

    def values(self, values: NDArray[Any]) -> Any:
        return self._in_kind(values.tolist(), values.dtype if values.dtype.kind != "U" else object)

    def solutions(self, rows: Rows) -> Any:
        return self._in_kind(_native.to_strings(rows, None), object)

    def copies(self, rows: Rows, copies: int) -> Any:
        blanks = "".join(
            (text.strip().lstrip("123456789") or ".")[0] * copies for text in self.texts
        )
        return self._in_kind(_native.to_strings(rows, blanks.encode()), object, copies)

    def _in_kind(self, items: list[Any], dtype: Any, copies: int = 1) -> Any:
        if isinstance(self.original, str) and copies == 1:
            return items[0]
        if _is_series(self.original):
            index = self.original.index.repeat(copies)
            return sys.modules["pandas"].Series(items, index=index, dtype=dtype)
        return np.array(items, dtype=dtype) if isinstance(self.original, np.ndarray) else items


@dataclass(frozen=True)
class Integers:
    """An array of grids, or a single grid of shape (81,) or (9, 9)."""

    rows: Rows
    original: NDArray[Any]
    grid_shape: tuple[int, ...]

    def values(self, values: NDArray[Any]) -> Any:
        return values[0].item() if self.original.shape == self.grid_shape else values

    def solutions(self, rows: Rows) -> Any:
        return self.copies(rows, 1)

    def copies(self, rows: Rows, copies: int) -> Any:
        shape = self.original.shape if copies == 1 else (len(rows), *self.grid_shape)
        return rows.reshape(shape).astype(self.original.dtype, copy=False)


def read(grids: Any, noun: str) -> Strings | Integers:
    """A malformed grid raises an error that calls it `noun`."""
    if isinstance(grids, str):
        texts = [grids]
    elif hasattr(grids, "__array__"):
        array = np.asarray(grids)
        if array.ndim != 1 or array.dtype.kind not in "OUT" and not _is_series(grids):
            return _integers(array, noun)
        texts = array.tolist()
    else:
        texts = list(grids)
        if texts and isinstance(texts[0], list | tuple | np.ndarray | int):
            return _integers(np.asarray(texts), noun)
    return Strings(_native.from_strings(texts, noun), texts, grids)


def read_answers(answers: Any, count: int) -> Rows:
    """An answer that is missing or garbled becomes all blanks. There should be `count` of them."""
    if answers is None or isinstance(answers, str | bytes | int | float):
        answers = [answers]
    elif hasattr(answers, "__array__"):
        answers = np.asarray(answers)
        if answers.dtype.kind in "iu" and (answers.ndim > 1 or answers.size == 81 != count):
            return _integers(answers, None).rows
    items = answers.tolist() if isinstance(answers, np.ndarray) else list(answers)
    if count == 1 and len(items) in (9, 81):
        items = [items]
    texts = [item if isinstance(item, str) else _as_text(item) for item in items]
    rows = _native.from_strings(texts, None)
    if texts and not rows.any():
        try:
            _native.from_strings([next(filter(None, texts), "")], "the first")
        except ValueError as cause:
            warnings.warn(f"no answer could be read; {cause}", stacklevel=3)
    return rows


def _as_text(item: Any) -> str:
    if isinstance(item, bytes):
        return item.decode(errors="replace")
    if isinstance(item, list | tuple | np.ndarray):
        return "".join(map(_as_text, item))
    return "" if item is None else str(item)


def _integers(array: NDArray[Any], noun: str | None) -> Integers:
    if array.dtype.kind not in "iu":
        raise TypeError(f"an array of grids must hold integers, not {array.dtype}")
    grid_shape = array.shape[-2:] if array.shape[-2:] == (9, 9) else (81,)
    if grid_shape not in (array.shape, array.shape[1:]):
        raise ValueError(f"an array of grids has shape (N, 81) or (N, 9, 9), not {array.shape}")
    rows = array.reshape(-1, 81)
    # Checked before the cast, which would wrap 256 into a blank.
    if rows.size and (rows.max() > 9 or rows.dtype.kind == "i" and rows.min() < 0):
        is_bad = (rows < 0) | (rows > 9)
        if noun is not None:
            index, cell = divmod(int(is_bad.argmax()), 81)
            place, value = f"r{cell // 9 + 1}c{cell % 9 + 1}", rows[index, cell]
            raise ValueError(f"{noun} at index {index}: {place} is {value}, not from 0 to 9")
        rows = np.where(is_bad, 0, rows)
    return Integers(np.ascontiguousarray(rows, dtype=np.uint8), array, grid_shape)


def _is_series(grids: object) -> bool:
    # pandas is no dependency: whoever has a Series has imported it.
    return "pandas" in sys.modules and isinstance(grids, sys.modules["pandas"].Series)
