"""The Python package: against NumPy, the command and the Python peers."""

from collections.abc import Iterator
from functools import partial

from .case import Case, cost, speed
from .cases import MILLION, PYTHON
from .timing import Bench, Timer

# The row, the peer, our work and the peer's in scripts/peer/timed.py, and the count.
PEERS = [
    ("100 puzzles of 31 to 51 clues", "reasoning-gym", "puzzles", "gym_puzzles", 100),
    ("300 puzzles of 41 clues", "py-sudoku", "half_blank", "py_sudoku_puzzles", 300),
    ("solve 100 of 30 clues", "py-sudoku", "solve_lists", "py_sudoku_solve", 100),
]


def python_cases(bench: Bench) -> Iterator[Case]:
    def pair(ours: str, other: str, count: int, pin: bool, scale: int) -> tuple[Timer, Timer]:
        return bench.in_python(ours, scale * count, pin), bench.in_python(other, scale * count, pin)

    def batches(scale: int) -> tuple[Timer, Timer]:
        count = scale * 200 * 256
        command = bench.ours(f"puzzles --seed 1 --format npy -qo- -c {count}")
        return bench.in_python("batches", count), command

    grids = partial(pair, "grids", "ones", MILLION, False)
    yield cost("Python: 1M grids into an array", "x `np.ones`", 1.5, grids).published(PYTHON, "all")
    yield speed("Python: 200 batches of 256 puzzles", "x command", 0.9, batches)
    one_by_one = partial(pair, "solve_each", "solve_batch", 50_000, True)
    yield cost("Python: `solve` 50,000 easy, one by one", "x a batch", 3, one_by_one)
    for name, peer, ours, other, count in PEERS:
        against = partial(pair, ours, other, count, True)
        yield speed(f"Python: {name}", f"x {peer}", None, against).published(PYTHON)
