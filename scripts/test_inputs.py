#!/usr/bin/env python3
"""Save puzzles with real numpy, pandas, polars and pyarrow, and check that they are read.

Usage: test_inputs.py SUDOKU
"""

import io
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

COUNT = 150

# Among answers, each block is one of its own.
PAIRS_OF_BLOCKS = ("blocks.txt", "sheets.csv")

# A file's name, and how to save it there.
Saving = tuple[str, Callable[[Path], object]]


def run(*arguments: str | Path) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([sys.argv[1], *arguments], capture_output=True, timeout=120)


def strings(boards: np.ndarray) -> list[str]:
    return ["".join(map(str, board.ravel())) for board in boards]


def save_spelled(path: Path, array: np.ndarray, descr: str) -> None:
    """numpy writes one spelling of each type, but loads many."""
    with path.open("wb") as file:
        header = {"descr": descr, "fortran_order": False, "shape": array.shape}
        np.lib.format.write_array_header_1_0(file, header)
        file.write(array.astype(descr).tobytes())
    assert np.load(path).shape == array.shape


def arrays(x: np.ndarray, y: np.ndarray) -> Iterator[Saving]:
    pairs = np.stack([x, y], 1)
    names = [name for name, kind in np.sctypeDict.items() if np.dtype(kind).kind in "uif"]
    codes = [order + code for order in ("", ">", "=") for code in [*"bBhHiIlLqQefd", "u2", "U1"]]
    for number, descr in enumerate([*names, *codes, "S1"]):
        if np.dtype(descr).itemsize <= 8:
            yield f"{number}.npy", partial(save_spelled, array=pairs, descr=descr)
    yield "fortran.npy", partial(np.save, arr=np.asfortranarray(pairs.astype(">i4")))
    yield "nan.npy", partial(np.save, arr=np.where(pairs == 0, np.nan, pairs))
    yield "minus.npy", partial(np.save, arr=np.where(pairs == 0, -1, pairs.astype(int)))
    yield "strings.npy", partial(np.save, arr=np.array([strings(x), strings(y)]).T)
    yield "named.npz", partial(np.savez, solutions=y, puzzles=x, mask=x > 0, n=np.arange(COUNT))
    yield "unnamed.npz", lambda path: np.savez_compressed(path, x.reshape(-1, 81), y)
    yield "floats.txt", partial(np.savetxt, X=pairs.reshape(-1, 162))
    yield "blocks.txt", partial(np.savetxt, X=pairs.reshape(-1, 9), fmt="%d")


def tables(x: np.ndarray, y: np.ndarray) -> Iterator[Saving]:
    def flat(boards: np.ndarray) -> list[list[int | None]]:
        return [[cell or None for cell in board] for board in boards.reshape(-1, 81).tolist()]

    shapes = {"strings": strings, "flat": flat, "nested": np.ndarray.tolist}
    for shape, convert in shapes.items():
        for names in (("puzzle", "solution"), ("a", "b")):
            columns = {"id": range(COUNT), names[0]: convert(x), "level": ["easy"] * COUNT}
            columns[names[1]] = convert(y)
            frame, other, stem = pd.DataFrame(columns), pl.DataFrame(columns), shape + names[0]
            for orient in ("columns", "records", "index", "split", "values", "table"):
                yield f"{stem}-{orient}.json", partial(frame.to_json, orient=orient)
            yield f"{stem}-indented.json", partial(frame.to_json, orient="records", indent=2)
            yield f"{stem}.jsonl.gz", partial(frame.to_json, orient="records", lines=True)
            if shape == "strings" or "puzzle" in names:
                yield f"{stem}.csv.zip", frame.to_csv
            yield f"{stem}-polars.json", other.write_json
            yield f"{stem}-polars.jsonl", other.write_ndjson
            yield f"{stem}-polars.parquet", other.write_parquet
            for codec in ("gzip", "lz4", "brotli", "snappy"):
                yield f"{stem}-{codec}.parquet", partial(frame.to_parquet, compression=codec)

    wide = pd.DataFrame(np.stack([x, y], 1).reshape(-1, 162)).add_prefix("c")
    yield "wide.csv", wide.to_csv
    yield "wide-gaps.csv", wide.replace(0, np.nan).to_csv
    yield "wide.parquet", wide.to_parquet
    yield "sheets.csv", pd.DataFrame(np.stack([x, y], 1).reshape(-1, 9)).replace(0, np.nan).to_csv
    raw = pa.array([board.tobytes() for board in x], pa.binary(81))
    sized = pa.array(y.reshape(-1, 81).tolist(), pa.list_(pa.uint8(), 81))
    table = pa.table({"puzzle": raw, "solution": sized})
    yield "fixed.parquet", partial(pq.write_table, table, row_group_size=40)
    yield "paged.parquet", partial(pq.write_table, table, data_page_size=64, write_batch_size=99)


