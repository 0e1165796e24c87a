import multiprocessing
import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from conftest import CLASHING, EMPTY, MINIMAL, PUZZLE, SOLUTION

import ninefold

MIXED = [PUZZLE, CLASHING, EMPTY]


def digits(texts, dtype=np.uint8):
    return np.array([[int(cell) for cell in text.replace(".", "0")] for text in texts], dtype)


def test_a_string_gets_a_single_answer():
    assert ninefold.solve(PUZZLE) == SOLUTION
    assert ninefold.solve(CLASHING, return_status=True) == (None, "unsolvable")
    assert ninefold.count(EMPTY, limit=7) == 7
    assert ninefold.verify(PUZZLE, SOLUTION) is True
    with pytest.warns(UserWarning):
        assert ninefold.verify(CLASHING, None) is False


@pytest.mark.parametrize("kind", [list, tuple, iter])
def test_a_sequence_gets_a_list(kind):
    assert ninefold.solve(kind(MIXED), unique=True, return_status=True) == (
        [SOLUTION, None, None],
        ["solved", "unsolvable", "multiple"],
    )
    assert ninefold.count(kind(MIXED)) == [1, 0, 1_000_000]
    assert ninefold.solve(kind([])) == []


@pytest.mark.parametrize("dtype", [object, "string"])
def test_a_column_keeps_its_index(dtype):
    column = pd.Series(MIXED, index=[30, 10, 20], dtype=dtype)
    assert ninefold.solve(column, unique=True).to_dict() == {30: SOLUTION, 10: None, 20: None}
    assert list(column[ninefold.verify(column, ninefold.solve(column))].index) == [30, 20]
    assert list(ninefold.shuffle(column, copies=2).index) == [30, 30, 10, 10, 20, 20]


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.int64, ">u2"])
@pytest.mark.parametrize("shape", [(3, 81), (3, 9, 9)])
def test_an_array_keeps_its_shape_and_type(dtype, shape):
    puzzles = np.asfortranarray(digits(MIXED, dtype).reshape(shape))
    solutions, status = ninefold.solve(puzzles, unique=True, return_status=True)
    assert (solutions.shape, solutions.dtype) == (shape, np.dtype(dtype))
    assert (solutions.reshape(3, 81) == digits([SOLUTION, EMPTY, EMPTY])).all()
    assert status.tolist() == ["solved", "unsolvable", "multiple"]
    assert ninefold.count(puzzles[::-1], limit=5).tolist() == [5, 0, 1]
    assert (ninefold.solve(puzzles[0]) == solutions[0]).all()
    assert ninefold.solve(puzzles[:0]).shape == (0, *shape[1:])


def test_a_large_batch_comes_back_in_order():
    solutions = ninefold.solve(MINIMAL * 10, threads=3)
    assert solutions == [ninefold.solve(puzzle) for puzzle in MINIMAL] * 10
    assert all(ninefold.verify(MINIMAL * 10, solutions))


@pytest.mark.parametrize("value", [10, -1, 256, 257])
def test_a_value_out_of_range_is_never_wrapped(value):
    grids = digits([SOLUTION] * 3, np.int32)
    grids[2, 1] = value
    with pytest.raises(ValueError, match=f"index 2: r1c2 is {value},"):
        ninefold.solve(grids)
    assert ninefold.verify([PUZZLE] * 3, grids) == [True, True, False]


@pytest.mark.parametrize(
    ("bad", "cause"), [(PUZZLE[1:], "80 cells"), ("é" + PUZZLE[1:], "'é'"), (None, "missing")]
)
def test_a_malformed_string_is_named(bad, cause):
    with pytest.raises(ValueError, match=f"puzzle at index 1: .*{cause}"):
        ninefold.solve([PUZZLE, bad])
    assert ninefold.verify([PUZZLE] * 2, [SOLUTION, bad]) == [True, False]


