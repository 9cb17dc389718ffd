#!/usr/bin/env python3
"""Load folders of splits and compressed files with real datasets, pandas and polars.

Usage: test_splits.py SUDOKU
"""

import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# Everything here is local, and datasets reads this when it is imported.
os.environ["HF_HUB_OFFLINE"] = "1"

import datasets
import pandas as pd
import polars as pl
import pyarrow.csv
import zstandard

# YAML would take these for a truth, a number, a mapping, a comment and the end of the header.
SPLITS = {"train": 9_000, "no": 20, "007": 1}
ODD_NAME = 'x: "y" #é\\\n---\n\u2028\U0001f600'
COLUMNS = f"index,{ODD_NAME}=puzzle,null=solution,difficulty"

Rows = list[dict[str, object]]


def sudoku(*arguments: str | Path) -> str:
    return subprocess.check_output([sys.argv[1], *arguments], text=True)


def made(flags: list[str], count: int) -> Rows:
    text = sudoku(*flags, "-c", str(count), "--format", "jsonl", "-qo-")
    return [json.loads(line) for line in text.split("\n")[:-1]]


def check_splits(folder: Path, flags: list[str], layout: list[str]) -> None:
    sizes = ",".join(f"{name}={count}" for name, count in SPLITS.items())
    sudoku(*flags, *layout, "--splits", sizes, "--parts", "2", "-qo", folder)
    loaded = datasets.load_dataset(str(folder), cache_dir=f"{folder}-cache")
    assert list(loaded) == list(SPLITS)
    for split in json.loads((folder / "manifest.json").read_text())["splits"]:
        name = split["name"]
        rows = made([*flags, "--skip", str(split["start"])], SPLITS[name])
        assert loaded[name].to_list() == rows, (folder, name, loaded[name][0], rows[0])
        if not layout:
            assert pd.read_parquet(folder / name).to_dict("records") == rows
            assert pl.read_parquet(folder / name).to_dicts() == rows


def check_remade(folder: Path) -> None:
    """One cache serves all, and must not give the rows of the run before."""
    for seed, uniform in ((1, "true"), (2, "true"), (2, "false")):
        flags = [f"--seed={seed}", f"--uniform={uniform}"]
        sudoku(*flags, "--splits", "train=3", "-qo", folder)
        loaded = datasets.load_dataset(str(folder), cache_dir=f"{folder}-cache")
        assert loaded["train"].to_list() == made(flags, 3), flags
        shutil.rmtree(folder)


def check_other_cards(folder: Path) -> None:
    def load(*flags: str) -> datasets.Dataset:
        shutil.rmtree(folder, ignore_errors=True)
        sudoku("puzzles", *flags, "--seed", "5", "--splits", "train=300,test=1", "-qo", folder)
        return datasets.load_dataset(str(folder), cache_dir=f"{folder}-cache")["train"]

    puzzles = [row["puzzle"] for row in made(["puzzles", "--seed", "5"], 300)]
    for name in ("line", "text", "pretty"):
        for ending in ("lf", "crlf"):
            texts = load("--format", name, "--line-ending", ending)["text"]
            cells = ["".join(filter(".0123456789".__contains__, text)) for text in texts]
            assert [board.replace("0", ".") for board in cells] == puzzles, (name, ending)
    ungraded = load("--format", "csv", "--solutions", "none", "--columns", "puzzle,rating,se")
    assert set(ungraded["rating"]) == set(ungraded["se"]) == {None}
    for flags in ("json", "csv --no-header", "csv --board rows --columns puzzle,completion"):
        boards = load("--format", *flags.split(), "--blank", "0")["puzzle"]
        assert [board.replace("\n", "").replace("0", ".") for board in boards] == puzzles, flags
    for name in ("jsonl", "parquet"):
        row = load("--format", name, "--columns", "prompt,completion,messages,guesses")[0]
        assert row["messages"] == [
            {"role": "user", "content": row["prompt"]},
            {"role": "assistant", "content": row["completion"]},
        ], name
    try:
        load("--format", "npy")
    except datasets.exceptions.DataFilesNotFoundError:
        return
    raise AssertionError("arrays were loaded as something else")


