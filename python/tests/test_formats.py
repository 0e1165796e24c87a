"""The command on files that other libraries write, and those libraries on its files."""

import bz2
import datetime
import decimal
import gzip
import io
import json
import lzma
import os
import pickle
import subprocess
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import CLASHING, EMPTY, MINIMAL, PUZZLE, ROOT, SOLUTION

import ninefold

COMMAND = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug/ninefold"
PUZZLES = MINIMAL[:50]
SOLUTIONS = ninefold.solve(PUZZLES)
CELLS = ninefold.to_array(PUZZLES)
SOLVED = ninefold.to_array(SOLUTIONS)
TEXT = "\n".join(PUZZLES).encode()


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments, code=0, says="", stdin=b""):
    done = subprocess.run([COMMAND, *arguments.split()], input=stdin, capture_output=True)
    assert done.returncode == code and says in done.stderr.decode(), done.stderr.decode()
    assert code or says or not done.stderr or arguments.startswith("verify")
    return done.stdout


def lines(arguments, code=0, says="", stdin=b""):
    return run(arguments, code, says, stdin).decode().splitlines()


def assert_solves(name, flags=""):
    """From the file, from a pipe, and compressed."""
    data = Path(name).read_bytes()
    Path("packed").write_bytes(gzip.compress(data, 1))
    for source in [name, "-", "packed"]:
        assert lines(f"solve {source} {flags}", stdin=data) == SOLUTIONS


def assert_shuffles(name, copy):
    run(f"shuffle {name} --seed 1 --copies 2 -o {copy}")
    assert lines(f"verify {copy}") == ["ok"] * 100
    assert len(set(lines(f"convert {copy}") + PUZZLES)) == 150


@pytest.mark.parametrize("dtype", ["u1", "i1", ">i2", "i4", "u8", "f2", ">f4", "f8", "U1", "S1"])
@pytest.mark.parametrize(("shape", "order"), [((-1, 81), "C"), ((-1, 81), "F"), ((-1, 9, 9), "F")])
def test_an_array_of_any_type_and_order(dtype, shape, order):
    puzzles, solved = (np.asarray(it.reshape(shape), dtype, order) for it in (CELLS, SOLVED))
    np.save("in.npy", puzzles)
    assert_solves("in.npy")
    np.savez_compressed("in.npz", y=solved, x=puzzles, id=np.arange(50), seed=3, notes={"a": 1})
    assert_solves("in.npz")
    assert_shuffles("in.npz", "copy.npz")
    copy = np.load("copy.npz")
    assert (copy["x"].dtype, copy["x"].shape[1:]) == (puzzles.dtype, puzzles.shape[1:])
    assert (copy["id"] == np.arange(50).repeat(2)).all()


def test_arrays_of_other_kinds():
    records = np.zeros(50, [("café", "f4"), ("quiz", "u1", (9, 9))])
    records["quiz"], records["café"] = CELLS.reshape(-1, 9, 9), 7.2
    for array in [np.array(PUZZLES), np.where(CELLS, CELLS, np.nan), CELLS[..., None], records]:
        np.save("in.npy", array)
        assert_solves("in.npy")
        kept = np.load(io.BytesIO(run("filter --keep unique in.npy")))
        assert kept.dtype == array.dtype and kept.tobytes() == array.tobytes()
    assert lines("convert in.npy --fields café") == ["7.2"] * 50
    for grid in [CELLS[0], np.asfortranarray(CELLS[0].reshape(9, 9))]:
        np.save("one.npy", grid)
        np.savez("one.npz", grid=grid)
        assert lines("solve one.npy one.npz") == SOLUTIONS[:1] * 2
    np.savez("many.npz", x=np.tile(CELLS[0], (81, 1)), level=np.arange(81))
    assert lines("convert many.npz --fields level") == list(map(str, range(81)))


