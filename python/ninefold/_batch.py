"""Tells what kind of thing users hold their grids in, and gives results back in the same kind."""

import sys
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._values import (
    Parsed,
    Reading,
    Rows,
    blanks_if_any,
    from_items,
    from_marks,
    from_numbers,
    grid_shape,
    is_one_grid,
    marks_shape,
)

_POLARS = (
    "ninefold gives a list for a polars Series, and a list does not compare row by row; "
    'import ninefold.polars, and use pl.col("puzzle").ninefold.solve() or its kin'
)


@dataclass(frozen=True)
class Items:
    """One grid value, or a sequence, array or pandas column of them. Grids come back as strings."""

    parsed: Parsed
    items: list[Any]
    original: Any
    is_single: bool

    def values(self, values: NDArray[Any]) -> Any:
        return self.in_kind(values.tolist(), values.dtype if values.dtype.kind != "U" else object)

    def solutions(self, rows: Rows) -> Any:
        return self.in_kind(_native.to_strings(rows, np.ascontiguousarray(rows[:, 0])), object)

    def grids(self, rows: Rows) -> Any:
        return self.in_kind(_native.to_strings(rows, self.parsed.blanks(ord("."))), object)

    def grids_if_any(self, rows: Rows) -> Any:
        """A row of zeros is none."""
        return self.in_kind(_native.to_strings(rows, blanks_if_any(rows)), object)

    def listed(self, rows: Rows) -> Iterable[Any]:
        return _native.to_strings(rows, blanks_if_any(rows))

    def copies(self, rows: Rows, copies: int) -> Any:
        blanks = np.frombuffer("".join(map(_blank_of, self.items)).encode(), np.uint8)
        blanks = np.repeat(np.where(self.parsed.is_bad, 0, blanks), copies)
        return self.in_kind(_native.to_strings(rows, blanks), object, copies)

    def in_kind(self, items: list[Any], dtype: Any, copies: int = 1) -> Any:
        if self.is_single:
            return items[0] if copies == 1 else items
        if _is_series(self.original, "pandas"):
            index = self.original.index.repeat(copies)
            return sys.modules["pandas"].Series(items, index=index, dtype=dtype)
        return np.array(items, dtype=dtype) if isinstance(self.original, np.ndarray) else items


def _blank_of(item: Any) -> str:
    blank = item.strip().lstrip("123456789")[:1] if isinstance(item, str) else ""
    return blank if blank and blank in "0_*xX" else "."


@dataclass(frozen=True)
class Numbers:
    """An array of grids, or a single grid of shape (81,) or (9, 9). Grids come back as an array."""

    parsed: Parsed
    shape: tuple[int, ...]
    grid_shape: tuple[int, ...]
    dtype: Any

    @property
    def is_single(self) -> bool:
        return self.shape == self.grid_shape

    def values(self, values: NDArray[Any]) -> Any:
        return values.tolist()[0] if self.is_single else values

    def solutions(self, rows: Rows) -> Any:
        return self.copies(rows, 1)

    grids = grids_if_any = solutions

    def listed(self, rows: Rows) -> Iterable[Any]:
        return rows.reshape(-1, *self.grid_shape).astype(self.dtype, copy=False)

    def copies(self, rows: Rows, copies: int) -> Any:
        shape = self.shape if copies == 1 else (len(rows), *self.grid_shape)
        return rows.reshape(shape).astype(self.dtype, copy=False)


Batch = Items | Numbers


def read(grids: Any, noun: str, raises: bool, reading: Reading = "grid") -> Batch:
    """If it `raises`, a bad grid is an error that calls it `noun`."""
    batch = read_any(grids, is_strict=True, reading=reading)
    if isinstance(batch, Items) and _is_series(grids, "polars"):
        warnings.warn(_POLARS, stacklevel=3)
    if raises:
        batch.parsed.check(noun)
    return batch


def read_any(grids: Any, is_strict: bool = False, reading: Reading = "grid") -> Batch:
    """If it `is_strict`, an array must hold integers from 0 to 9, as it is answered in kind."""
    if grids is None or isinstance(grids, str | bytes | int | float):
        return Items(from_items([grids], reading), [grids], grids, is_single=True)
    if not hasattr(grids, "__array__"):
        return _read_items(list(grids), grids, reading)
    array = np.asarray(grids)
    if array.dtype.kind in "OUST" or array.ndim == 1 and _is_series(grids, "pandas"):
        return _read_items(array.tolist(), grids, reading)
    if shape := marks_shape(array):
        if reading != "puzzle":
            raise ValueError(f"shape {array.shape} is that of pencil marks, and this needs grids")
        return Numbers(from_marks(array), shape, shape[1:] or shape, np.uint8)
    if array.dtype.kind not in ("iu" if is_strict else "iuf"):
        raise TypeError(f"an array of grids must hold integers, not {array.dtype}; try to_array")
    if shape := grid_shape(array):
        return Numbers(
            from_numbers(array, any_blank=not is_strict), array.shape, shape, array.dtype
        )
    raise ValueError(f"an array of grids has shape (N, 81) or (N, 9, 9), not {array.shape}")


def _read_items(items: list[Any], original: Any, reading: Reading) -> Batch:
    is_column = _is_series(original, "pandas") or _is_series(original, "polars")
    is_single = not is_column and is_one_grid(items)
    grids = [items] if is_single else items
    first = next((item for item in items if item is not None), "")
    if is_column or isinstance(first, str | bytes) or not is_single and np.isscalar(first):
        return Items(from_items(grids, reading), grids, original, is_single)
    try:
        array = np.asarray(items)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind in "biuf" and reading == "puzzle" and marks_shape(array):
        return read_any(array, reading=reading)
    if array.dtype.kind in "iu" and (shape := grid_shape(array)):
        return Numbers(from_numbers(array, any_blank=True), array.shape, shape, array.dtype)
    shape = (9, 9) if hasattr(first, "__len__") and len(first) == 9 else (81,)
    return Numbers(
        from_items(grids, reading), shape if is_single else (len(grids), *shape), shape, np.int64
    )


def read_answers(answers: Any, count: int, extract: bool) -> Rows:
    """An answer that is missing or garbled becomes all blanks. There must be `count` of them."""
    is_flat = isinstance(answers, np.ndarray) and answers.shape == (count,)
    reading: Reading = "prose" if extract else "grid"
    batch = read_any(answers.tolist() if is_flat else answers, reading=reading)
    # Nine garbled answers, or 81, can look like the parts of one.
    parsed = (
        from_items(list(answers), reading)
        if batch.is_single and count > 1 and _has(answers, count)
        else batch.parsed
    )
    if len(parsed.rows) != count:
        raise ValueError(f"{count} puzzles, but {len(parsed.rows)} answers")
    warn_if_unread(parsed)
    return parsed.rows


def _has(answers: Any, count: int) -> bool:
    return (
        not isinstance(answers, str | bytes)
        and hasattr(answers, "__len__")
        and len(answers) == count
    )


def warn_if_unread(answers: Parsed) -> None:
    if answers.is_bad.size and answers.is_bad.all():
        cause = (
            f"at index {answers.fault[0]}: {answers.fault[1]}"
            if answers.fault
            else "all are missing"
        )
        warnings.warn(f"no answer could be read; {cause}", stacklevel=4)


def _is_series(grids: object, library: str) -> bool:
    # Neither is a dependency: whoever has a Series has imported its library.
    return library in sys.modules and isinstance(grids, sys.modules[library].Series)
