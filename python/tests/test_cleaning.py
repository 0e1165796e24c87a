import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import CLASHING, EMPTY, MINIMAL, PUZZLE, SOLUTION

import ninefold
import ninefold.polars

OTHER = ninefold.shuffle(PUZZLE, seed=1)


def test_canonical_forms_come_in_kind():
    form = ninefold.canonical(PUZZLE.replace(".", "0"))
    assert form == ninefold.canonical(OTHER) != PUZZLE
    assert form.count(".") == 60
    assert ninefold.canonical([EMPTY, "short", OTHER], errors="status") == [EMPTY, None, form]
    array = ninefold.to_array([PUZZLE, OTHER]).reshape(2, 9, 9).astype(np.int32)
    forms = ninefold.canonical(array)
    assert (forms.shape, forms.dtype) == (array.shape, array.dtype)
    assert ninefold.to_strings(forms) == [form, form]


def test_clues():
    assert ninefold.clues(PUZZLE) == 21
    assert ninefold.clues([SOLUTION, None, EMPTY], errors="status") == [81, -1, 0]


def test_duplicated_gives_a_mask():
    column = pd.Series([PUZZLE, None, OTHER, None, EMPTY, CLASHING], index=range(10, 16))
    mask = ninefold.duplicated(column, errors="status")
    assert list(column[mask].index) == [12]
    mask = ninefold.duplicated(column, [OTHER, "short"], errors="status")
    assert list(column[mask].index) == [10, 12]
    with pytest.raises(ValueError, match="`against` at index 1"):
        ninefold.duplicated([PUZZLE], [OTHER, "short"])
    many = ninefold.shuffle(ninefold.to_array(MINIMAL), seed=1, copies=10)
    assert ninefold.duplicated(many).tolist() == [False, *[True] * 9] * len(MINIMAL)
    assert ninefold.duplicated([]) == []


def test_polars_expressions():
    frame = pl.concat([pl.DataFrame({"p": [it]}) for it in [PUZZLE, EMPTY, OTHER]], rechunk=False)
    puzzle = pl.col("p").ninefold
    table = frame.lazy().select(
        form=puzzle.canonical(),
        clues=puzzle.clues(),
        repeat=puzzle.duplicated(),
        seen=puzzle.duplicated(pl.Series([EMPTY])),
    )
    form = ninefold.canonical(PUZZLE)
    assert table.collect(engine="streaming").rows() == [
        (form, 21, False, False),
        (EMPTY, 0, False, True),
        (form, 21, True, True),
    ]


def test_files(table, tmp_path):
    known, output = tmp_path / "known", tmp_path / "out"
    known.write_text("\n".join(ninefold.shuffle(MINIMAL[:50], seed=1)))
    totals = ninefold.run_file("dedupe", [table, table], output, against=known, keep="seen")
    assert totals.counts == {"repeats": 1952, f"found in {known}": 100}
    assert (totals.puzzles, totals.invalid, len(ninefold.read(output))) == (4006, 2, 2052)
    ninefold.run_file("filter", table, output, clues=(None, 5), keep=["multiple"])
    assert ninefold.read(output, as_array=False) == [EMPTY]
    statuses = {"unique": 2000, "invalid": 1, "multiple": 1, "unsolvable": 1}
    assert ninefold.describe_file(table, fields=["status"]) == {"status": statuses}


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("bench", {}, "command is"),
        ("canon", {"unique": True}, "no option unique"),
        ("filter", {}, "needs one of"),
        ("filter", {"clues": (30, 20)}, "must rise"),
        ("shuffle", {}, "needs a seed"),
        ("dedupe", {"keep": "all"}, "'new' or 'seen'"),
    ],
)
def test_bad_options_are_refused(table, tmp_path, command, options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        ninefold.run_file(command, table, tmp_path / "out", **options)
