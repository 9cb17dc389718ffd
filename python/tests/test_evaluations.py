"""Kept columns, several samples, groups and strict rewards."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sudoku_gen as sg


@pytest.fixture(params=[4, 9, 16])
def pair(request):
    x, y = sg.Puzzles(seed=1, size=request.param, difficulty="easy")[:2]
    return [str(sg.Board(it)) for it in x], [str(sg.Board(it)) for it in y]


def test_convert_keeps_the_columns(pair):
    x, y = pair
    table = pd.DataFrame({"id": ["007", "008"], "quiz": x, "answer": y, "rating": [99, 98]})
    table.to_parquet("mine.parquet")
    assert sg.convert("mine.parquet", output="out.parquet", valid=True)["left_behind"] == []
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), table)
    sg.convert("mine.parquet", output="out.jsonl", columns=["*", "ours=difficulty"], blank="0")
    first = json.loads(Path("out.jsonl").read_text().splitlines()[0])
    assert first == {**table.iloc[0], "quiz": x[0].replace(".", "0"), "ours": "easy"}


def test_samples_score_alike_in_memory_in_files_and_in_the_command(pair, command):
    x, y = pair
    samples = [[y[0], y[0]], [y[1], y[1]]]
    rows = [{"model": "a", "puzzle": p, "responses": s} for p, s in zip(x, samples, strict=True)]
    Path("results.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    report = sg.score("results.jsonl", by="model")
    assert report["by"]["a"]["answers"] == report["answers"] == 4
    assert sg.score(x, "results.jsonl", by="model") == report
    assert sg.score("results.jsonl")["index"].tolist() == [0, 0, 1, 1]
    assert command("score results.jsonl -o- --columns model").split() == ["model", *"aaaa"]

    samples = [[y[0], "timeout"], ["timeout", "no idea"]]
    assert sg.score(x, samples)["solved"].tolist() == [True, False, False, False]
    report = sg.score(x, samples, by="difficulty")
    assert report["pass_at_k"] == report["by"]["easy"]["pass_at_k"] == {"1": 0.25, "2": 0.5}
    assert (report["puzzles"], report["unreadable"]) == (2, 3)


def test_a_strict_reward_pays_only_for_one_tag_with_only_the_grid(pair):
    (x, _), (y, other) = pair
    side = int(len(y) ** 0.5)
    rows = np.array([int(cell, 36) for cell in y]).reshape(side, side).tolist()
    paid = [
        f"<answer>{y}</answer>",
        f"<think>{other}</think> So: <answer>\n{rows}\n</answer> Done.",
        [{"role": "assistant", "content": f"<answer> {y} </answer>"}],
    ]
    hedged = [
        y,
        f"<answer>{y}",
        f"<answer>{other}</answer><answer>{y}</answer>",
        f"<answer>{other}\n\n{y}</answer>",
        f"<answer>maybe {y}</answer>",
    ]
    assert sg.reward(paid + hedged, x) == [1.0] * 8
    for partial in (False, True):
        assert sg.reward(paid + hedged, x, strict=True, partial=partial) == [1.0] * 3 + [0.0] * 5


def test_a_row_without_a_puzzle_gets_no_reward(pair):
    x, y = pair
    assert sg.reward(["42", y[1], y[1]], puzzle=[None, x[1], x[0]]) == [None, 1.0, 0.0]
    assert sg.reward(["42"] * 4, puzzle=[None] * 4) == [None] * 4
    with pytest.raises(ValueError, match="record 2"):
        sg.reward(["a", "b", "c"], puzzle=[None, x[0], "123"])


def test_read_goes_on_past_bad_rows_and_says_so(pair):
    x, y = pair
    Path("in.csv").write_text(f"puzzle,solution\n{x[0]},{y[0]}\nn/a,n/a\n{x[1]},{y[1]}\n")
    with pytest.raises(ValueError, match=r"in\.csv:3"):
        sg.read("in.csv")
    with pytest.warns(UserWarning, match=r"left out: 1; the first is in\.csv:3"):
        puzzles, solutions = sg.read("in.csv", keep_going=True)
    assert [str(sg.Board(it)) for it in (*puzzles, *solutions)] == x + y
