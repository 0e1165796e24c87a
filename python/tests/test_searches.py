import itertools
import signal
import threading

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import CLASHING, EMPTY, MINIMAL, PUZZLE, SOLUTION

import ninefold
import ninefold.polars

LOOSE = "." + PUZZLE[1:]


def as_marks(puzzle):
    cells = ninefold.to_array(puzzle)[..., None]
    return (cells == 0) | (cells == np.arange(1, 10))


def as_text(marks):
    return "".join(str(place % 9 + 1) if it else "." for place, it in enumerate(marks.flat))


def test_minimizing_and_its_test():
    puzzles = [SOLUTION, MINIMAL[0], EMPTY, CLASHING, None]
    minimized = ninefold.minimize(puzzles, errors="status")
    assert minimized[1:] == [MINIMAL[0], None, None, None]
    assert ninefold.solve(minimized[0], unique=True) == SOLUTION
    assert ninefold.is_minimal(puzzles, errors="status") == [False, True, False, False, False]
    seeded = ninefold.minimize(ninefold.to_array([SOLUTION] * 20).reshape(-1, 9, 9), seed=1)
    assert len(np.unique(seeded, axis=0)) == 20 and ninefold.is_minimal(seeded).all()
    column = pl.Series(puzzles).ninefold
    assert column.minimize().to_list() == minimized
    assert column.is_minimal().to_list() == [False, True, False, False, None]


def test_solutions_are_lazy_and_whole():
    assert len(set(itertools.islice(ninefold.solutions(EMPTY), 10_000))) == 10_000
    listed = list(ninefold.solutions(LOOSE))
    assert len(set(listed)) == len(listed) == ninefold.count(LOOSE) > 100
    assert all(ninefold.verify([LOOSE] * len(listed), listed))
    pairs = ninefold.solutions(
        pd.Series([CLASHING, "bad", PUZZLE, LOOSE]), limit=2, errors="status"
    )
    assert list(pairs) == [(2, SOLUTION), (3, listed[0]), (3, listed[1])]
    (grid,) = ninefold.solutions(ninefold.to_array(PUZZLE).reshape(9, 9).astype(np.int32))
    assert (grid.shape, grid.dtype, ninefold.to_strings(grid)) == ((9, 9), np.int32, SOLUTION)
    with pytest.raises(ValueError, match="index 1"):
        ninefold.solutions([PUZZLE, "bad"])


def test_neighbors_are_those_of_the_command(tmp_path):
    (tmp_path / "seeds").write_text("\n".join(MINIMAL[:3]))
    ninefold.run_file("neighbors", tmp_path / "seeds", tmp_path / "out.csv", remove=1)
    rows = [[MINIMAL[index], it] for index, it in ninefold.neighbors(MINIMAL[:3])]
    assert rows and pd.read_csv(tmp_path / "out.csv", dtype=str).to_numpy().tolist() == rows
    ninefold.run_file("filter", tmp_path / "out.csv", tmp_path / "kept", column=2, minimal=True)
    kept = pd.read_csv(tmp_path / "kept", dtype=str)["neighbor"].tolist()
    assert kept == [it for _, it in rows if ninefold.is_minimal(it)]
    with pytest.raises(ValueError, match="removed or added"):
        ninefold.neighbors(PUZZLE, remove=0, add=0)


def test_a_list_that_finds_nothing_answers_ctrl_c():
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        next(ninefold.neighbors(EMPTY, remove=0, add=9))


def test_pencil_marks_in_every_form():
    marks = np.concatenate([as_marks(LOOSE)] * 3)
    marks[0, 0], marks[1, 0, 7], marks[2, 40] = np.arange(1, 10) == 8, False, False
    counts = [1, ninefold.count(LOOSE) - 1, 0]
    texts = [as_text(it) for it in marks]
    for given in [
        marks,
        marks * np.arange(1, 10),
        marks.reshape(3, 9, 9, 9),
        marks.tolist(),
        texts,
    ]:
        assert list(ninefold.count(given)) == counts
        assert list(ninefold.verify(given, [SOLUTION] * 3)) == [True, False, False]
        assert len(list(ninefold.solutions(given))) == sum(counts)
    assert ninefold.to_strings(ninefold.solve(marks[0])) == SOLUTION
    assert (
        ninefold.solve(marks).shape == (3, 81) and ninefold.score(marks, [SOLUTION] * 3).right == 1
    )
    mixed = [PUZZLE, texts[0], None, texts[2]]
    assert ninefold.solve(mixed, errors="status") == [SOLUTION, SOLUTION, None, None]
    assert pl.Series(mixed).ninefold.count().to_list() == [1, 1, None, 0]
    with pytest.raises(ValueError, match="index 0: the mark 8 of r1c1 is 0.5"):
        ninefold.solve(marks / 2)
    for given in [marks, texts]:
        with pytest.raises(ValueError, match="pencil marks"):
            ninefold.minimize(given)
