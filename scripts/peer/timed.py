"""Time one piece of work in Python, without its imports or its input, and print the seconds.

Usage: timed.py WORK COUNT
"""

import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import sudoku_gen as sg
from numpy.typing import NDArray

Work = Callable[[], object]


def easy(count: int) -> NDArray[np.uint8]:
    return sg.Puzzles(seed=1, difficulty="easy")[:count][0]


def each(function: Callable[[Any], object], items: Iterable[Any]) -> Work:
    def work() -> None:
        for item in items:
            function(item)

    return work


def grids(count: int) -> Work:
    return lambda: sg.Grids(seed=1)[:count]


def ones(count: int) -> Work:
    return lambda: np.ones((count, 9, 9), np.uint8)


def batches(count: int) -> Work:
    return each(len, sg.Puzzles(seed=1, count=count).batches(256))


def solve_each(count: int) -> Work:
    return each(sg.solve, list(easy(count)))


def solve_batch(count: int) -> Work:
    puzzles = easy(count)
    return lambda: sg.solve(puzzles, threads=1)


def puzzles(count: int) -> Work:
    """With the 30 to 50 blanks that reasoning-gym usually makes."""
    return lambda: sg.Puzzles(seed=1, clues=(31, 51), threads=1)[:count]


def gym_puzzles(count: int) -> Work:
    import reasoning_gym

    return each(len, reasoning_gym.create_dataset("sudoku", size=count, seed=1))


def half_blank(count: int) -> Work:
    return lambda: sg.Puzzles(seed=1, clues=41, threads=1)[:count]


def py_sudoku_puzzles(count: int) -> Work:
    from sudoku import Sudoku

    return each(lambda seed: Sudoku(3, seed=seed).difficulty(0.5), range(count))


def solve_lists(count: int) -> Work:
    return each(sg.solve, sg.Puzzles(seed=1, clues=30)[:count][0].tolist())


def py_sudoku_solve(count: int) -> Work:
    from sudoku import Sudoku

    boards = sg.Puzzles(seed=1, clues=30)[:count][0].tolist()
    return each(lambda board: Sudoku(3, board=board).solve(assert_solvable=True), boards)


def main() -> None:
    prepare, count = globals()[sys.argv[1]], int(sys.argv[2])
    # The first use of fresh memory can be many times as slow on a virtual machine.
    prepare(count if count >= 10**6 else 1)()
    work = prepare(count)
    started = time.perf_counter()
    _kept = work()
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main()
