import polars as pl
import pytest
from conftest import CLASHING, EMPTY, MINIMAL, PUZZLE, SOLUTION

import ninefold
import ninefold.polars

PUZZLES = pl.col("puzzle").ninefold
MIXED = pl.DataFrame({"puzzle": [PUZZLE, None, CLASHING, EMPTY]})


def test_a_series_still_gives_a_list_with_a_warning_that_names_the_way():
    with pytest.warns(UserWarning, match="import ninefold.polars") as caught:
        assert ninefold.count(pl.Series([PUZZLE])) == [1]
    assert caught[0].filename == __file__


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
def test_expressions_run_lazily(engine):
    query = MIXED.lazy().select(
        PUZZLES.solve(unique=True), status=PUZZLES.status(), count=PUZZLES.count(limit=5)
    )
    assert query.collect_schema().dtypes() == [pl.String, pl.String, pl.Int64]
    assert query.collect(engine=engine).to_dict(as_series=False) == {
        "puzzle": [SOLUTION, None, None, None],
        "status": ["solved", "invalid", "unsolvable", "multiple"],
        "count": [1, None, 0, 5],
    }
    assert MIXED.lazy().filter(PUZZLES.count() == 1).collect(engine=engine).rows() == [(PUZZLE,)]


def test_a_column_in_chunks_or_slices_keeps_its_order():
    frame = pl.concat([pl.DataFrame({"puzzle": MINIMAL})] * 3, rechunk=False)[7:]
    assert frame["puzzle"].ninefold.solve().to_list() == ninefold.solve(MINIMAL * 3)[7:]
    assert frame[:0].select(PUZZLES.solve(), n=PUZZLES.count()).shape == (0, 2)


def test_columns_of_other_types():
    cells = ninefold.to_array(PUZZLE)
    for column in [
        pl.Series([cells[0].tolist(), None]),
        pl.Series([cells.reshape(9, 9).tolist(), None], dtype=pl.Array(pl.UInt8, (9, 9))),
        pl.Series([list(PUZZLE), None]),
        pl.Series([PUZZLE, None], dtype=pl.Categorical),
    ]:
        assert column.ninefold.solve().to_list() == [SOLUTION, None]


def test_a_bad_puzzle_raises_unless_told_to_go_on():
    column = pl.Series([PUZZLE, "123"])
    with pytest.raises(ValueError, match="puzzle '123': 3 cells"):
        column.ninefold.count()
    assert column.ninefold.count(errors="status").to_list() == [1, None]


def test_verify_and_shuffle():
    frame = MIXED.with_columns(reply=pl.Series([f"It is {SOLUTION}.", SOLUTION, SOLUTION, None]))
    verdicts = frame.select(PUZZLES.verify("reply", extract=True), bare=PUZZLES.verify("reply"))
    assert verdicts.rows() == [(True, False), (None, None), (False, False), (False, False)]
    pairs = pl.DataFrame({"puzzle": [PUZZLE] * 9, "solution": [SOLUTION] * 9})
    pairs = pairs.select(PUZZLES.shuffle(seed=1), pl.col("solution").ninefold.shuffle(seed=1))
    assert pairs["puzzle"].n_unique() == 9
    assert pairs["puzzle"].ninefold.verify(pairs["solution"]).all()
