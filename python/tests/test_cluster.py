import gzip
import os
import re
import shutil
import signal
from functools import partial
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
import pytest
from conftest import ROOT
from distributed import Client, LocalCluster

import ninefold
from ninefold import _files, _shards, cluster

FIXTURES = Path(__file__).parent / "fixtures"


def local_cluster(workers):
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    # The scheduler also serves HTTP, on every interface unless it is told otherwise.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(
        n_workers=workers, threads_per_worker=1, scheduler_kwargs=scheduler, **loopback
    )


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as local, Client(local) as client:
        yield client


class Crash(Exception):
    pass


def crash_halfway(_, share):
    if share >= 0.5:
        raise Crash


@pytest.mark.parametrize("format", ["append", "jsonl"])
def test_the_output_is_the_single_processs(client, table, tmp_path, format):
    options = {"unique": True, "format": format}
    summary = cluster.solve_file(client, table, tmp_path / "joined", **options)
    assert summary == ninefold.solve_file(table, tmp_path / "whole", **options)
    assert (tmp_path / "joined").read_bytes() == (tmp_path / "whole").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["joined", "table.csv", "whole"]


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("solve", {}),
        ("count", {"limit": 3}),
        ("filter", {"clues": 24}),
        ("verify", {"solution_column": "puzzle2", "by": "clues"}),
        ("convert", {"fields": "file,line,clues,id"}),
        ("canon", {}),
        ("shuffle", {"seed": 1, "copies": 2}),
    ],
)
def test_every_command_that_can_be_sharded(client, table, tmp_path, command, options):
    ninefold.solve_file(table, tmp_path / "solved", format="append")
    table.write_bytes((tmp_path / "solved").read_bytes().replace(b"solved", b"puzzle2"))
    totals = cluster.run_file(client, command, table, tmp_path / "joined.csv", **options)
    assert totals == ninefold.run_file(command, table, tmp_path / "whole.csv", **options)
    assert (tmp_path / "joined.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes() != b""


def test_the_manuals_recipe_for_duplicates(client, table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ninefold.run_file("shuffle", table, "corpus.csv", seed=1, copies=3)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/cluster.md").read_text(), re.DOTALL)
    # In blocks so small that equivalents lie in different ones.
    monkeypatch.setattr(dd, "read_csv", partial(dd.read_csv, blocksize=100_000))
    names = {"client": client, "cluster": cluster}
    exec(examples[-1], names)
    ninefold.run_file("dedupe", "corpus.csv", "expected.csv")
    expected = ninefold.read("expected.csv", as_array=False, errors="status")
    kept = pd.read_parquet("distinct").sort_values("line")["puzzle"].tolist()
    assert kept == list(filter(None, expected))
    assert len(names["sound"].drop_duplicates("canonical", split_out=True)) == len(kept) == 2002


def test_a_worker_killed_mid_run_loses_nothing(client, tmp_path):
    input = tmp_path / "hard"
    input.write_text((ROOT / "data/hard.txt").read_text() * 400)
    victim, killed_at = min(client.run(os.getpid).values()), []

    def kill_once(_, share):
        if share > 0 and not killed_at:
            os.kill(victim, signal.SIGKILL)
            killed_at.append(share)

    summary = cluster.count_file(client, input, tmp_path / "joined", shards=24, progress=kill_once)
    assert killed_at[0] < 0.5 and summary.puzzles == 200_000
    ninefold.count_file(input, tmp_path / "whole")
    assert (tmp_path / "joined").read_bytes() == (tmp_path / "whole").read_bytes()
    client.wait_for_workers(2)
    assert victim not in client.run(os.getpid).values()


def test_shards_of_another_job_are_refused(client, table, tmp_path):
    output = tmp_path / "out"
    with pytest.raises(Crash):
        cluster.solve_file(client, table, output, shards=8, progress=crash_halfway)
    assert not output.exists()
    for options, cause in [({"unique": True}, "other options"), ({"shards": 9}, "other parts")]:
        with pytest.raises(ValueError, match=cause):
            cluster.solve_file(client, table, output, **options)
    other = tmp_path / "other"
    other.write_bytes(table.read_bytes().replace(b"short", b"shorn"))
    with pytest.raises(ValueError, match="other input"):
        cluster.solve_file(client, other, output)
    assert cluster.solve_file(client, table, output).puzzles == 2003


def test_a_folder_of_format_1_is_finished_and_only_missing_shards_are_redone(client, tmp_path):
    folder = shutil.copytree(FIXTURES / "shards-v1", tmp_path / "out.shards")
    # Marked, to show that it is kept. One cut short must be made again.
    (folder / "1.txt").write_text((folder / "1.txt").read_text().replace("1", "k"))
    (folder / "3.txt").write_text("1\n")
    summary = cluster.count_file(client, ROOT / "data/hard.txt", tmp_path / "out")
    assert summary.puzzles == 500
    assert (tmp_path / "out").read_text() == "k\n" * 125 + "1\n" * 375


def test_input_that_cannot_be_cut_is_an_error(client, tmp_path):
    (tmp_path / "grid").write_text("000000000\n" * 9)
    with pytest.raises(ValueError, match="one puzzle a line"):
        cluster.solve_file(client, tmp_path / "grid", tmp_path / "out", shards=2)


@pytest.mark.parametrize("damage", [None, "[]", '{"summary": {}}', "\0\0", "totals", "answers"])
def test_a_folder_of_format_2_is_finished_and_damaged_parts_are_redone(client, tmp_path, damage):
    folder = shutil.copytree(FIXTURES / "shards-v2", tmp_path / "out.shards")
    report, shares = next(folder.glob("1-*.json")), []
    if damage == "totals":
        report.write_text(report.read_text().replace("125", "126"))
    elif damage == "answers":
        report.with_suffix(".txt").write_bytes(bytes(250))
    elif damage:
        report.write_text(damage)
    summary = cluster.count_file(
        client, ROOT / "data/hard.txt", tmp_path / "out", progress=lambda _, at: shares.append(at)
    )
    assert (summary.puzzles, shares[0]) == (500, 0.25 if damage else 0.5)
    assert (tmp_path / "out").read_text() == "1\n" * 500


def test_another_job_can_neither_enter_the_folder_nor_leave_parts_in_it(client, table, tmp_path):
    output, counting = tmp_path / "out", _files.Options(2, False, "line", None)
    with _shards.Shards.open(table, output, counting, 4, 4) as cancelled:
        pass

    def intrude(_, share):
        with pytest.raises(ValueError, match="in use by another job"):
            cluster.count_file(client, table, output)
        if share == 1:
            cancelled.run(1)

    cluster.solve_file(client, table, output, shards=4, progress=intrude)
    ninefold.solve_file(table, tmp_path / "whole")
    assert output.read_bytes() == (tmp_path / "whole").read_bytes()


def test_a_private_output_stays_private(client, table, tmp_path, caplog):
    output, modes = tmp_path / "out", set()
    output.touch(0o400)
    folder = tmp_path / "out.shards"
    cluster.solve_file(client, table, output, progress=lambda *_: modes.add(folder.stat().st_mode))
    assert (modes, output.stat().st_mode & 0o777) == ({0o40700}, 0o400)
    assert "read-only" in caplog.text


def test_a_cluster_with_no_workers_yet_gets_many_shards(table, tmp_path):
    def crash(*_):
        raise Crash

    with (
        local_cluster(0) as local,
        Client(local, set_as_default=False) as client,
        pytest.raises(Crash),
    ):
        cluster.solve_file(client, table, tmp_path / "out", progress=crash)
    assert '"parts": 128' in (tmp_path / "out.shards/manifest.json").read_text()


def test_a_compressed_output_joins_and_a_binary_one_is_refused(client, table, tmp_path):
    cluster.solve_file(client, table, tmp_path / "joined.csv.gz", format="csv")
    ninefold.solve_file(table, tmp_path / "whole", format="csv")
    joined = gzip.decompress((tmp_path / "joined.csv.gz").read_bytes())
    assert joined == (tmp_path / "whole").read_bytes()
    with pytest.raises(ValueError, match="only as text"):
        cluster.solve_file(client, table, tmp_path / "joined.parquet")
