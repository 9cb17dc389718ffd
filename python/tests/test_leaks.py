"""Nothing of a test set gets into a training set, and no keyword is needed for that."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import sudoku_gen as sg


def distinct(boards):
    return set(map(bytes, boards))


@pytest.mark.parametrize(("size", "fewer", "more"), [(9, 30, 40), (16, 150, 200)])
def test_filters_share_solutions_only_on_request(size, fewer, more):
    for share, shared in [(False, 0), (True, 10)]:
        (x, y), (test_x, test_y) = (
            sg.Puzzles(42, size=size, clues=clues, share_solutions=share)[:10]
            for clues in (fewer, more)
        )
        assert len(distinct(y) & distinct(test_y)) == shared
        report = sg.verify(x, test_x)
        assert (report["leaks"], report["is_clean"]) == (shared, not share)
        assert sg.convert(x, exclude=test_x, output="clean.csv")["excluded"] == shared
        assert sg.verify(x, y)["is_clean"]


def test_grids_are_uniform_in_splits_and_at_other_sizes():
    assert set(sg.Grids(1, uniform=True)[:200][:, 0, 0]) == set(range(1, 10))
    sg.write("set", pickle.loads(pickle.dumps(sg.Grids(1))), splits={"train": 5, "test": 5})
    assert np.array_equal(sg.read("set/train")[0], sg.Grids(1, uniform=True)[:5])
    usual, uniform, fast = (sg.Grids(1, size=16, uniform=it)[:3] for it in (None, True, False))
    assert np.array_equal(usual, uniform) and not np.array_equal(usual, fast)


@pytest.mark.parametrize("size", [4, 9, 16])
def test_splits_stay_apart_and_are_merged_only_by_name(size):
    puzzles = sg.Puzzles(42, size=size)
    sg.write("small", puzzles, splits={"train": 3, "test": 20})
    sg.write("data", puzzles, splits={"train": 60, "test": 20})
    assert np.array_equal(sg.read("small/test"), sg.read("data/test"))
    assert not distinct(sg.read("data/train")[1]) & distinct(sg.read("data/test")[1])

    with pytest.raises(ValueError, match="name each"):
        sg.read("data")
    with pytest.raises(ValueError, match="name each"):
        sg.convert("data", output="train.jsonl")
    assert sg.convert("data", output="out")["splits"] == {"train": 60, "test": 20}
    merged = sg.read("out/train", "out/test")
    assert np.array_equal(merged, sg.read([Path("data/train"), "data/test"]))
    assert merged[0].shape == (80, size, size)
    assert sg.score("data", merged[1])["solved"].all()


def test_inputs_that_cannot_be_joined_are_refused(pairs):
    x, _ = pairs
    with pytest.raises(ValueError, match="which is the test set"):
        sg.convert(x[:5], x[5:], output="hrm", format="hrm")
    sg.write("nine.csv", x)
    sg.write("six.csv", sg.Puzzles(1, size=6, count=2))
    with pytest.raises(ValueError, match=r"six\.csv: is 6 x 6"):
        sg.read("nine.csv", "six.csv")