def check_read(folder: Path, x: np.ndarray, y: np.ndarray) -> int:
    """Each file gives the right puzzles, and its one wrong solution is found and scored."""
    given = np.concatenate([y[:-1], y[:1]])
    savings = [*arrays(x, given), *tables(x, given)]
    for name, save in savings:
        save(folder / name)
        solved, verified = run("solve", folder / name), run("verify", "--json", folder / name)
        assert solved.stdout.decode().split() == strings(y), (name, solved.stderr)
        report = json.loads(verified.stdout)
        assert (report["records"], report["wrong_solution"]) == (COUNT, 1), (name, report)
        if name not in PAIRS_OF_BLOCKS:
            # Without its name, the column of levels could be a model's replies.
            flags = ["--answer-column=4"] if name.endswith("values.json") else []
            scored = run("score", "--json", folder / name, folder / name, *flags)
            assert b'"solved":%d,"unreadable":0' % (COUNT - 1) in scored.stdout, (name, scored)
    return len(savings)


def check_answers(folder: Path, x: np.ndarray, y: np.ndarray) -> None:
    """Beside the key, a model's replies and chats are scored, though it gave up at first."""
    replies = ["I give up.", *(f"It is:\n{board}" for board in y[1:])]
    chats = [
        [{"role": "user", "content": key}, {"role": "assistant", "content": reply}]
        for key, reply in zip(strings(y), replies, strict=True)
    ]
    for said in (replies, chats):
        frame = pd.DataFrame({"puzzle": strings(x), "solution": strings(y), "said": said})
        frame.to_parquet(folder / "said.parquet")
        frame.to_json(folder / "said.json")
        for path in folder.glob("said.*"):
            report = json.loads(run("score", "--json", path, path).stdout)
            assert (report["solved"], report["answer_column"]) == (COUNT - 1, "said"), (
                path,
                report,
            )


def check_ranks_of_hrm(folder: Path, x: np.ndarray, y: np.ndarray) -> None:
    """Each rank saves its share of each batch, padded, so joined arrays are out of order."""
    np.save(folder / "pairs.npy", np.stack([x, y], 1))
    assert (
        run("convert", folder / "pairs.npy", "--format=hrm", "-o", folder / "hrm").returncode == 0
    )
    said = np.concatenate([y[:100], x[100:]])
    order = np.arange(160).reshape(-1, 8).T.ravel()
    inputs, tokens = (np.pad(a.reshape(-1, 81) + 1, ((0, 10), (0, 0)))[order] for a in (x, said))
    logits = np.eye(11, dtype=np.float16)[tokens]
    np.savez(folder / "ranks.npz", inputs=inputs, logits=logits, q_halt_logits=np.zeros(160))
    for flags in ([], ["--answer-column=logits"]):
        scored = run("score", "--json", folder / "hrm", folder / "ranks.npz", *flags)
        assert json.loads(scored.stdout)["solved"] == 100, scored
    np.save(folder / "logits.npy", logits)
    assert b"not padding" in run("score", folder / "hrm", folder / "logits.npy").stderr


def check_parquet_guards(path: Path, x: np.ndarray, y: np.ndarray) -> None:
    def verify(columns: dict[str, object], status: int, words: bytes = b"") -> None:
        pq.write_table(pa.table(columns), path, compression="zstd", use_dictionary=False)
        outcome = run("verify", "--memory", "16M", path)
        assert outcome.returncode == status, outcome
        assert words in outcome.stdout + outcome.stderr, outcome

    verify({"puzzle": strings(x), "solution": [*strings(y[1:]), None][::-1]}, 1, b":1: the place")
    verify({"puzzle": strings(x[:2]), "solution": [4.3e80] * 2}, 2, b":1: solution: 4.3e+80")
    verify({"puzzle": [x[0].ravel()[1:].tolist()]}, 2, b":1: puzzle: this list has 80")
    verify({"puzzle": strings(x), "wide": ["a" * 100_000] * COUNT}, 0)
    verify({"puzzle": ["a" * 100_000] * COUNT}, 2, b"past the limit")

    table = pa.table({"puzzle": strings(x)})
    pq.write_table(table, path, compression="none", write_page_checksum=True)
    intact, cells = path.read_bytes(), strings(x)[70].encode()
    assert run("verify", path).returncode == 0
    path.write_bytes(intact.replace(cells, strings(y)[70].encode()))
    assert b"checksum" in run("verify", path).stderr


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    made = run("puzzles", f"-c{COUNT}", "--seed=6", "--format=npy", "-o-")
    x, y = np.load(io.BytesIO(made.stdout)).swapaxes(0, 1)
    with tempfile.TemporaryDirectory() as folder:
        count = check_read(Path(folder), x, y)
        check_answers(Path(folder), x, y)
        check_ranks_of_hrm(Path(folder), x, y)
        check_parquet_guards(Path(folder) / "guarded.parquet", x, y)
    print(f"{count} files of numpy, pandas, polars and pyarrow give the same records")


if __name__ == "__main__":
    main()