def check_converted(folder: Path) -> None:
    """A table of pandas' with a bad row, and a puzzle without a grade. One cache serves all."""
    table = pd.DataFrame(made(["puzzles", "--seed", "5"], 300))[["puzzle", "solution"]]
    table.loc[7, "puzzle"] = None
    table.loc[8, "puzzle"] = "." * 81
    table.to_parquet(f"{folder}.parquet")
    for kind, seed in (("parquet", 1), ("parquet", 2), ("csv", 1), ("jsonl", 1)):
        flags = f"--keep-going --splits train=80%,test=20% --format {kind} --seed {seed} -q"
        flags += " --columns index,puzzle,solution,rating"
        command = [sys.argv[1], "convert", f"{folder}.parquet", *flags.split(), "-o", folder]
        assert subprocess.run(command, stderr=subprocess.DEVNULL).returncode == 1
        loaded = datasets.load_dataset(str(folder), cache_dir=f"{folder}-cache")
        for name in ("train", "test"):
            puzzles = sudoku("convert", folder / name, "-q").split()
            assert list(loaded[name]["puzzle"]) == puzzles
            assert list(table["solution"][list(loaded[name]["index"])]) == list(
                loaded[name]["solution"]
            )
            assert kind != "parquet" or list(pd.read_parquet(folder / name)["puzzle"]) == puzzles
        assert sum(map(len, loaded.values())) == 299
        shutil.rmtree(folder)


def check_missing_part(folder: Path) -> None:
    sudoku("--splits", "train=4", "--parts", "2", "--part", "1", "--seed", "5", "-qo", folder)
    try:
        datasets.load_dataset(str(folder), cache_dir=f"{folder}-cache")
    except datasets.exceptions.NonMatchingSplitsSizesError:
        return
    raise AssertionError("half a dataset was loaded as a whole one")


def check_csv(path: Path) -> None:
    """The ways to keep digits as text that docs/formats.md gives. The file has several blocks."""
    flags = ["puzzles", "--seed", "5", "--clues", "60", "--blank", "0"]
    flags += ["--columns", "puzzle,solution"]
    rows, names = made(flags, 5_000), ["puzzle", "solution"]
    sudoku(*flags, "-c", "5000", "-qo", path)
    assert pd.read_csv(path, dtype=dict.fromkeys(names, str)).to_dict("records") == rows
    assert pl.read_csv(path, schema_overrides=dict.fromkeys(names, pl.String)).to_dicts() == rows
    types = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, "string"))
    assert pyarrow.csv.read_csv(path, convert_options=types).to_pylist() == rows
    if path.suffix != ".csv":
        with {".gz": gzip, ".zst": zstandard}[path.suffix].open(path, "rt") as text:
            assert len(text.read().splitlines()) == 1 + len(rows)
    features = datasets.Features(dict.fromkeys(names, datasets.Value("string")))
    loaded = datasets.load_dataset(
        "csv", data_files=str(path), features=features, cache_dir=f"{path}-cache"
    )
    assert loaded["train"].to_list() == rows


def check_parts(folder: Path) -> None:
    sudoku("-c", "30", "--seed", "5", "--parts", "3", "--format", "parquet", "-qo", folder)
    rows = made(["--seed", "5"], 30)
    assert pd.read_parquet(sorted(folder.glob("part-*"))).to_dict("records") == rows
    assert pl.read_parquet(folder / "part-*").to_dicts() == rows


def check_scores(folder: Path) -> None:
    table = pd.DataFrame(made(["puzzles", "--seed", "5"], 4))
    table["prediction"] = [table["solution"][0], None, "timeout", table["solution"][0][:80]]
    table.to_parquet(folder / "a.parquet")
    table.to_csv(folder / "a.csv")
    table.to_json(folder / "a.json", orient="records", indent=1)
    table.to_json(folder / "a.jsonl", orient="records", lines=True)
    for answers in folder.glob("a.*"):
        command = [sys.argv[1], "score", folder / "a.csv", answers, "-o", folder / "rows.parquet"]
        assert subprocess.run(command, stdout=subprocess.DEVNULL).returncode == 1, answers
        rows = pd.read_parquet(folder / "rows.parquet")
        assert list(rows["solved"]) == [True, False, False, False], answers
        assert rows["cell_accuracy"].mean() == 0.25


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    datasets.disable_progress_bars()
    puzzles = ["puzzles", "--seed", "5", "--clues", "50", "--blank", "0"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        check_splits(folder / "grids", ["--seed", "5", "--uniform"], [])
        check_splits(folder / "rated", [*puzzles, "--columns", "puzzle,se,technique"], [])
        odd = [*puzzles, "--columns", COLUMNS]
        check_splits(folder / "parquet", odd, [])
        check_splits(folder / "csv", odd, ["--format", "csv"])
        check_splits(folder / "gz", puzzles, ["--format", "csv", "--compression", "gzip"])
        check_splits(folder / "zst", odd, ["--format", "jsonl", "--compression", "zstd"])
        for extension in ("csv", "csv.gz", "csv.zst"):
            check_csv(folder / f"one.{extension}")
        check_remade(folder / "remade")
        check_other_cards(folder / "other")
        check_converted(folder / "converted")
        check_missing_part(folder / "half")
        check_parts(folder / "parts")
        check_scores(folder)
    print("datasets, pandas and polars load splits, parts and compressed files as they are")


if __name__ == "__main__":
    main()
