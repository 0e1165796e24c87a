import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import CLASHING, EMPTY, MINIMAL, PUZZLE, SOLUTION

import ninefold
import ninefold.polars


def test_ratings_come_in_kind():
    rating = ninefold.rate(PUZZLE)
    assert 10.6 <= rating <= 10.8
    ratings = ninefold.rate([EMPTY, "short", ninefold.shuffle(PUZZLE)], errors="status")
    assert list(map(math.isnan, ratings)) == [True, True, False] and ratings[2] == rating
    column = pd.Series(MINIMAL[:50], index=range(7, 57))
    ratings = ninefold.rate(column)
    assert ratings.index.equals(column.index) and ratings.between(1.2, 9.5).all()
    assert ninefold.rate(ninefold.to_array(column)).tolist() == ratings.tolist()
    assert pl.Series([MINIMAL[0], EMPTY, None]).ninefold.rate().to_list() == [
        ratings[7],
        None,
        None,
    ]
    with pytest.raises(ValueError, match="index 0"):
        ninefold.rate(["short"])


def test_fields_are_those_of_the_command(tmp_path):
    names = "puzzle,solution,status,count,clues,canonical,rating,technique,depth,guesses"
    puzzles = [*MINIMAL[:40], EMPTY, CLASHING, "short"]
    (tmp_path / "in").write_text("\n".join(puzzles))
    ninefold.convert_file(tmp_path / "in", tmp_path / "out.parquet", fields=names, limit=9)
    ours = ninefold.fields(puzzles, names.split(","), limit=9, errors="status")
    for name, theirs in pl.read_parquet(tmp_path / "out.parquet").to_dict(as_series=False).items():
        assert [None if it == -1 or it != it else it for it in ours[name]] == theirs, name
    grid = ninefold.to_array(PUZZLE)[0]
    one = ninefold.fields(grid, "depth, status,solution")
    assert (one["depth"], one["status"]) == (2, "unique")
    assert ninefold.to_strings(one["solution"]) == SOLUTION
    assert ninefold.fields([], ["rating", "solution"]) == {"rating": [], "solution": []}
    with pytest.raises(ValueError, match='no field "line"'):
        ninefold.fields(PUZZLE, ["line"])


def test_generating_to_order():
    puzzles, solutions = ninefold.generate(
        20, seed=1, clues=(26, 30), rating=(2.6, np.float32(4.4)), solutions=True, as_array=True
    )
    assert ninefold.verify(puzzles, solutions).all()
    assert set(ninefold.clues(puzzles)) <= set(range(26, 31))
    assert all(2.6 <= rating <= 4.4 for rating in ninefold.rate(puzzles))
    assert ninefold.rate(ninefold.generate(1, rating=(8, None))[0]) >= 8
    assert ninefold.generate(3, seed=1) == ninefold.generate(3, seed=1, level="minimal")
    for order in [{"clues": 12}, {"rating": 13}, {"rating": 7.25}, {"level": "easy", "rating": 7}]:
        with pytest.raises(ValueError):
            ninefold.generate(1, **order)


def test_files_are_rated_and_filtered(table, tmp_path):
    totals = ninefold.run_file("rate", table, tmp_path / "rated.parquet")
    assert (totals.unsolvable, totals.multiple, totals.invalid) == (1, 1, 1)
    ninefold.run_file("filter", table, tmp_path / "kept.csv", rating=(7, None))
    hard = pl.read_parquet(tmp_path / "rated.parquet").filter(pl.col("rating") >= 7)["puzzle"]
    assert ninefold.read(tmp_path / "kept.csv", as_array=False) == hard.to_list() != []
