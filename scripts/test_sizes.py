#!/usr/bin/env python3
"""Have cadical check puzzles of every size, and have NumPy, pandas and datasets load them.

Usage: test_sizes.py SUDOKU
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

# Everything here is local, and datasets reads this when it is imported.
os.environ["HF_HUB_OFFLINE"] = "1"

import datasets
import numpy as np
import pandas as pd

from comparison.sat import DIGITS, formula, is_satisfiable

SIDES = (4, 6, 8, 9, 10, 12, 14, 15, 16, 18, 20, 21, 22, 24, 25)
OTHER_BOXES = ((3, 2), (2, 6), (8, 2))
LARGEST_MINIMAL = 12


def sudoku(line: str) -> str:
    return subprocess.check_output([sys.argv[1], *line.split(), "-q"], text=True)


def is_solvable(puzzle: str, box: tuple[int, int], other_than: str = "") -> bool:
    return is_satisfiable(formula(puzzle, *box, other_than))


def usual_box(side: int) -> tuple[int, int]:
    rows = max(rows for rows in range(2, 6) if rows * rows <= side and side % rows == 0)
    return rows, side // rows


def check_puzzles(flags: str, box: tuple[int, int]) -> None:
    side = box[0] * box[1]
    count = 3 if side <= LARGEST_MINIMAL else 1
    rows = sudoku(f"puzzles {flags} -c {count} --seed 1 --format jsonl -o-").splitlines()
    assert len(rows) == count
    for row in map(json.loads, rows):
        puzzle, solution = row["puzzle"], row["solution"]
        assert all(clue in (".", digit) for clue, digit in zip(puzzle, solution, strict=True))
        assert "." not in solution and is_solvable(solution, box), row
        assert not is_solvable(puzzle, box, other_than=solution), row
        if side <= LARGEST_MINIMAL:
            thinner = puzzle.replace(puzzle.lstrip(".")[0], ".", 1)
            assert is_solvable(thinner, box, other_than=solution), row


def check_loaders(folder: Path, flags: str, side: int) -> None:
    line = f"puzzles {flags} --seed 1"
    puzzles = sudoku(f"{line} -c 5 --format line -o-").split()
    for name in ("a.npy", "a.parquet", "a.csv"):
        sudoku(f"{line} -c 5 -o {folder / name}")
    array = np.load(folder / "a.npy")
    assert array.shape == (5, 2, side, side)
    assert ["".join(f".{DIGITS}"[it] for it in board.flat) for board in array[:, 0]] == puzzles
    assert pd.read_parquet(folder / "a.parquet")["puzzle"].tolist() == puzzles
    assert pd.read_csv(folder / "a.csv", dtype=str)["puzzle"].tolist() == puzzles
    for kind in ("parquet", "csv"):
        splits = folder / f"{kind}-{side}"
        sudoku(f"{line} --splits train=3,test=2 --format {kind} -o {splits}")
        loaded = datasets.load_dataset(str(splits), cache_dir=f"{splits}-cache")
        for name in ("train", "test"):
            assert list(loaded[name]["puzzle"]) == sudoku(f"convert {splits / name}").split()
        assert all(len(it) == side * side for it in loaded["test"]["solution"])


def main() -> None:
    for side in SIDES:
        check_puzzles(f"--size {side}", usual_box(side))
    for rows, columns in OTHER_BOXES:
        check_puzzles(f"--box {rows}x{columns}", (rows, columns))
    datasets.disable_progress_bars()
    with tempfile.TemporaryDirectory() as folder:
        for flags, side in (("--size 4", 4), ("--box 2x6", 12)):
            check_loaders(Path(folder), flags, side)
    print("Puzzles of every size have one solution, and load")


if __name__ == "__main__":
    main()
