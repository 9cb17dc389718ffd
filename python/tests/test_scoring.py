import json
import os
import subprocess

import numpy as np
import pandas as pd
import pytest

import sudoku_gen as sg

X, Y = sg.Puzzles(seed=1, clues=31)[:2]
PUZZLE, RIGHT, WRONG = (str(sg.Board(board)) for board in (X[0], Y[0], Y[1]))


def chat(*contents):
    roles = ["assistant", "user"]
    return [{"role": roles[at % 2], "content": text} for at, text in enumerate(contents)]


# Each with whether it is right, and whether it is unreadable.
REPLIES = [
    (f"Perhaps {WRONG}. No: **{RIGHT}**.", True, False),
    (f"Perhaps {RIGHT}. No: **{WRONG}**.", False, False),
    (f"<answer>{RIGHT}</answer> and not {WRONG}", True, False),
    (f"<think>{RIGHT}</think>", False, True),
    (f"\ud83d {Y[0].tolist()}", True, False),
    (chat(WRONG, "Try again.", RIGHT, WRONG), True, False),
    (chat(RIGHT, "Sure?", "No."), False, True),
    (chat([{"type": "text", "text": RIGHT}]), True, False),
    (chat(None), False, True),
    (None, False, True),
]


def test_replies_and_chats_score_as_they_do_in_the_command(tmp_path):
    replies, right, unreadable = map(list, zip(*REPLIES, strict=True))
    puzzles = [PUZZLE] * len(replies)
    path = tmp_path / "results.jsonl"
    rows = ({"puzzle": PUZZLE, "solution": RIGHT, "said": reply} for reply in replies)
    path.write_text("\n".join(map(json.dumps, rows)))
    for answers in (replies, pd.Series(replies, dtype=object), path, str(path)):
        scores = sg.score(puzzles, answers)
        assert (scores["solved"].tolist(), scores["unreadable"].tolist()) == (right, unreadable)
    assert [sg.score(PUZZLE, reply)["solved"] for reply in replies] == right

    command = [os.environ.get("SUDOKU", "sudoku"), "score", path, path, "--json"]
    report = json.loads(subprocess.run(command, capture_output=True).stdout)
    assert (report["solved"], report["unreadable"]) == (sum(right), sum(unreadable))


def test_a_reward_takes_the_keywords_of_trl():
    replies, right, _ = map(list, zip(*REPLIES, strict=True))
    others = {"prompts": replies, "completion_ids": None, "solution": [WRONG]}
    for puzzle in ([PUZZLE] * len(replies), PUZZLE):
        rewards = sg.reward(completions=replies, puzzle=puzzle, **others)
        assert rewards == right and all(type(reward) is float for reward in rewards)
    assert sg.reward.__name__ == "reward"
    with pytest.raises(ValueError, match="2 puzzles, but 1 completions"):
        sg.reward([RIGHT], X)
    with pytest.raises(TypeError, match="completions must be a list"):
        sg.reward(RIGHT, PUZZLE)


def test_a_partial_reward_counts_blanks_and_needs_the_clues():
    some, cheat = Y[0].flatten(), Y[0].flatten()
    some[np.flatnonzero(X[0] == 0)[:10]] = 0
    clue = np.flatnonzero(X[0])[0]
    cheat[clue] = cheat[clue] % 9 + 1
    replies = [RIGHT, str(sg.Board(some)), str(sg.Board(cheat)), PUZZLE, "No idea."]
    assert sg.reward(replies, PUZZLE, partial=True) == [1.0, 0.8, 0.0, 0.0, 0.0]
    assert sg.reward(replies, PUZZLE) == [1.0, 0.0, 0.0, 0.0, 0.0]


def test_columns_can_be_named(tmp_path):
    path = tmp_path / "set.csv"
    path.write_text(f"a,b,c\n{WRONG},{PUZZLE},{RIGHT}\n")
    x, y = sg.read(path, puzzle_column="b", solution_column="c")
    assert (x == X[:1]).all() and (y == Y[:1]).all()
    assert sg.verify(path, puzzle_column="b", solution_column="c")["is_clean"]
    assert not sg.verify(path, puzzle_column="b", solution_column="a")["is_clean"]
    assert sg.score(x, path, answer_column="c")["solved"].tolist() == [True]
    with pytest.raises(ValueError, match="several columns"):
        sg.score(x, path)
    with pytest.raises(FileNotFoundError):
        sg.score(x, tmp_path / "missing.csv")


@pytest.mark.parametrize("size", [4, 9, 16])
def test_answers_beside_their_puzzles_may_come_in_any_order(tmp_path, size):
    x, y = sg.Puzzles(seed=1, size=size)[:3]
    puzzles, grids = ([str(sg.Board(board)) for board in boards] for boards in (x, y))
    path = tmp_path / "results.csv"
    pd.DataFrame({"puzzle": puzzles, "answer": [grids[0], "No.", grids[2]]})[::-1].to_csv(path)
    assert sg.score(x, path)["solved"].tolist() == [True, False, True]
    assert sg.score(path, path)["solved"].tolist() == [True, False, True]
    with pytest.raises(ValueError, match="no answer to"):
        sg.score(x[[0, 0, 1]], path)


@pytest.mark.parametrize("size", [4, 9, 16])
def test_the_same_words_earn_the_same_at_every_size(size):
    x, y = sg.Puzzles(seed=1, size=size)[0]
    rows = "\n".join(" ".join(map(str, row)) for row in y)
    right = [f"{rows}\n\nEach row has 1-{size}.", json.dumps(y.tolist(), indent=2)]
    assert sg.reward([*right, f"{rows}\n<answer>No solution</answer>"], x) == [1.0, 1.0, 0.0]


def test_a_valid_grid_that_breaks_a_cage_earns_nothing():
    total = int(RIGHT[0]) + int(RIGHT[1])
    cages = [[{"sum": it, "cells": [[0, 0], [0, 1]]}] for it in (total, total + 1)]
    assert sg.reward([RIGHT] * 2, ["." * 81] * 2, cages=cages) == [1.0, 0.0]


def test_what_cannot_be_scored_truly_is_refused():
    with pytest.raises(ValueError, match="a cage is such as"):
        sg.reward([RIGHT], ["." * 81], killer_cages=["A=3"])
    assert sg.reward([RIGHT], [PUZZLE], cages=[None], variant=["classic"]) == [1.0]
    with pytest.raises(ValueError, match="several answers"):
        sg.reward([[WRONG, RIGHT], [RIGHT, RIGHT]], [PUZZLE, PUZZLE])
