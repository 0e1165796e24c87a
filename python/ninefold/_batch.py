"""Turns what users hold into rows of 81 digits, and results back into the same kind of thing."""

import sys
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


def read(grids: Any, noun: str | None) -> Strings | Integers:
    """A malformed grid raises an error that calls it `noun`. With no noun it becomes all blanks."""
    if isinstance(grids, str) or grids is None and noun is None:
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