def test_arrays_that_are_refused():
    np.savez("split.npz", train=CELLS[:7], test=CELLS)
    run("solve split.npz", 2, "train (7, 81), test (50, 81); choose one with --member")
    assert lines("solve split.npz --member test") == SOLUTIONS
    for array, cause in [
        (np.array(PUZZLES, object), "pickle"),
        (np.ones((5, 4, 4), int), "4x4"),
        (np.ones((5, 7), int), "(5, 7)"),
        (CELLS + 10, "from 0 to 9"),
    ]:
        np.save("in.npy", array)
        assert run("solve in.npy", 2, cause) == b""
    for shape in [(10**12, 81), (2**62, 2**62), (3, 10**9)]:
        with open("in.npy", "wb") as file:
            header = {"descr": "|u1", "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(file, header)
            file.write(CELLS.tobytes())
        assert run("solve in.npy", 2, "past the limits") == b""


def test_a_damaged_row_is_invalid_and_a_cut_array_an_error():
    cells = CELLS[:3].astype(np.int16)
    cells[1, 5] = 257
    np.save("in.npy", cells)
    assert lines("solve in.npy", 3, "row 2: invalid") == [SOLUTIONS[0], "invalid", SOLUTIONS[2]]
    np.save("in.npy", CELLS)
    assert lines("solve", 2, "row 50", Path("in.npy").read_bytes()[:-1]) == SOLUTIONS[:49]
    assert lines("solve", 0, "more seem", Path("in.npy").read_bytes() * 2) == SOLUTIONS


def test_numpy_reads_what_is_written():
    Path("in").write_text(f"{PUZZLE}\n{CLASHING}\nshort\n")
    run("solve in -o out.npy", 3)
    solved = np.load("out.npy")
    assert solved.dtype == np.uint8 and ninefold.to_strings(solved) == [SOLUTION, EMPTY, EMPTY]
    assert run("solve in --format npy", 3) == Path("out.npy").read_bytes()
    assert np.load(io.BytesIO(run("count in --format npy", 3))).tolist() == [1, 0, -1]
    run("solve -o none.npy")
    assert np.load("none.npy").shape == (0, 81)
    run("convert in --fields puzzle,clues -o out.npy", 2, "one field")
    run("convert in --fields status -o out.npy", 2, "is text")


LISTS = {
    "list": pa.array(CELLS.tolist(), pa.list_(pa.uint8())),
    "nested": pa.array(CELLS.reshape(-1, 9, 9).tolist()),
    "fixed": pa.array(CELLS.astype(float).tolist(), pa.list_(pa.float32(), 81)),
    "nulls": pa.array([[cell or None for cell in row] for row in CELLS.tolist()]),
    "characters": pa.array(list(map(list, PUZZLES))),
    "dictionary": pa.array(PUZZLES).dictionary_encode(),
    "struct": pa.array([{"text": puzzle, "size": 9} for puzzle in PUZZLES]),
}


@pytest.mark.parametrize("kind", LISTS)
@pytest.mark.parametrize("codec", ["snappy", "zstd", "gzip", "lz4"])
def test_parquet_of_any_kind(kind, codec):
    table = pa.table({"answer": SOLUTIONS, "x": LISTS[kind]})
    pq.write_table(table, "in.parquet", compression=codec, row_group_size=16)
    assert_solves("in.parquet")
    if kind in ("nulls", "characters"):
        run("shuffle in.parquet --seed 1", 3, "cannot be rewritten")
    else:
        assert_shuffles("in.parquet", "copy.parquet")


RICH = {
    "puzzle": [PUZZLE, None, CLASHING, PUZZLE],
    "rating": pa.array([7.2, None, 1, 2], pa.float32()),
    "id": pa.array([2**64 - 1, 1, 2, 3], pa.uint64()),
    "ok": [True, False, None, True],
    "when": pa.array([datetime.datetime(2026, 1, 2, 3, 4, 5)] * 4, pa.timestamp("ns", "UTC")),
    "day": [datetime.date(2026, 1, 2)] * 4,
    "price": [decimal.Decimal("-0.05")] * 4,
    "moves": [[[1, None], [], None], None, [], [[2]]],
    "meta": [{"level": "a", "tags": ['"x']}, None, {"level": None, "tags": []}, {"level": "b"}],
}


def test_filter_and_append_keep_parquets_columns():
    pq.write_table(pa.table(RICH), "in.parquet")
    table = pq.read_table("in.parquet")
    run("filter --keep unique,invalid in.parquet in.parquet -o out.parquet", 3, "row 2: invalid")
    assert pq.read_table("out.parquet").equals(pa.concat_tables([table.take([0, 1, 3])] * 2))
    run("solve --format append in.parquet -o once.parquet", 3)
    run("solve --format append once.parquet -o out.parquet", 3)
    solved = [SOLUTION, None, None, SOLUTION]
    expected = {**table.to_pydict(), "solved": solved, "solved_2": solved}
    assert pq.read_table("out.parquet").to_pydict() == expected
    assert pl.read_parquet("out.parquet")["solved"].to_list() == solved
    run("filter --keep unique in.parquet once.parquet -o mixed.parquet", 2, "ninefold convert")
    assert not Path("mixed.parquet").exists() and not Path("mixed.parquet.partial").exists()


def test_parquets_values_are_copied_as_they_read():
    pq.write_table(pa.table(RICH), "in.parquet")
    rows = list(map(json.loads, lines("convert in.parquet --fields * --format jsonl", 3)))
    assert rows[0] == {
        "puzzle": PUZZLE,
        "rating": 7.2,
        "id": 2**64 - 1,
        "ok": True,
        "when": "2026-01-02T03:04:05Z",
        "day": "2026-01-02",
        "price": -0.05,
        "moves": [[1, None], [], None],
        "meta.level": "a",
        "meta.tags": ['"x'],
    }
    assert [row["moves"] for row in rows] == RICH["moves"]


def test_pyarrow_and_pandas_read_a_table_from_mixed_inputs():
    pq.write_table(pa.table(RICH), "a.parquet")
    Path("b.json").write_text(json.dumps([{"quiz": EMPTY, "note": '=1+1,"\n'}]))
    convert = "convert a.parquet b.json --fields file,line,solution,status,clues,in.rating,ok,note"
    run(f"{convert} -o all.parquet", 3)
    table = pq.read_table("all.parquet")
    assert list(map(str, table.schema.types[1:7])) == [
        "int64",
        "string",
        "string",
        "int64",
        "double",
        "bool",
    ]
    assert table.to_pydict() == {
        "file": ["a.parquet"] * 4 + ["b.json"],
        "line": [1, 2, 3, 4, 1],
        "solution": [SOLUTION, None, None, SOLUTION, None],
        "status": ["unique", "invalid", "unsolvable", "unique", "multiple"],
        "clues": [21, None, 22, 21, 0],
        "rating": [7.2, None, 1, 2, None],
        "ok": [True, False, None, True, None],
        "note": [None] * 4 + ['=1+1,"\n'],
    }
    for name, separator in [("all.csv", ","), ("all.tsv.gz", "\t"), ("all.csv.xz", ",")]:
        run(f"{convert} -o {name}", 3)
        frame = pd.read_csv(name, sep=separator, dtype={"solution": str})
        assert list(frame) == table.column_names and frame["solution"][3] == SOLUTION
        assert frame["note"][4] == "'=1+1,\"\n"


def test_parquet_is_the_same_at_any_thread_count():
    Path("in").write_bytes((ROOT / "data/easy.txt").read_bytes() * 70)
    run("solve in -j 1 -o one.parquet")
    assert run("solve in -j 3 --format parquet") == Path("one.parquet").read_bytes()
    assert pq.read_metadata("one.parquet").num_row_groups == 3
    assert pq.read_table("one.parquet")["solved"].to_pylist() == lines("solve in")
    run("solve in -o one.parquet --resume", 2, "cannot be resumed")
    run("solve -o none.parquet")
    assert pq.read_table("none.parquet").column_names == ["puzzle", "solved"]
    assert run("solve none.parquet") == b""


def test_damaged_parquet_is_an_error_after_the_answers_before_it():
    table = pa.table({"puzzle": PUZZLES})
    pq.write_table(
        table, "in.parquet", row_group_size=5, write_page_checksum=True, use_dictionary=False
    )
    data = bytearray(Path("in.parquet").read_bytes())
    run("solve", 2, "cut short", data[:-9])
    for group in (1, 7):
        chunk = pq.read_metadata("in.parquet").row_group(group).column(0)
        damaged = data.copy()
        damaged[chunk.data_page_offset + chunk.total_compressed_size - 2] ^= 1
        assert lines("solve", 2, f"row group {group + 1}", damaged) == SOLUTIONS[: 5 * group]
    pq.write_table(pa.table({"puzzle": [PUZZLE], "x": ["x" * (17 << 20)]}), "in.parquet")
    run("solve in.parquet", 2, "16 MiB")


def pack(name, members):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w") as archive:
            for path, data in members.items():
                archive.writestr(path, data)
        return
    with tarfile.open(name, "w:" + name.partition(".tar")[2].lstrip(".")) as archive:
        for path, data in members.items():
            info = tarfile.TarInfo(path)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))


