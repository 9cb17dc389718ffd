"""What Python programmers expect of any sequence, value or error."""

import collections
import copy
import errno
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import sudoku_gen as sg


def test_threads_that_share_batches_get_each_once():
    puzzles = sg.Puzzles(seed=1, count=2_000)
    batches = puzzles.batches(10)
    with ThreadPoolExecutor(4) as pool:
        shares = pool.map(lambda _: [x.tobytes() for x, _ in batches], range(4))
        taken = [batch for share in shares for batch in share]
    assert sorted(taken) == sorted(x.tobytes() for x, _ in puzzles.batches(10))


def test_a_length_is_the_capacity_or_the_most_that_python_has():
    grids = sg.Grids(seed=1, uniform=True)
    assert len(grids) == len(grids.batches(2)) == sys.maxsize
    assert grids[10**20].shape == (9, 9)
    assert len(sg.Puzzles(seed=1, clues=18)) == 362_880
    assert len(sg.Puzzles(seed=1, clues=18, first_digit=1, skip=20)) == 40_300
    assert len(sg.Puzzles(seed=1, clues=19)) == 10**18


def test_any_sequence_is_a_batch(pairs):
    x, y = pairs
    lines = [str(sg.Board(board)) for board in x]

    class Column:
        def __len__(self):
            return len(lines)

        def __getitem__(self, at):
            return lines[at]

    for sequence in (Column(), collections.deque(lines), collections.UserList(x.tolist())):
        assert (sg.solve(sequence) == y).all()
    with pytest.raises(TypeError, match="not dict"):
        sg.solve({"puzzle": lines})


def test_steps_pickle_and_compare(pairs):
    steps = sg.explain(pairs[0][0])
    assert steps == sg.explain(pairs[0][0]) == pickle.loads(pickle.dumps(steps))
    assert steps[0] != steps[1] and steps[0] != "a step"
    assert len({*steps, *copy.deepcopy(steps), copy.copy(steps[3])}) == len(steps)
    assert pickle.loads(pickle.dumps(steps[3]))._repr_svg_() == steps[3]._repr_svg_()


@pytest.mark.parametrize(
    "call",
    [
        sg.read,
        sg.verify,
        lambda path: sg.write(path, sg.Grids(count=1)),
        lambda path: sg.write(path, sg.Grids()[:1]),
    ],
)
def test_an_os_error_has_its_number_and_its_file(call):
    with pytest.raises(FileNotFoundError) as raised:
        call("no/such.csv")
    assert (raised.value.errno, raised.value.filename) == (errno.ENOENT, "no/such.csv")


def test_indices_are_no_board():
    board = sg.Grids(seed=1)[0]
    for indices in (board.argsort(), np.argsort(board, axis=0), np.argpartition(board, 3)):
        assert type(indices) is np.ndarray


def test_a_rating_may_be_any_float():
    expected = sg.Puzzles(seed=1, se=4.2)[0][0]
    for se in (np.float32(4.2), (np.float16(4.2), np.float32(4.2))):
        assert (sg.Puzzles(seed=1, se=se)[0][0] == expected).all()


def test_a_few_copies_are_the_first_of_many(pairs):
    board = pairs[0][0]
    assert (sg.augment(board, 3, seed=1) == sg.augment(board, 1_000, seed=1)[:3]).all()


def test_a_bad_part_is_refused_by_name():
    sg.write("data", sg.Puzzles(seed=1), splits={"train": 5, "test": 5}, format="csv")
    part = Path("data/test/part-00001.csv")
    part.write_text("".join(part.read_text().splitlines(keepends=True)[:-1]))
    assert len(sg.read("data/train")[0]) == 5
    assert not any(sg.verify(path)["is_clean"] for path in ("data", "data/test"))
    with pytest.raises(ValueError, match=r"part-00001\.csv: bad part \(short"):
        sg.read("data/train", "data/test")