def test_other_bad_arguments():
    with pytest.raises(TypeError, match="integers"):
        ninefold.solve(np.zeros((2, 81)))
    for call, cause in [
        (lambda: ninefold.solve(np.zeros((81, 2), int)), "shape"),
        (lambda: ninefold.count(PUZZLE, limit=0), "limit"),
        (lambda: ninefold.verify(MIXED, [SOLUTION]), "3 puzzles, but 1 answers"),
        (lambda: ninefold.generate(1, level="evil"), "level"),
        (lambda: ninefold.shuffle(PUZZLE, copies=0), "copies"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_a_seed_gives_the_commands_puzzles():
    assert ninefold.generate(300, seed=2) == MINIMAL[:300]
    assert (ninefold.generate(5, seed=2, as_array=True) == digits(MINIMAL[:5])).all()
    assert ninefold.generate(2) != ninefold.generate(2)


def test_shuffle_transforms_solutions_alike_and_keeps_the_blank():
    originals = [PUZZLE, PUZZLE.replace(".", "0")]
    puzzles, solutions = ninefold.shuffle(originals, [SOLUTION] * 2, seed=1, copies=4)
    assert ninefold.solve(puzzles) == solutions and len(set(solutions)) == 8
    assert [puzzle.count("0") for puzzle in puzzles] == [0] * 4 + [60] * 4
    assert (ninefold.shuffle(digits(originals), seed=1, copies=4) == digits(puzzles)).all()
    assert ninefold.shuffle(PUZZLE, seed=1) == puzzles[0]


@pytest.mark.parametrize(
    "endless",
    [lambda: ninefold.count(EMPTY, limit=None), lambda: ninefold.generate(10**5, level="hard")],
)
def test_ctrl_c_is_answered_and_the_gil_is_free_to_send_it(endless):
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        endless()
    assert ninefold.count(MIXED, limit=3) == [1, 0, 3]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_starts_threads_of_its_own():
    expected = ninefold.solve(MINIMAL)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(ninefold.solve, [MINIMAL]).get(60) == expected


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_workers_generate_different_puzzles():
    ninefold.generate(1)
    with multiprocessing.get_context("fork").Pool(4, maxtasksperchild=1) as pool:
        batches = pool.map_async(ninefold.generate, [25] * 8, chunksize=1).get(60)
    assert len({puzzle for batch in batches for puzzle in batch}) == 200


RIGHT = digits([SOLUTION])[0]


@pytest.mark.parametrize("kind", [list, pd.Series])
@pytest.mark.parametrize(
    "right", [SOLUTION, SOLUTION.encode(), int(SOLUTION), RIGHT, RIGHT.reshape(9, 9).tolist()]
)
def test_verify_reads_each_answer_that_can_be_read(kind, right):
    for wrong in [None, float("nan"), RIGHT[:80], []]:
        assert ninefold.verify([PUZZLE] * 3, kind([wrong, right, right])) == [False, True, True]
        assert ninefold.verify([PUZZLE] * 2, kind([right, wrong])) == [True, False]
    assert ninefold.verify(PUZZLE, right) is True


def test_verify_warns_when_no_answer_can_be_read():
    with pytest.warns(UserWarning, match="no answer could be read.*80 cells"):
        assert ninefold.verify([PUZZLE] * 2, [None, SOLUTION[1:]]) == [False, False]


def test_a_long_count_holds_up_no_other_call():
    script = f"""
import os, threading, time, ninefold
threading.Thread(target=lambda: ninefold.count(["." * 81] * 64, limit=None), daemon=True).start()
time.sleep(0.5)
print(ninefold.count([{PUZZLE!r}] * 100)[-1], flush=True)
os._exit(0)
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60).strip() == b"1"


ROWS = [PUZZLE[start : start + 9] for start in range(0, 81, 9)]
CELLS = digits([PUZZLE], int)[0]
FORMS = [
    "\n".join(" ".join(row) for row in ROWS),
    str(CELLS.reshape(9, 9)),
    PUZZLE.replace(".", "-").encode(),
    ROWS,
    list(PUZZLE),
    [list(row) for row in ROWS],
    CELLS.reshape(9, 9).tolist(),
    [cell or -1 for cell in CELLS.tolist()],
    [float(cell) or None for cell in CELLS],
]


@pytest.mark.parametrize("form", FORMS)
def test_every_function_takes_any_grid_value(form):
    assert ninefold.to_strings(form) == PUZZLE
    assert ninefold.to_strings(ninefold.solve(form)) == SOLUTION
    assert ninefold.count(form) == 1 and ninefold.verify(form, SOLUTION) is True
    for count in (1, 9, 81):
        for batch in ([form] * count, pd.Series([form] * count)):
            assert ninefold.to_array(batch).tolist() == [CELLS.tolist()] * count
            assert list(ninefold.to_strings(ninefold.solve(batch))) == [SOLUTION] * count
            assert list(ninefold.count(ninefold.shuffle(batch))) == [1] * count


def test_to_array_takes_floats_and_other_blanks():
    for blank in (-1, np.nan):
        assert ninefold.to_array(np.where(CELLS, CELLS, blank)).tolist() == [CELLS.tolist()]
    with pytest.raises(ValueError, match="r1c1 is 8.5"):
        ninefold.to_array(CELLS + 0.5)
    assert ninefold.to_strings(CELLS[None], blank="0") == [PUZZLE.replace(".", "0")]


@pytest.mark.parametrize("bad", [None, float("nan"), pd.NA, "", "short", [1, 2]])
def test_a_batch_can_go_on_past_a_bad_row(bad):
    batch, go_on = [PUZZLE, bad], {"errors": "status"}
    with pytest.raises(ValueError, match="index 1"):
        ninefold.count(batch)
    assert ninefold.solve(batch, return_status=True, **go_on) == (
        [SOLUTION, None],
        ["solved", "invalid"],
    )
    assert ninefold.count(batch, **go_on) == [1, -1]
    assert ninefold.verify(batch, [SOLUTION] * 2, **go_on) == [True, False]
    assert ninefold.score(batch, [SOLUTION] * 2, **go_on).answers == 1
    assert ninefold.shuffle(batch, copies=2, **go_on)[2:] == [None, None]
    assert ninefold.to_strings(batch, **go_on) == [PUZZLE, None]


def test_an_array_can_go_on_past_a_bad_row():
    solutions, status = ninefold.solve(
        np.array([CELLS + 256, CELLS]), return_status=True, errors="status"
    )
    assert status.tolist() == ["invalid", "solved"] and not solutions[0].any()


def test_score_gives_both_accuracies():
    replies = [f"<answer>{SOLUTION}</answer>", SOLUTION[:-1] + "1", "I give up", None]
    assert ninefold.verify([PUZZLE] * 4, replies, extract=True) == [True, False, False, False]
    score = ninefold.score([PUZZLE] * 4, replies, extract=True)
    assert (score.accuracy, score.cell_accuracy) == (1 / 4, 119 / 240)
    assert ninefold.score([PUZZLE] * 4, replies).right == 0


@pytest.mark.parametrize("count", [9, 81])
def test_garbled_answers_are_not_taken_for_the_parts_of_one(count):
    with pytest.warns(UserWarning, match="no answer could be read"):
        assert (
            ninefold.verify([PUZZLE] * count, ["123456789"[: 81 // count]] * count)
            == [False] * count
        )
