import copy
import itertools
import pickle
from pathlib import Path

import numpy as np
import pytest

import sudoku_gen as sg


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"uniform": True}, "--uniform --first-digit any"),
        (
            {"uniform": True, "skip": 10**20, "first_digit": 9},
            "--uniform --skip 1e20 --first-digit 9",
        ),
    ],
)
def test_grids_are_the_commands(command, options, flags):
    command(f"-c 50000 --seed 3 {flags} -o a.npy")
    made = sg.Grids(seed=3, **options)[:50_000]
    assert type(made) is np.ndarray and made.dtype == np.uint8 and made.flags.owndata
    assert np.array_equal(made, np.load("a.npy"))


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"clues": 30, "skip": 7, "first_digit": 2}, "--clues 30 --skip 7 --first-digit 2"),
        ({"clues": range(28, 33), "symmetry": "mirror"}, "--clues 28..32 --symmetry mirror"),
        ({"difficulty": ["easy", "hard"], "balance": True}, "--difficulty easy,hard --balance"),
        ({"clues": (22, 23), "search": True, "effort": 2}, "--clues 22..23 --search --effort 2"),
        ({"clues": 22}, "--clues 22 --search"),
        ({"clues": 22, "search": False}, "--clues 22 --search=false"),
        ({"clues": 30, "share_solutions": True}, "--clues 30 --share-solutions"),
        ({"se": (7, None)}, "--se 7.0.."),
        ({"se": 4.2, "technique": "xy-wing,x-wing"}, "--se 4.2 --technique xy-wing,x-wing"),
        ({"solutions": "many"}, "--solutions many"),
        ({"solutions": "none"}, "--solutions none"),
    ],
)
def test_puzzles_are_the_commands(command, options, flags):
    command(f"puzzles -c 20 --seed 3 {flags} --columns puzzle,solution -o a.csv")
    puzzles = pickle.loads(pickle.dumps(sg.Puzzles(seed=3, **options)))
    assert np.array_equal(puzzles[:20], sg.read("a.csv"))


def test_the_hardest_puzzles_are_the_commands(command):
    command("puzzles -c 5 --seed 3 --hardest --family 3 --columns puzzle,solution -o a.csv")
    puzzles = pickle.loads(pickle.dumps(sg.Puzzles(seed=3, hardest=True, family=3)))
    assert np.array_equal(puzzles[:5], sg.read("a.csv"))
    assert len(puzzles) == 1_881_169_920


def test_indexing_is_that_of_an_array():
    grids, whole = sg.Grids(seed=1, skip=5, count=40), sg.Grids(seed=1)[5:45]
    slices = np.s_[:, 3:9, 9:3, -5:, ::-3, 30:999, :1]
    for index in [0, -1, np.int8(7), *slices, [], [4, 5, 6, 2, -1, 2], np.arange(9, 3, -1)]:
        assert np.array_equal(grids[index], whole[index]), index
    assert len(grids) == 40 and np.array_equal(list(grids), whole)
    with pytest.raises(IndexError, match="no record 40"):
        grids[40]
    for index in ["1", 1.0, (1, 2), [True, False], None]:
        with pytest.raises(TypeError):
            grids[index]
    for endless in [sg.Puzzles(1), sg.Grids(1, uniform=True)]:
        with pytest.raises(MemoryError):
            endless[:]


def test_a_single_puzzle_is_a_pair_of_boards(pairs):
    for at, (x, y) in enumerate(itertools.islice(sg.Puzzles(seed=1), 9)):
        assert isinstance(x, sg.Board) and np.array_equal((x, y), sg.Puzzles(seed=1)[at])
        assert np.array_equal((x, y), (pairs[0][at], pairs[1][at]))


def test_a_fresh_seed_is_kept():
    grids, other = sg.Grids(), sg.Grids()
    assert grids != other and f"seed={grids.seed}," in repr(grids)
    assert copy.deepcopy(grids) == grids
    assert np.array_equal(pickle.loads(pickle.dumps(grids))[:3], grids[:3])


def test_pickles_of_version_2_keep_their_records():
    stored = pickle.loads((Path(__file__).parent / "stored/version-2.pickle").read_bytes())
    assert len(stored["sequences"]) == 9
    for sequence, records in stored["sequences"]:
        assert type(sequence) in (sg.Grids, sg.Puzzles)
        again = pickle.loads(pickle.dumps(sequence))
        count = 1 if getattr(sequence, "se", None) else 2
        assert again == sequence and np.asarray(again[:count]).tobytes() == records
    batches, records = stored["batches"]
    assert np.asarray(next(batches)).tobytes() == records
    step, text = stored["step"]
    assert str(step) == text


def test_a_pickle_of_a_later_version_is_refused():
    unpickle, (version, *rest) = sg.Grids(1).__reduce__()
    with pytest.raises(ValueError, match="later release"):
        unpickle(version + 1, *rest)


def test_shards_cover_the_records_once_and_resume():
    grids = sg.Grids(seed=1, count=103)
    shards = [list(grids.batches(10, start=20, shard=(rank, 4))) for rank in range(4)]
    dealt = [
        batch for turn in itertools.zip_longest(*shards) for batch in turn if batch is not None
    ]
    assert np.array_equal(np.concatenate(dealt), grids[20:])

    batches = grids.batches(10, shard=(1, 4))
    next(batches)
    resumed = grids.batches(10, start=40, shard=(1, 4))
    assert np.array_equal(next(pickle.loads(pickle.dumps(batches))), next(resumed))
    assert next(sg.Grids(1, uniform=True).batches(3, start=10**20)).shape == (3, 9, 9)
    for arguments in [(0,), (1, -1), (1, 0, (2, 2)), (1, 0, (0, 0)), (1, 0, (-1, 2))]:
        with pytest.raises(ValueError, match="must be"):
            grids.batches(*arguments)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"seed": -1}, ValueError, "seed must be from 0"),
        ({"seed": 2**200}, ValueError, "seed must be from 0"),
        ({"seed": 1.5}, TypeError, "seed must be a whole number, not float"),
        ({"clues": 16}, ValueError, "clues: no puzzle with fewer than 17"),
        ({"clues": "24..32"}, TypeError, "clues must be a number, or a pair"),
        ({"clues": [24, 26, 28]}, TypeError, "clues must be"),
        ({"clues": range(24, 32, 2)}, ValueError, "gaps"),
        ({"difficulty": "evil"}, ValueError, "not one of easy"),
        ({"se": float("nan")}, ValueError, "se: "),
        ({"difficulty": "easy", "se": 8}, ValueError, "easy"),
        ({"family": 2}, ValueError, "add hardest"),
        ({"hardest": True, "family": 0}, ValueError, "family must be from 1"),
        ({"effort": 0}, ValueError, "effort"),
        ({"first_digit": 0}, ValueError, "first_digit must be from 1 to 9"),
        ({"balance": "no"}, TypeError, "balance must be True or False"),
        ({"skip": 10**18}, ValueError, "skip must be"),
        ({"threads": 0}, ValueError, "threads must be"),
        ({"clues": 17}, ValueError, "17"),
    ],
)
def test_a_bad_option_is_named(options, error, words):
    with pytest.raises(error, match=words):
        sg.Puzzles(**options)[0]
