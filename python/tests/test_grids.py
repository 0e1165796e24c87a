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
    ("bad", "cause"), [(PUZZLE[1:], "80 cells"), ("é" + PUZZLE[1:], "'é'"), (None, "not a string")]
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
