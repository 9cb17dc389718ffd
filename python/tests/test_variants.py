import json
import pickle

import numpy as np
import pytest

import sudoku_gen as sg

VARIANTS = ["killer", "jigsaw", "diagonal"]


def made(variant, size=9, count=4):
    """Puzzles, their solutions, and the keywords with their rules."""
    x, y, *arrays = sg.Puzzles(seed=1, variant=variant, size=size)[:count]
    names = {"killer": ["cages"], "jigsaw": ["regions"], "diagonal": []}[variant]
    return x, y, dict(zip(names, arrays, strict=True)) or {"variant": variant}


def rows_of(command, variant, size=9):
    line = f"puzzles --variant {variant} --size {size} -c 4 --seed 1 --format jsonl -o-"
    return [json.loads(row) for row in command(line).splitlines()]


@pytest.mark.parametrize("size", [6, 8, 9])
@pytest.mark.parametrize("variant", VARIANTS)
def test_arrays_hold_the_records_of_the_command(command, variant, size):
    x, y, rules = made(variant, size)
    rows = rows_of(command, variant, size)
    assert [str(sg.Board(it)) for it in y] == [row["solution"] for row in rows]
    assert (sg.solve(x, **rules) == y).all()
    assert sg.count_solutions(x, **rules).tolist() == [1] * 4
    assert sg.grade(x, **rules)["difficulty"].tolist() == [row["difficulty"] for row in rows]
    assert sg.verify(x, solutions=y, **rules)["is_clean"]

    assert sg.write("a.jsonl", x, y, **rules) == 4
    with open("a.jsonl") as file:
        for written, row in zip(map(json.loads, file), rows, strict=True):
            assert all(written[key] == row.get(key) for key in ("variant", "cages", "regions"))
    back = sg.read("a.jsonl", variant=variant)
    for array, own in zip(back, sg.Puzzles(seed=1, variant=variant, size=size)[:4], strict=True):
        assert array.dtype == np.uint8 and (array == own).all()


def test_each_cell_has_its_cage_and_sum_or_its_region(command):
    _, y, cages = sg.Puzzles(seed=1, variant="killer")[0]
    numbers, sums = cages[..., 0], cages[..., 1]
    assert all((sums[numbers == it] == y[numbers == it].sum()).all() for it in set(numbers.flat))
    *_, regions = sg.Puzzles(seed=1, variant="jigsaw")[0]
    letters = "".join(chr(ord("A") + it) for it in regions.flat)
    assert letters == rows_of(command, "jigsaw")[0]["regions"]


@pytest.mark.parametrize("variant", VARIANTS)
def test_sequences_pickle_batch_and_split(variant):
    puzzles = pickle.loads(pickle.dumps(sg.Puzzles(seed=1, variant=variant, size=6)))
    batch, (first, *_) = next(puzzles.batches(3, start=3)), puzzles.__getitems__([3, 5])
    assert all((array[0] == own).all() for array, own in zip(batch, first, strict=True))
    assert all(len(array) == 0 for array in puzzles[:0])
    assert sg.write("data", puzzles, splits={"train": 20, "test": 5}) == 25
    assert sg.verify("data")["is_clean"]


def test_reward_takes_the_columns_of_a_mixed_dataset(command):
    rows = [row for it in VARIANTS for row in rows_of(command, it, 6)[:2]]
    rows += [dict(zip(("puzzle", "solution"), map(str, sg.Puzzles(seed=1)[0]), strict=True)), {}]
    names = ("puzzle", "variant", "cages", "regions")
    columns = {name: [row.get(name) for row in rows] for name in names}
    replies = [f"<answer>{row.get('solution')}</answer>" for row in rows]
    assert sg.reward(replies, prompts=None, **columns) == [1.0] * 7 + [None]
    replies[:2] = replies[1::-1]
    assert sg.reward(replies, **columns)[:3] == [0.0, 0.0, 1.0]
    assert 0 < sg.reward(replies, partial=True, **columns)[0] < 1
    assert sg.reward(replies[:2], rows[0]["puzzle"], cages=rows[0]["cages"]) == [0.0, 1.0]


def test_reward_needs_no_puzzle_beside_cages(command):
    rows = [rows_of(command, "killer", size)[0] for size in (6, 9, 9)]
    replies = [row["solution"] for row in rows]
    cages = [rows[0]["cages"], rows[1]["cages"], None]
    assert sg.reward(replies, None, cages=cages) == [1.0, 1.0, None]
    assert sg.reward(replies, [None, rows[1]["puzzle"], None], cages=cages) == [1.0, 1.0, None]
    assert sg.reward(replies, None, cages=cages[0]) == [1.0, 0.0, 0.0]
    with pytest.raises(ValueError, match="record 1: a cage is such as"):
        sg.reward(replies, None, cages=[None, "r1c1", None])


def test_scores_prompts_and_steps_obey_the_rules():
    x, y, rules = made("killer")
    assert sg.score(x, y[[1, 0, 2, 3]], **rules)["solved"].tolist() == [False, False, True, True]
    assert sg.score(x, y[::-1], report=True, **rules)["puzzles"] == 4
    assert sg.score(x, sg.completion(x, **rules), **rules)["solved"].all()
    assert "killer" in sg.prompt(x[0], cages=rules["cages"][0])
    step = pickle.loads(pickle.dumps(sg.explain(x[0], cages=rules["cages"][0])[0]))
    assert (step.technique, step.se) == ("cage-sum", None)
    listed = [{"sum": 3, "cells": [(0, 0), (0, 1)]}, {"sum": 3, "cells": ["r2c3", "r2c4"]}]
    assert sg.count_solutions("." * 16, cages=listed) == 48


def test_wrong_rules_are_refused():
    x, _, rules = made("jigsaw")
    with pytest.raises(ValueError, match="4 puzzles, but regions has 3"):
        sg.solve(x, regions=rules["regions"][:3])
    with pytest.raises(ValueError, match="record 0: this killer has no cages"):
        sg.solve(x, variant="killer")
    with pytest.raises(TypeError, match="region"):
        sg.solve(x, region=rules["regions"])
    with pytest.raises(ValueError, match="would lose the rules"):
        sg.write("a.npy", x, **rules)
    with pytest.raises(ValueError, match="hardest is only for plain"):
        sg.Puzzles(variant="killer", hardest=True)
    sg.write("d.csv", sg.Puzzles(seed=1, variant="diagonal", count=2))
    with pytest.raises(ValueError, match='variant="diagonal"'):
        sg.read("d.csv")
