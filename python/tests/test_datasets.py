"""Moves, prompts and HRM's folder."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sudoku_gen as sg


def test_moves_are_the_clues_and_then_the_steps(pairs):
    x, y = pairs
    moves = sg.moves(x)
    assert (moves.shape, moves.dtype) == ((50, 81, 4), np.uint8)
    for puzzle, solution, own, steps in zip(x, y, moves, sg.explain(x), strict=True):
        expected = [(r, c, puzzle[r, c], "clue") for r, c in np.argwhere(puzzle)]
        since = []
        for step in steps:
            since.append(step)
            for row, column, digit in step.place:
                hardest = max(since, key=lambda step: step.se)
                expected.append((row - 1, column - 1, digit, hardest.technique))
                since = []
        assert [(*move[:3], sg.TECHNIQUES[move[3]]) for move in own] == expected
        assert (solution[own[:, 0], own[:, 1]] == own[:, 2]).all()


def test_moves_of_one_board_and_of_flawed_ones(pairs):
    x, y = pairs
    assert (sg.moves(x[0]) == sg.moves(x[:1])[0]).all()
    assert not sg.moves(y[0])[:, 3].any()
    assert sg.moves("." * 81) is None
    assert not sg.moves([x[0], "." * 81])[1].any()
    assert sg.moves(x[:0]).shape == (0, 81, 4)


@pytest.mark.parametrize("size", [4, 6, 9, 16])
@pytest.mark.parametrize("board", ["line", "rows", "text", "pretty"])
def test_every_completion_earns_the_reward(size, board):
    columns = "prompt,completion,puzzle"
    sg.write("a.parquet", sg.Puzzles(seed=1, size=size, count=20), columns=columns, board=board)
    table = pd.read_parquet("a.parquet").to_dict("list")
    assert sg.reward(table["completion"], puzzle=table["puzzle"]) == [1.0] * 20
    assert sg.reward(table["prompt"], puzzle=table["puzzle"]) == [0.0] * 20
    assert sg.score("a.parquet", "a.parquet")["solved"].all()


def test_the_keywords_are_the_flags(command, pairs):
    sg.write("a.csv", *pairs, board="rows", no_header=True, prompt="go:{puzzle}")
    flags = "--board rows --no-header --prompt go:{puzzle} --columns puzzle,solution,prompt"
    assert Path("a.csv").read_text() == command(f"puzzles -c 50 --seed 1 {flags} -o -")
    sg.convert("a.csv", output="a.json", board="text", prompt="{puzzle}?", columns="prompt")
    assert json.loads(Path("a.json").read_text())[0]["prompt"].count(" ") == 72
    sg.convert("a.csv", output="a.html", title="A & B")
    assert "<h1>A &amp; B</h1>" in Path("a.html").read_text()
    with pytest.raises(ValueError, match="only convert"):
        sg.write("hrm", *pairs, format="hrm")


def test_hrm_is_written_read_and_scored():
    sg.write("data", sg.Puzzles(seed=1), splits={"train": 40, "test": 10})
    x, y = sg.read("data/train", "data/test")
    done = sg.convert("data", output="hrm", format="hrm", augment=3, seed=1)
    assert done["splits"] == {"train": 160, "test": 10}
    assert (np.load("hrm/train/all__inputs.npy")[::4] == x[:40].reshape(40, 81) + 1).all()
    assert np.array_equal(sg.read("hrm/test"), (x[40:], y[40:]))
    assert sg.verify("hrm")["is_clean"]

    tokens = np.pad(np.load("hrm/test/all__labels.npy"), ((0, 6), (0, 0)))
    tokens[3] = 5
    logits = np.eye(11, dtype=np.float16)[tokens] - 2
    np.savez("out.npz", logits=logits, labels=np.pad(y[40:].reshape(10, 81) + 1, ((0, 6), (0, 0))))
    plain = np.where(np.arange(10)[:, None, None] == 3, 4, y[40:])
    for answers in (tokens, logits, np.asfortranarray(logits), "out.npz", plain):
        assert sg.score("hrm/test", answers)["solved"].tolist() == [at != 3 for at in range(10)]

    for call in (sg.solve, lambda tokens: sg.score(x[40:], tokens)):
        with pytest.raises(ValueError, match="offset of 1"):
            call(tokens[:10])
