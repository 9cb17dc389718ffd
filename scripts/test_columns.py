#!/usr/bin/env python3
"""Keep the columns of tables that pyarrow wrote, and load the results with pyarrow and datasets.

Usage: test_columns.py SUDOKU
"""

import datetime
import decimal
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

# Everything here is local, and datasets reads this when it is imported.
os.environ["HF_HUB_OFFLINE"] = "1"

import datasets
import pyarrow as pa
import pyarrow.parquet as pq

COUNT = 3_000

# Columns that JSON can hold too. Each list is repeated down the table.
PLAIN = {
    "id": ["007", "", None, "é\n"],
    "count": [None, -5, 2**62],
    "share": [0.1, None, 1e300, 2.0],
    "flag": [True, None, False],
    "tags": [["a", None], [], None, ["b"]],
    "rows": [[[1, 2], [], None], None, [[3]]],
    "messages": [[{"role": "user", "content": "hi"}, {"role": "tool", "content": None}], []],
    "meta": [{"a": 1, "b": {"c": [1.5]}}, None, {"a": None, "b": None}],
}

TYPED = {
    "small": ([1, None, -3], pa.int8()),
    "hash": ([2**64 - 1, 0], pa.uint64()),
    "place": ([2**32 - 1, 0], pa.uint32()),
    "single": ([0.1, float("inf")], pa.float32()),
    "when": ([datetime.datetime(2020, 1, 2, tzinfo=datetime.UTC), None], pa.timestamp("us", "UTC")),
    "day": ([datetime.date(2020, 1, 2)], pa.date32()),
    "price": ([decimal.Decimal("1.50"), None], pa.decimal128(9, 2)),
    "blob": ([b"\xff\x00", None], pa.binary()),
    "pairs": ([[("a", 1), ("b", 2)], []], pa.map_(pa.string(), pa.int32())),
    "unknown": ([None], pa.int64()),
}


def sudoku(line: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([SUDOKU, *line.split(), "-q"], capture_output=True, text=True)


def output_of(line: str) -> str:
    done = sudoku(line)
    assert done.returncode == 0, (line, done.stderr)
    return done.stdout


def repeated(values: list[object]) -> list[object]:
    return (values * COUNT)[:COUNT]


def check_plain(table: pa.Table) -> None:
    pq.write_table(table, "plain.parquet", row_group_size=700)
    output_of("convert plain.parquet -o plain.jsonl")
    lines = Path("plain.jsonl").read_text().splitlines()
    assert list(map(json.loads, lines)) == table.to_pylist()
    for source in ("plain.parquet", "plain.jsonl"):
        output_of(f"convert {source} -o back.parquet")
        assert pq.read_table("back.parquet").equals(table), source
        output_of(f"grade {source} --columns *,clues -o graded.parquet")
        assert pq.read_table("graded.parquet").drop_columns("clues").equals(table), source


def check_typed(table: pa.Table) -> None:
    pq.write_table(table, "typed.parquet")
    output_of("convert typed.parquet typed.parquet --dedupe exact -o back.parquet")
    assert pq.read_table("back.parquet").equals(table)
    for name in ("single", "when", "day", "price", "blob"):
        done = sudoku(f"convert typed.parquet --columns {name} --format jsonl")
        assert done.returncode == 2 and f'"{name}"' in done.stderr, name
    text = output_of("convert typed.parquet --columns small,hash,place")
    assert text.splitlines()[1] == f"1,{2**64 - 1},{2**32 - 1}"


def check_splits(table: pa.Table) -> None:
    for kind, names in (("parquet", table.column_names), ("csv", ["count", "quiz"])):
        columns = ",".join(names)
        shares = "--splits train=80%,test=20% --seed 1"
        output_of(f"convert plain.parquet --columns {columns} {shares} --format {kind} -o {kind}")
        loaded = datasets.load_dataset(f"./{kind}", cache_dir="cache")
        found = {row["quiz"]: row for split in loaded.values() for row in split}
        assert len(found) == COUNT
        for row in table.select(names).to_pylist():
            if kind == "csv" and row["count"] is not None:
                row["count"] = str(row["count"])
            assert found[row["quiz"]] == row, kind


def main() -> None:
    puzzles = output_of(f"puzzles -c {COUNT} --seed 1 --format line --blank 0 -o-").split()
    plain = pa.table({**{name: repeated(it) for name, it in PLAIN.items()}, "quiz": puzzles})
    typed = {name: pa.array(repeated(values), kind) for name, (values, kind) in TYPED.items()}
    check_plain(plain)
    check_typed(pa.table({"puzzle": puzzles, **typed}))
    check_splits(plain)
    print("columns are kept")


if __name__ == "__main__":
    SUDOKU = Path(sys.argv[1]).resolve()
    datasets.disable_progress_bars()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
