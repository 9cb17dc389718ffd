"""Run each recipe of docs/datasets.md at a small size, and check the layout that it gives."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import sudoku_gen as sg

PAGE = (Path(__file__).parents[2] / "docs/datasets.md").read_text()
RUNNERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}

# For each recipe, the counts that are replaced.
SMALLER = {
    "Kaggle": {"1M": "70"},
    "sudoku-extreme": {"73k": "8", "27k": "3"},
    "HRM and TRM": {"730,test=7300": "3,test=2", "270,test=2700": "1,test=1", "1000": "5"},
    "RRN": {"170k": "34", "187k": "51", "17k": "17"},
    "d1": {"1M": "2k"},
    "Dream": {},
    "Solve order": {"100_000": "20"},
    "Jumanji": {"10k": "20"},
    "TRL": {"10k": "300"},
    "Five levels for an app or a book": {"-c 60": "-c 6"},
}


@pytest.fixture(autouse=True)
def with_the_command_on_the_path(monkeypatch):
    if "SUDOKU" in os.environ:
        monkeypatch.setenv("PATH", str(Path(os.environ["SUDOKU"]).parent), prepend=os.pathsep)


def blocks_under(heading):
    """The language and the code of each block in a section of the page."""
    section = re.search(rf"(?ms)^## {heading}$(.*?)^## ", PAGE)[1]
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", section)


def run(heading):
    """Runs the recipe under a heading, at a small size."""
    [(language, code)] = [block for block in blocks_under(heading) if block[0] in RUNNERS]
    for large, small in SMALLER[heading].items():
        assert large in code
        code = code.replace(large, small)
    subprocess.run([*RUNNERS[language], code], check=True)


def csv(path, columns, **options):
    table = pd.read_csv(path, dtype=str, **options)
    assert list(table) == columns
    return table


def check_pairs(puzzles, solutions, pattern):
    assert all(re.fullmatch(pattern, puzzle) for puzzle in puzzles)
    assert (sg.count_solutions(list(puzzles)) == 1).all()
    assert sg.score(list(puzzles), list(solutions))["solved"].all()


def clues(puzzle):
    return len(re.findall("[1-9]", puzzle))


def test_every_set_has_a_short_recipe_and_a_test():
    anchors = re.findall(r"(?m)^\| \[(.*?)\]\(#", PAGE)
    assert len(anchors) == 9
    for heading in anchors:
        blocks = [it.replace("\\\n", "") for _, it in blocks_under(heading)]
        lengths = [len(re.findall(r"(?m)^(?!from |import ).", block)) for block in blocks]
        assert 1 <= max(lengths) <= 3
        assert f'run("{heading}"' in Path(__file__).read_text()


def test_no_two_recipes_have_a_seed_in_common():
    sections = re.split(r"(?m)^## ", PAGE)[1:]
    seeds = [seed for text in sections for seed in set(re.findall(r"seed[ =](\d+)", text))]
    assert len(seeds) == len(set(seeds)) >= len(SMALLER)


def test_kaggle():
    run("Kaggle")
    table = csv("kaggle.csv", ["quizzes", "solutions"])
    check_pairs(table.quizzes, table.solutions, r"\d{81}")
    assert list(sg.grade(list(table.quizzes))["difficulty"]) == ["easy"] * 70


def test_sudoku_extreme():
    run("sudoku-extreme")
    columns = ["source", "question", "answer", "rating"]
    table = pd.concat(csv(f"extreme/{name}/part-00001.csv", columns) for name in ("train", "test"))
    check_pairs(table.question, table.answer, r"[.1-9]{81}")
    assert Counter(sg.rate(list(table.question))["se"] >= 10) == {True: 8, False: 3}


def test_hrm():
    run("HRM and TRM")
    assert json.loads(Path("hrm/identifiers.json").read_text()) == ["<blank>"]
    for split, groups, each in [("train", 4, 6), ("test", 3, 1)]:
        names = ["inputs", "labels", "puzzle_identifiers", "puzzle_indices", "group_indices"]
        x, y, *indices = (np.load(f"hrm/{split}/all__{name}.npy", "r") for name in names)
        rows = groups * each
        assert (x.shape, y.shape, x.dtype, y.dtype) == ((rows, 81), (rows, 81), "u1", "u1")
        assert (sg.solve(x - 1).reshape(rows, 81) == y - 1).all()
        expected = [[0] * rows, list(range(rows + 1)), list(range(0, rows + 1, each))]
        assert [array.tolist() for array in indices] == expected
        assert {array.dtype.name for array in indices} == {"int32"}
        assert json.loads(Path(f"hrm/{split}/dataset.json").read_text())["total_groups"] == groups
        assert np.median(sg.rate(x[::each] - 1)["se"]) >= 10
        forms = sg.canonical(x - 1).reshape(groups, each, 81)
        assert (forms == forms[:, :1]).all()


@pytest.mark.parametrize("key", ["logits", "preds"])
def test_scoring_what_hrm_saves(key, monkeypatch):
    x, y = sg.Puzzles(seed=1)[:10]
    sg.convert(x, output="hrm", format="hrm", splits={"test": 100})
    y[:3] = y[3]
    inputs, preds = (np.pad(it.reshape(10, 81) + 1, [(0, 2), (0, 0)]) for it in (x, y))
    saved = {"inputs": inputs, key: preds if key == "preds" else np.eye(11)[preds]}
    ranks = {f"step_9_all_preds.{at}": {k: v[at::3] for k, v in saved.items()} for at in range(3)}
    for name in ranks:
        Path(name).touch()
    # PyTorch is too large to install for one test, and these are all that the recipe calls.
    torch = SimpleNamespace(cat=np.concatenate, load=lambda name, _device: ranks[name])
    monkeypatch.setitem(sys.modules, "torch", torch)
    [code] = [code for language, code in blocks_under("HRM and TRM") if language == "py"]
    exec(code.replace("step_N_", "step_9_"), {})
    assert sg.score("hrm/test", "preds.npz", report=True)["accuracy"] == 0.7


def test_rrn():
    run("RRN")
    for name, each in [("train", 2), ("valid", 1), ("test", 1)]:
        table = csv(f"{name}.csv", [0, 1], header=None)
        check_pairs(table[0], table[1], r"\d{81}")
        counts = list(map(clues, table[0]))
        assert counts != sorted(counts) == sorted([*range(18, 35)] * each)
    assert sg.verify("train.csv", "valid.csv", "test.csv", distinct_solutions=True)["is_clean"]


def test_d1():
    run("d1")
    table = pd.concat(csv(f"{name}.csv", ["Puzzle", "Solution"]) for name in ("train", "test"))
    check_pairs(table.Puzzle, table.Solution, "[0-4]{16}")
    assert sg.verify("train.csv", "test.csv")["leaks"] == 500
    assert (table.Puzzle.nunique(), set(map(clues, table.Puzzle))) == (2_500, {8})


def test_dream():
    run("Dream")
    for count in range(4, 13):
        table = pd.read_json(f"{count}.jsonl", lines=True, dtype=False)
        assert list(table) == ["input", "output"]
        check_pairs(table.input, table.output, r"([0-4]{4}\n){3}[0-4]{4}")
        assert list(map(clues, table.input)) == [count] * 108


def test_solve_order():
    run("Solve order")
    rows = np.load("train.npy")
    assert (rows.shape, rows.dtype.kind) == ((20, 325), "i")
    for count, moves in zip(rows[:, 0], rows[:, 1:].reshape(20, 81, 4), strict=True):
        puzzle, grid = np.zeros((2, 9, 9), int)
        for board, some in [(puzzle, moves[:count]), (grid, moves)]:
            board[some[:, 0], some[:, 1]] = some[:, 2]
        assert sg.count_solutions(puzzle) == 1
        assert (sg.solve(puzzle) == grid).all()
        assert list(moves[:, 3] == 0) == [at < count for at in range(81)]


def test_jumanji():
    run("Jumanji")
    puzzles = np.load("jumanji.npy")
    assert puzzles.shape == (20, 9, 9)
    assert (puzzles == 0).any((1, 2)).all()
    assert (sg.count_solutions(puzzles) == 1).all()


def test_trl():
    run("TRL")
    columns = pd.read_parquet("trl.parquet").to_dict("list")
    prompts, completions = columns.pop("prompt"), columns.pop("completion")
    assert all(puzzle in prompt for puzzle, prompt in zip(columns["puzzle"], prompts, strict=True))
    assert columns["se"] == sorted(columns["se"])
    assert columns["se"][0] < 2 < 4 < columns["se"][-1]
    # No token is shorter than a character, so neither trainer cuts an example.
    lengths = re.findall(r"Config\(max_(?:completion_)?length=(\d+)", blocks_under("TRL")[1][1])
    longest = max(map(len, prompts)) + max(map(len, completions))
    assert len(lengths) == 2
    assert longest < min(map(int, lengths))
    others = {"prompts": prompts, "completion_ids": None, "trainer_state": None, **columns}
    assert sg.reward(completions=completions, **others) == [1.0] * 300
    assert sg.reward(completions=completions[::-1], **others) == [0.0] * 300


def test_five_levels():
    run("Five levels for an app or a book")
    files = [f"level{number}.json" for number in range(1, 6)]
    levels = [pd.read_json(name, dtype=False) for name in files]
    for easier, harder in pairwise(levels):
        assert easier.clues.min() > harder.clues.max()
        assert easier.se.max() < harder.se.min()
    assert sg.verify(files, distinct_solutions=True, up_to_symmetry=True, count=30)["is_clean"]
    book = Path("book.html").read_text()
    names = ["easy", "medium", "hard", "expert", "extreme"]
    assert re.findall(r"<span>(\w+)</span>", book) == [name for name in names for _ in range(6)]
    assert "<h1>Sudoku, from easy to hard</h1>" in book
