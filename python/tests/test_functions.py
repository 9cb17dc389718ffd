import doctest
import json

import numpy as np
import pandas as pd
import pytest

import sudoku_gen as sg

NONE, MANY = "11" + "." * 79, "." * 81
DOCUMENTED = sorted(set(sg.__all__) - {"Step", "Batches", "TECHNIQUES"})


@pytest.mark.parametrize("name", ["", *DOCUMENTED, "batches"])
def test_the_examples_of_each_docstring_hold(name):
    owner = sg.Grids.batches if name == "batches" else getattr(sg, name, sg)
    examples = doctest.DocTestParser().get_doctest(owner.__doc__, {"sg": sg}, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0 and failed == 0


def test_tables_are_the_commands(command, pairs):
    boards = [*map(str, map(sg.Board, pairs[0]))]
    sg.write("a.txt", boards)
    for function in [sg.grade, sg.rate]:
        table = pd.DataFrame(function(pairs[0]))
        command(f"grade a.txt --columns {','.join(table)} -o a.parquet")
        pd.testing.assert_frame_equal(table, pd.read_parquet("a.parquet"))
        assert function(boards[7]) == table.iloc[7].to_dict()


def test_steps_forms_copies_and_ranks_are_the_commands(command, pairs):
    x, y = pairs
    sg.write("a.npy", x, y)
    explained = map(json.loads, command("explain a.npy --format jsonl").splitlines())
    assert [[it.to_dict() for it in steps] for steps in sg.explain(x)] == [
        it["steps"] for it in explained
    ]
    assert [len(steps) for steps in sg.explain(x[:2], steps=3)] == [3, 3]

    command("convert a.npy --canonical -o b.npy")
    assert np.array_equal(sg.canonical(x), np.load("b.npy")[:, 0])
    assert np.array_equal(sg.canonical(x[4]), np.load("b.npy")[4, 0])
    command("convert a.npy --augment 70 --seed 4 -o b.npy")
    assert np.array_equal(sg.augment(x, 70, solutions=y, seed=4), sg.read("b.npy"))

    sg.write("y.txt", y)
    ranks = [int(line) for line in command("rank y.txt").split()]
    assert sg.rank(y) == ranks and sg.rank(y[0]) == ranks[0]
    assert np.array_equal(sg.unrank(ranks), y) and np.array_equal(sg.unrank(ranks[0]), y[0])
    assert np.array_equal(sg.unrank(np.arange(3)), sg.unrank(range(3)))


def test_a_puzzle_without_one_solution_has_gaps(pairs):
    boards = [pairs[0][0], NONE, MANY]
    assert sg.solve(boards).all(axis=(1, 2)).tolist() == [True, False, True]
    assert [sg.count_solutions(board, 2_000) for board in boards] == [1, 0, 2_000]
    assert [steps is None for steps in sg.explain(boards)] == [False, True, True]
    for function in [sg.grade, sg.rate]:
        assert pd.DataFrame(function(boards)).iloc[:, -2:].isna().all(axis=1).tolist() == [
            False,
            True,
            True,
        ]
    assert sg.grade(NONE)["rating"] is None and sg.rate(MANY)["se"] is None


def test_a_bad_answer_is_wrong_and_a_wrong_count_is_an_error(pairs):
    x, y = (array[:4] for array in pairs)
    guesses = y.astype(np.int64)
    guesses[1] = x[1]
    guesses[2, 0, 0] = -100
    guesses[3].flat[np.flatnonzero(x[3] == 0)[0]] = 0
    table = pd.DataFrame(sg.score(x, guesses))
    assert table["solved"].tolist() == [True, False, False, False]
    assert table["right"].tolist() == [table["blanks"][0], 0, 0, table["blanks"][3] - 1]
    assert not sg.score(x, [None, 7, "123456789", float("nan")])["solved"].any()
    assert sg.score(MANY, y[0])["solved"] is True and sg.score(x[0], None)["solved"] is False
    with pytest.raises(ValueError, match="4 puzzles, but 3 answers"):
        sg.score(x, y[:3])
    assert sg.score(x[0], y)["solved"].tolist() == [True, False, False, False]
    with pytest.raises(TypeError, match="float64"):
        sg.score(x, y / 1)


def test_bad_arguments_are_named(pairs):
    x, y = pairs
    with pytest.raises(ValueError, match="record 1: unfinished grid"):
        sg.rank([y[0], x[0]])
    with pytest.raises(ValueError, match="record 1: a rank must be from 0"):
        sg.unrank([0, -1])
    with pytest.raises(TypeError, match="a rank must be a whole number, not str"):
        sg.unrank("12")
    with pytest.raises(ValueError, match="copies must be from 1"):
        sg.augment(x, 0)
    with pytest.raises((ValueError, MemoryError)):
        sg.augment(x, 2**63)
    with pytest.raises(ValueError, match="solutions: record 0: 2 cells"):
        sg.augment(x, solutions=["12"])
