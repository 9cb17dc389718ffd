#!/usr/bin/env python3
"""Load every dataset format with real numpy, pandas and pyarrow, and compare the contents.

Usage: test_loaders.py SUDOKU
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

ODD_NAME = 'a "b"; é\\'


def make(sudoku: str, path: Path, arguments: list[str]) -> Path:
    subprocess.run([sudoku, *arguments, "--seed", "5", "-q", "-o", path], check=True)
    return path


def digits(column: "pd.Series[str]") -> np.ndarray:
    text = "".join(column).replace(".", "0").encode()
    return (np.frombuffer(text, np.uint8) - ord("0")).reshape(-1, 9, 9)


def load_tables(sudoku: str, folder: Path, arguments: list[str], texts: list[str]) -> pd.DataFrame:
    """The table that CSV, JSON Lines and Parquet all give."""
    csv, jsonl, parquet = (
        make(sudoku, folder / f"data.{kind}", arguments) for kind in ("csv", "jsonl", "parquet")
    )
    as_text = dict.fromkeys(texts, str)
    table = pd.read_csv(csv, dtype=as_text)
    pd.testing.assert_frame_equal(pd.read_json(jsonl, lines=True, dtype=False), table)
    pd.testing.assert_frame_equal(pd.read_parquet(parquet), table)

    file = pq.ParquetFile(parquet)
    assert file.metadata.row_group(0).column(0).compression == "ZSTD"
    assert all(file.schema_arrow.field(name).type == "string" for name in texts)
    origin = json.loads(file.metadata.metadata[b"sudoku"])
    assert (origin["seed"], origin["count"]) == (5, len(table))
    return table


def check_grids(sudoku: str, folder: Path) -> None:
    arguments = ["-c", "70000"]
    grids = np.load(make(sudoku, folder / "data.npy", arguments))
    assert (grids.dtype, grids.shape) == (np.uint8, (70_000, 9, 9))
    assert (np.sort(grids, axis=1) == np.arange(1, 10)[:, None]).all()
    text = np.loadtxt(make(sudoku, folder / "data.txt", arguments), np.uint8)
    assert np.array_equal(text.reshape(-1, 9, 9), grids)
    table = load_tables(sudoku, folder, arguments, ["solution"])
    assert np.array_equal(digits(table["solution"]), grids)


def check_puzzles(sudoku: str, folder: Path) -> None:
    arguments = ["puzzles", "-c", "9000"]
    pairs = np.load(make(sudoku, folder / "data.npy", arguments))
    assert (pairs.dtype, pairs.shape) == (np.uint8, (9_000, 2, 9, 9))

    table = load_tables(sudoku, folder, arguments, ["puzzle", "solution", "difficulty"])
    assert list(table) == ["puzzle", "solution", "clues", "difficulty"]
    assert np.array_equal(np.stack([digits(table["puzzle"]), digits(table["solution"])], 1), pairs)
    assert np.array_equal(table["clues"], np.count_nonzero(pairs[:, 0], axis=(1, 2)))

    renamed = ["--blank", "0", "--columns", f"index,source,{ODD_NAME}=puzzle,rating"]
    table = load_tables(sudoku, folder, arguments + renamed, ["source", ODD_NAME])
    assert np.array_equal(digits(table[ODD_NAME]), pairs[:, 0])
    assert list(table["index"]) == list(range(9_000))
    assert table["rating"].dtype == np.int64

    rated = ["puzzles", "-c", "300", "--columns", "clues,se,technique,order"]
    table = load_tables(sudoku, folder, rated, ["technique", "order"])
    assert table["se"].dtype == np.float64 and table["se"].between(1, 10).all()
    assert (table["order"].str.split().str.len() + table["clues"] == 81).all()


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        check_grids(sys.argv[1], Path(folder))
        check_puzzles(sys.argv[1], Path(folder))
    print("numpy, pandas and pyarrow load the same records from every format")


if __name__ == "__main__":
    main()
