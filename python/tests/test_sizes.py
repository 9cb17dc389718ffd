import pickle

import numpy as np
import pytest

import sudoku_gen as sg


@pytest.mark.parametrize(
    ("options", "flags", "side"),
    [
        ({"size": 4}, "--size 4", 4),
        ({"size": "6x6", "first_digit": 6}, "--size 6 --first-digit 6", 6),
        ({"box": (2, 6), "skip": 9}, "--box 2x6 --skip 9", 12),
        ({"size": 16, "box": "4x4"}, "--size 16", 16),
    ],
)
def test_sequences_are_the_commands(command, options, flags, side):
    grids = sg.Grids(seed=1, **options)
    command(f"-c 20 --seed 1 {flags} -o a.npy")
    assert grids[:20].shape == (20, side, side) and np.array_equal(grids[:20], np.load("a.npy"))
    assert np.array_equal(pickle.loads(pickle.dumps(grids))[[7, 3]], np.load("a.npy")[[7, 3]])

    puzzles = sg.Puzzles(seed=1, count=5, difficulty="easy", **options)
    command(f"puzzles -c 5 --seed 1 --difficulty easy {flags} -o a.npy")
    x, y = puzzles[:]
    box = options.get("box")
    assert np.array_equal((x, y), sg.read("a.npy", box=box))
    assert np.array_equal(sg.solve(x, box=box), y)
    assert sg.write("b.npy", puzzles) == sg.write("c.csv", x, y, box=box) == 5
    assert sg.verify("b.npy", box=box)["is_clean"] and sg.verify("c.csv")["is_clean"]
    assert str(puzzles[0][0]) == command("convert c.csv").split()[0]


def test_only_9_has_a_usual_first_digit_and_4_has_an_end():
    assert [sg.Grids(size=size).first_digit for size in (None, 9, 4)] == [4, 4, "any"]
    assert len(sg.Grids(size=4)) == 288 and len(sg.Puzzles(size=4, clues=4)) == 25_728


FORMS = [
    lambda x: x.astype(np.int64),
    lambda x: x.reshape(len(x), -1),
    lambda x: x.tolist(),
    lambda x: x.reshape(len(x), -1).tolist(),
    lambda x: [str(sg.Board(board)) for board in x],
    list,
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("side", "count"), [(4, 1), (4, 4), (4, 16), (6, 6), (16, 2), (16, 16)])
def test_a_board_or_a_batch_shows_its_size(form, side, count):
    x, y = sg.Puzzles(seed=1, size=side, difficulty="easy")[:count]
    for size in (None, side):
        assert np.array_equal(sg.solve(form(x), size=size), y)
        assert np.array_equal(sg.solve(form(x)[0], size=size), y[0])


def test_functions_answer_at_16():
    x, y = sg.Puzzles(seed=1, size=16, difficulty="medium")[:3]
    assert sg.count_solutions(x).tolist() == [1, 1, 1] and sg.count_solutions(0 * x[0], 5) == 5
    assert sg.grade(x)["difficulty"].tolist() == ["medium"] * 3
    text = "\n".join(" ".join(map(str, row)) for row in y[1])
    assert sg.score(x, [y[0], f"It is\n{text}", "none"])["solved"].tolist() == [True, True, False]
    assert np.array_equal(sg.Board(text, size=16), y[1])
    moved, solutions = sg.augment(x, 2, solutions=y, seed=1)
    assert moved.shape == (6, 16, 16) and np.array_equal(sg.solve(moved), solutions)
    assert sg.solve(x[:0]).shape == (0, 16, 16)
    assert sg.Board(x[0])._repr_svg_().count("<text") == (x[0] > 0).sum()


def test_a_reward_takes_the_columns_of_a_mixed_dataset():
    pairs = [sg.Puzzles(seed=1, box=box)[1] for box in ("2x2", "3x3", "3x2")]
    puzzles, replies = ([str(pair[at]) for pair in pairs] for at in (0, 1))
    columns = {"box": [None, "no box", "3x2"], "size": ["small", "usual", "odd"]}
    assert sg.reward(replies, puzzle=puzzles, **columns) == [1.0, 1.0, 1.0]
    assert sg.reward(replies, puzzle=puzzles) == [1.0, 1.0, 0.0]


def test_files_take_a_size_and_symbols():
    x, _ = sg.Puzzles(seed=1, size=4)[:3]
    sg.write("a.txt", x, symbols="wxyz")
    assert np.array_equal(sg.read("a.txt", symbols="wxyz")[0], x)
    sg.write("a.txt", x)
    assert np.array_equal(sg.read("a.txt", size=4)[0], x) and sg.verify("a.txt", size=4)["is_clean"]
    with pytest.raises(ValueError, match="needs size=4"):
        sg.read("a.txt")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sg.Grids(size=7), "size: the sizes are 4, 6, 8"),
        (lambda: sg.Grids(size=12, box="2x5"), "box: .* gives size 10, not 12"),
        (lambda: sg.Grids(size=4, first_digit=5), "first_digit must be from 1 to 4"),
        (lambda: sg.Puzzles(size=6, se=3.0), "se is only for 9 x 9"),
        (lambda: sg.Puzzles(size=6, clues=37), "clues must be from 0 to 36"),
        (lambda: sg.solve(["." * 16, "." * 81]), "record 1: it is 9 x 9, but the first is 4 x 4"),
        (lambda: sg.solve(np.zeros((9, 9), int), size=6), r"\(6, 6\) or \(36,\)"),
        (lambda: sg.solve([[5, 0, 0, 0]] * 4), "cell 1 holds 5, and not 0 to 4"),
        (lambda: sg.write("a.csv", sg.Grids(size=4), size=6), "the sequence is 4 x 4"),
        *(
            (lambda it=it: it("." * 16), f"{it.__name__} is only for 9 x 9")
            for it in (sg.rate, sg.canonical, sg.rank)
        ),
    ],
    ids=lambda _: "",
)
def test_a_refusal_names_its_cause(call, words):
    with pytest.raises(ValueError, match=words):
        call()
