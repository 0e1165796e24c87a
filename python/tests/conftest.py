import signal
from pathlib import Path

import pytest

# A shell starts background jobs with SIGINT ignored, and Python then leaves it so.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).parents[2]
# Arto Inkala's puzzle of 2012, and its solution.
PUZZLE = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
SOLUTION = "812753649943682175675491283154237896369845721287169534521974368438526917796318452"
CLASHING = "88" + PUZZLE[2:]
EMPTY = "." * 81
MINIMAL = (ROOT / "data/minimal.txt").read_text().split()


@pytest.fixture
def table(tmp_path):
    """A CSV with a header, CRLF, and every kind of answer."""
    puzzles = [*MINIMAL[:700], CLASHING, "short", EMPTY, *MINIMAL[700:]]
    rows = ["id,puzzle", *(f"{number},{puzzle}" for number, puzzle in enumerate(puzzles))]
    path = tmp_path / "table.csv"
    path.write_bytes("\r\n".join(rows).encode())
    return path