@pytest.mark.parametrize("name", ["in.zip", "in.tar", "in.tar.bz2"])
def test_an_archive_gives_its_one_data_file_or_lists_several(name):
    members = {"README.md": b"?", "__MACOSX/set/._a": b"?", "../set/a": lzma.compress(TEXT)}
    pack(name, members)
    assert_solves(name)
    pack(name, {"b.txt": PUZZLE.encode(), **members})
    assert run(f"solve {name}", 2, "b.txt, ../set/a; choose one with --member") == b""
    run("solve", 2, "--member", Path(name).read_bytes())
    assert_solves(name, "--member a")
    run(f"solve {name} --member c", 2, 'no member "c"')
    assert sorted(os.listdir()) == [name, "packed"] and not Path("../set").exists()
    pack(name, {"a": TEXT})
    data = Path(name).read_bytes()
    run("solve", 2, "", data[: data.find(TEXT[-82:]) if name == "in.tar" else len(data) // 2])


def test_a_zip_member_with_a_wrong_checksum_is_an_error():
    np.savez("in.npz", x=CELLS)
    pack("in.zip", {"a": TEXT})
    for name, old, new in [("in.zip", b"...", b"..0"), ("in.npz", b"\x04\0\x08", b"\0\0\x08")]:
        run("solve", 2, "damaged", Path(name).read_bytes().replace(old, new, 1))


def test_what_is_not_read_is_refused_by_name():
    pack("book.zip", {"[Content_Types].xml": b"", "xl/sheet.xml": TEXT})
    nested = TEXT
    for _ in range(9):
        nested = bz2.compress(nested)
    for data, cause in [
        (Path("book.zip").read_bytes(), "workbook"),
        (pickle.dumps(PUZZLES), "pickle"),
        (b"<?xml version='1.0'?>\n<p>\n" + TEXT + b"\n</p>", "not OpenSudoku"),
        (nested, "8 layers"),
    ]:
        assert run("solve", 2, cause, data) == b""


def test_pythons_twins(caplog):
    pq.write_table(pa.table({"a": [PUZZLE, None], "b": [EMPTY] * 2}), "in.parquet")
    with pytest.raises(ValueError, match="row 2: invalid: the value is missing"):
        ninefold.read("in.parquet")
    assert ninefold.read("in.parquet", as_array=False, errors="status") == [PUZZLE, None]
    assert "row 2" in caplog.text
    assert ninefold.read("in.parquet", column="b").tolist() == [[0] * 81] * 2
    pack("in.zip", {"a": TEXT, "b": b""})
    assert (ninefold.read("in.zip", member="a") == CELLS).all()
    assert ninefold.read("in.zip", member="b").shape == (0, 81)

    ninefold.solve_file("in.zip", "out.npy", member="a")
    assert (np.load("out.npy") == SOLVED).all()
    summary = ninefold.convert_file(
        ["out.npy", "in.parquet"], "out.csv.gz", fields=["clues", "puzzle"], blank="0"
    )
    assert (summary.puzzles, summary.invalid) == (52, 1)
    assert gzip.decompress(Path("out.csv.gz").read_bytes()).decode().splitlines()[-3:] == [
        f"81,{SOLUTIONS[-1]}",
        f"21,{PUZZLE.replace('.', '0')}",
        ",invalid",
    ]
