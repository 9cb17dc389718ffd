"""Steps at every size, hints, traces, prompts, completions and chats."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest

import sudoku_gen as sg

SHAPES = [{"size": 4}, {"size": 9}, {"box": "2x6"}, {"size": 16}]


def some(shape):
    clues = 105 if shape == {"size": 16} else None
    return sg.Puzzles(seed=1, clues=clues, **shape)[:4]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_steps_hints_and_moves_are_the_commands(command, shape):
    x, y = some(shape)
    sg.write("a.jsonl", x, **shape)
    for flag, options in [("", {}), ("--hint", {"hint": True})]:
        lines = command(f"explain a.jsonl --format jsonl {flag}").splitlines()
        explained = sg.explain(x, **options, **shape)
        assert [[it.to_dict() for it in steps] for steps in explained] == [
            json.loads(line)["steps"] for line in lines
        ]
    steps = sg.explain(x[0], **shape)
    assert pickle.loads(pickle.dumps(steps)) == steps
    assert all(step.text == str(step) == step.to_dict()["text"] for step in steps)
    assert {step.se is None for step in steps} == {shape != {"size": 9}}
    assert steps[-1]._repr_svg_().count('<circle class="place"') == 1

    moves = sg.moves(x, **shape)
    assert moves.shape == (4, y[0].size, 4)
    placed = [[row - 1, column - 1, digit] for it in steps for row, column, digit in it.place]
    assert moves[0, np.count_nonzero(x[0]) :, :3].tolist() == placed


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_a_trace_is_its_column_as_numbers(shape):
    x, _ = some(shape)
    sg.write("a.parquet", x, columns="puzzle,trace,guesses", **shape)
    table, traces = pd.read_parquet("a.parquet"), sg.trace(x, **shape)
    for trace, text, guesses in zip(traces, table["trace"], table["guesses"], strict=True):
        assert trace.dtype == np.uint8
        assert [f"r{r + 1}c{c + 1}{'=?!'[a]}{d}" for a, r, c, d in trace] == text.split()
        assert (trace[:, 0] == 1).sum() == guesses
    assert np.array_equal(sg.trace(x[0], **shape), traces[0])

    counts = sg.stats("a.parquet", columns="guesses")["inputs"][0]["guesses"]
    assert counts == table["guesses"].astype(str).value_counts().to_dict()
    sg.convert("a.parquet", output="b.parquet", sort="guesses")
    assert list(pd.read_parquet("b.parquet")["guesses"]) == sorted(table["guesses"])


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("think", [None, "steps", "trace", "none"])
def test_the_strings_are_those_of_a_file(shape, think):
    x, _ = some(shape)
    options = {"board": "text", **shape}
    columns = "prompt,completion,messages"
    sg.write("a.parquet", x, columns=columns, think=think, blank="0", **options)
    table = pd.read_parquet("a.parquet")
    prompts = sg.prompt(x, blank="0", **options)
    completions = sg.completion(x, think=think, **options)
    assert (prompts, completions) == (list(table["prompt"]), list(table["completion"]))
    assert sg.prompt(x[0], blank="0", **options) == prompts[0]
    assert sg.completion(x[0], think=think, **options) == completions[0]
    assert {it.startswith("<think>") for it in completions} == {think != "none"}

    chats = [list(chat) for chat in table["messages"]]
    assert chats == [
        [{"role": "user", "content": prompt}, {"role": "assistant", "content": completion}]
        for prompt, completion in zip(prompts, completions, strict=True)
    ]
    assert sg.reward(chats, x, strict=True, **shape) == [1.0] * 4


def test_boards_without_a_trace_and_calls_that_are_refused(pairs):
    x, y = pairs
    assert sg.trace("11" + "." * 14) is sg.completion("11" + "." * 14) is None
    assert sg.trace(y[0]).shape == (0, 4)
    assert sg.trace(x[:0]) == sg.prompt(x[:0]) == sg.completion(x[:0]) == []
    large, _ = sg.Puzzles(seed=1, size=25)[0]
    for call, words in [
        (lambda: sg.trace(large), "100,000 events"),
        (lambda: sg.explain(x[0], 2, hint=True), "not both"),
        (lambda: sg.completion(x[0], think="aloud"), "think"),
        (lambda: sg.completion(x[0], symbols="ABCDEFGHI"), 'think="none"'),
        (lambda: sg.prompt(x[0], "no board"), "{puzzle}"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()
