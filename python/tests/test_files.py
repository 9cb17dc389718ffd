from pathlib import Path

import numpy as np
import pytest

import sudoku_gen as sg


def files_in(name):
    paths = sorted(path for path in Path(name).rglob("*") if path.is_file())
    return {path.relative_to(name): path.read_bytes() for path in paths}


@pytest.mark.parametrize(
    "name", ["a.csv", "a.jsonl.zst", "a.npy", "a.parquet", "a.txt.gz", "a.sdm"]
)
def test_what_is_written_is_read_back(command, pairs, name):
    x, y = pairs
    assert sg.write(Path(name), x, y) == 50
    boards, solutions = sg.read(Path(name))
    assert np.array_equal(boards, x)
    assert solutions is None if name[2:5] in ("txt", "sdm") else np.array_equal(solutions, y)

    sg.write(name, sg.Puzzles(seed=1, skip=2, count=9), blank="0", line_ending="crlf")
    command(f"puzzles --seed 1 --skip 2 -c 9 --blank 0 --line-ending crlf -o b{name}")
    assert Path(name).read_bytes() == Path(f"b{name}").read_bytes()


def test_splits_are_the_commands(command):
    sg.write("ours", sg.Puzzles(seed=1, clues=40), splits={"train": 9, "test": 2}, parts=2)
    command("puzzles --seed 1 --clues 40 --splits train=9,test=2 --parts 2 -o theirs")
    assert files_in("ours") == files_in("theirs") != {}
    assert np.array_equal(sg.read("ours/test"), sg.Puzzles(seed=1, clues=40, skip=875 * 10**12)[:2])
    assert sg.verify("ours", count=11)["is_clean"]
    Path("ours/test/part-00001.parquet").unlink()
    assert sg.verify("ours")["bad_parts"] == 1


def test_a_failed_write_leaves_the_old_file(pairs):
    Path("a.npy").write_text("old")
    flawed = [pairs[0][0], "11" + "." * 79, "." * 81]
    for boards, options, words in [
        (flawed, {"columns": "puzzle,solution"}, "record 1: it has no solution"),
        (flawed, {"columns": "puzzle,se"}, "columns: npy holds only"),
        (flawed, {"blank": "ab"}, "blank"),
        (flawed, {"parts": 2}, "only a Grids"),
        (sg.Grids(), {}, "give it a count"),
    ]:
        with pytest.raises(ValueError, match=words):
            sg.write("a.npy", boards, **options)
    assert files_in(".") == {Path("a.npy"): b"old"}
    with pytest.raises(ValueError, match="not supported"):
        sg.write("a.xlsx", flawed)
    with pytest.raises(FileNotFoundError, match="gone"):
        sg.write("gone/a.csv", flawed)


def test_a_name_that_would_mislead_is_refused_as_by_the_command():
    grids = sg.Grids(seed=1, count=1)
    for name, options, words in [
        ("a.csv.gz", {"compression": "zstd"}, "the name says gzip"),
        ("a.csv.xz", {"format": "csv"}, "use .gz"),
        ("a.yaml", {}, "use .json"),
    ]:
        with pytest.raises(ValueError, match=words):
            sg.write(name, grids, **options)
    assert files_in(".") == {}
    assert sg.write("a.yaml", grids, format="jsonl") == 1


def test_a_bad_file_is_named():
    Path("a.txt").write_text(f"{'.' * 81}\n{'.' * 80}\n")
    for function in [sg.read, sg.verify]:
        with pytest.raises(ValueError, match=r"a\.txt:2: 80 cells"):
            function("a.txt")
        with pytest.raises(FileNotFoundError, match="gone"):
            function("gone")


def test_verify_takes_boards_and_files_together(pairs):
    x, y = pairs
    sg.write("a.csv", x[:5])
    assert sg.verify("a.csv", x[3:], str(sg.Board(x[0])))["duplicates"] == 3
    report = sg.verify(x, solutions=np.concatenate([y[:49], y[:1]]))
    assert not report["is_clean"]
    assert [(it["kind"], it["line"]) for it in report["faults"]] == [("wrong_solution", 50)]
    with pytest.raises(ValueError, match="single batch"):
        sg.verify("a.csv", solutions=y)
