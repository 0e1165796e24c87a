import re
import subprocess
import sys

import pytest
from conftest import EMPTY, MINIMAL, PUZZLE, ROOT

import ninefold


def test_solve_file_answers_logs_and_reports(table, tmp_path, caplog):
    seen = []
    output = tmp_path / "out"
    summary = ninefold.solve_file(
        table, output, unique=True, progress=lambda *now: seen.append(now)
    )
    assert summary == ninefold.Summary(puzzles=2003, unsolvable=1, multiple=1, invalid=1)
    expected = ninefold.solve(MINIMAL)
    expected[700:700] = ["unsolvable", "invalid", "multiple"]
    assert output.read_text().split() == expected
    assert seen[-1] == (2003, 1.0)
    assert "table.csv:703:5: invalid: 's' is neither" in caplog.text


def test_a_bar_goes_to_stderr(table, tmp_path, capsys):
    ninefold.count_file(table, tmp_path / "out", limit=2, column=2, progress=True)
    assert "100%" in capsys.readouterr().err


def test_an_exception_in_the_callback_stops_the_job(tmp_path):
    (tmp_path / "in").write_text(f"{PUZZLE}\n{EMPTY}\n")
    with pytest.raises(ZeroDivisionError):
        ninefold.count_file(
            tmp_path / "in", tmp_path / "out", limit=None, progress=lambda done, _: done and 1 / 0
        )
    assert (tmp_path / "out.partial").read_text() == "1\n" and not (tmp_path / "out").exists()


def test_errors_are_pythons_own(table, tmp_path):
    with pytest.raises(FileNotFoundError, match="missing"):
        ninefold.solve_file(tmp_path / "missing", tmp_path / "out")
    with pytest.raises(ValueError, match="same file"):
        ninefold.solve_file(table, table)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_in_the_docs_run(page, monkeypatch, tmp_path):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL):
        exec(example, names)
    assert names["ninefold"] is ninefold


@pytest.mark.parametrize("progress", [False, True])
def test_multiprocessings_start_method_stays_free(table, tmp_path, progress):
    script = f"""
import multiprocessing, ninefold
ninefold.solve_file({str(table)!r}, {str(tmp_path / "out")!r}, progress={progress})
multiprocessing.set_start_method("spawn")
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)


def test_a_file_that_shrinks_is_an_error(tmp_path):
    (tmp_path / "in").write_text(f"{PUZZLE}\nshort\n" + (ROOT / "data/hard.txt").read_text() * 1000)
    script = """
import logging, os, ninefold
logging.getLogger("ninefold").addFilter(lambda _: os.truncate("in", 0))
ninefold.solve_file("in", "out", threads=1)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert done.returncode == 1 and b"OSError: cannot read in: it was cut short" in done.stderr
