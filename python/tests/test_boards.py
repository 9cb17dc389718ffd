import pickle
import xml.etree.ElementTree as ElementTree

import numpy as np
import pandas as pd
import pytest

import sudoku_gen as sg

TYPES = [f"{order}{kind}{size}" for order in "<>" for kind in "iu" for size in (1, 2, 4, 8)]


def lines(boards):
    return ["".join(map(str, board.ravel())) for board in boards]


def unaligned(x):
    return np.frombuffer(b"\0" + x.astype(np.int64).tobytes(), np.int64, offset=1).reshape(x.shape)


FORMS = [
    *(lambda x, name=name: x.astype(name) for name in TYPES),
    np.asfortranarray,
    unaligned,
    lambda x: x.reshape(-1, 81),
    lambda x: x.transpose(0, 2, 1).copy().transpose(0, 2, 1),
    lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
    lambda x: np.repeat(x, 2, axis=2)[..., ::2],
    lambda x: x.astype(object),
    lambda x: x.tolist(),
    lambda x: tuple(x.reshape(-1, 81).tolist()),
    lambda x: [list(board) for board in x],
    lambda x: [list(board.ravel()) for board in x],
    lambda x: [[line[at : at + 9] for at in range(0, 81, 9)] for line in lines(x)],
    lambda x: ["\n".join(" ".join(map(str, row)) for row in board) for board in x],
    lambda x: [line.replace("0", ".").encode() for line in lines(x)],
    lambda x: np.array(lines(x)),
    lambda x: pd.Series(lines(x)),
    list,
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("count", [1, 9, 50])
def test_every_form_is_the_same_board_or_batch(pairs, form, count):
    x, y = (array[:count] for array in pairs)
    assert np.array_equal(sg.solve(form(x)), y)
    assert np.array_equal(sg.solve(form(x)[0]), y[0])


def test_a_long_array_is_taken_in_slices_and_an_empty_one_stays_empty():
    grids = sg.Grids(seed=1)[:9_000].astype(np.int16)
    assert np.array_equal(sg.solve(grids), grids)
    grids[8_500, 1, 1] = 261
    with pytest.raises(ValueError, match="record 8500: cell 11 holds 261"):
        sg.solve(grids)
    for function in [sg.solve, sg.canonical, sg.augment, sg.unrank]:
        assert function([]).shape == (0, 9, 9)
    assert pd.DataFrame(sg.grade(grids[:0])).shape == (0, 4)


@pytest.mark.parametrize(
    ("value", "error", "words"),
    [
        ("." * 80, ValueError, "^80 cells instead of 81"),
        (["." * 81, "é" + "." * 80], ValueError, "^record 1: stray character 'é' at cell 1"),
        (["." * 81, None], TypeError, "^record 1: a board must be .* not NoneType"),
        ("\ud800" * 81, ValueError, "stray"),
        ([0] * 80 + [-1], ValueError, "cell 81 holds -1"),
        ([[0] * 81, [10**30] * 81], ValueError, "record 1: cell 1 holds 1000"),
        ([[0] * 9] * 8 + [[0] * 8], ValueError, "row 9 has 8 cells"),
        ([[0] * 9] * 8, ValueError, "72 cells"),
        ([0] * 80 + [1.5], TypeError, "cell 81 must be a whole number, not float"),
        (np.full((2, 81), 2**64 - 1, np.uint64), ValueError, "holds 18446744073709551615"),
        (np.zeros((9, 9)), TypeError, "float64"),
        (np.zeros((9, 9), bool), TypeError, "bool"),
        (np.zeros((4, 2, 9, 9), int), ValueError, r"shape is \[4, 2, 9, 9\]"),
        (np.array(3), ValueError, "shape"),
        (7, TypeError, "not int"),
        (sg.Grids(seed=1), TypeError, "not Grids"),
    ],
    ids=lambda _: "",
)
def test_bad_input_names_the_record_and_the_cause(value, error, words):
    with pytest.raises(error, match=words):
        sg.solve(value)


def test_a_list_that_holds_itself_is_refused():
    endless = []
    endless.append(endless)
    with pytest.raises(TypeError, match="record 0"):
        sg.solve(endless)


def test_a_board_is_an_array_that_shows_itself(pairs):
    board = sg.Board(pairs[0][0])
    assert str(board) == lines(pairs[0])[0].replace("0", ".")
    assert type(board.sum()) is not sg.Board and type(board == 0) is np.ndarray
    assert board[0]._repr_svg_() is None and str(board[0]) == str(pairs[0][0][0])
    assert str(pickle.loads(pickle.dumps(board))) == str(board)
    texts = ElementTree.fromstring(board._repr_svg_()).findall("{*}text")
    assert "".join(it.text for it in texts) == str(board).replace(".", "")


def test_a_step_shows_the_board_as_the_earlier_ones_left_it(pairs):
    steps = sg.explain(pairs[0][0])
    picture = ElementTree.fromstring(steps[3]._repr_svg_())
    assert len(picture.findall("{*}text[@class='solved']")) == 3
    assert len(picture.findall("{*}circle[@class='place']")) == 1
    assert str(steps[3]) in steps[3]._repr_html_()
