import json
from pathlib import Path

import numpy as np
import pytest

import sudoku_gen as sg


def test_stats_are_the_commands(command, pairs):
    shared = sg.Puzzles(seed=1, clues=40, share_solutions=True)
    sg.write("data", shared, splits={"train": 30, "test": 30})
    sg.write("a.csv", *pairs)
    stats = sg.stats("data", "a.csv", columns="se,clues")
    assert stats == json.loads(command("stats data a.csv --columns se,clues --json"))
    assert stats == sg.stats(["data", Path("a.csv")], columns=["se", "clues"])
    assert [it["shared_solutions"] for it in stats["overlaps"]] == [0, 30, 0]
    assert sg.stats(pairs[0], pairs[0][:7])["overlaps"][0]["same_puzzles"] == 7


def test_a_conversion_is_the_commands(command, pairs):
    sg.write("a.csv", *pairs)
    sg.write("b.txt", pairs[1][:10])
    options = {"exclude": "b.txt", "exclude_by": "class", "sort": "random", "seed": 3}
    done = sg.convert("a.csv", output="ours", se=(None, 7.0), splits={"a": 50, "b": 50}, **options)
    flags = "--exclude b.txt --exclude-by class --sort random --seed 3 --se ..7.0"
    command(f"convert a.csv {flags} --splits a=50%,b=50% -o theirs")
    for name, count in done["splits"].items():
        x, y = sg.read(f"ours/{name}")
        assert len(x) == count and np.array_equal((x, y), sg.read(f"theirs/{name}"))
    assert done["other_se"] > 0 and done["excluded"] > 0
    assert done["dropped"] + done["written"] == 50 and done["seed"] == 3


def test_a_bad_row_is_counted_by_those_that_keep_going(pairs):
    Path("a.txt").write_text(f"{sg.Board(pairs[0][0])}\n{'1' * 80}\n{sg.Board(pairs[0][1])}\n")
    with pytest.raises(ValueError, match=r"a\.txt:2"):
        sg.stats("a.txt")
    assert sg.stats("a.txt", keep_going=True)["inputs"][0]["unreadable"] == 1
    assert sg.verify("a.txt", keep_going=True)["faults"][0]["kind"] == "unreadable"
    done = sg.convert("a.txt", output="b.csv", keep_going=True)
    assert done["written"] == 2 and done["notes"] == ["a.txt:2: unreadable: 80 cells instead of 81"]


def test_an_excluded_file_is_not_replaced(pairs):
    sg.write("a.csv", *pairs)
    before = Path("a.csv").read_bytes()
    with pytest.raises(ValueError, match="would replace"):
        sg.convert(pairs[0], output="a.csv", exclude=["a.csv"])
    assert Path("a.csv").read_bytes() == before
