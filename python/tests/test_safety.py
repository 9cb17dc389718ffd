"""No lost file and no wrong label, with no keyword needed."""

import os
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
import zstandard

import sudoku_gen as sg


def test_an_input_that_is_replaced_is_kept():
    text = f"puzzle,rating\n{sg.Puzzles(seed=1)[0][0]},3\n"
    for backup in ["mine.csv.bak", "mine.csv.bak.1"]:
        Path("mine.csv").write_text(text)
        assert sg.convert("mine.csv", output="mine.csv")["backup"] == backup
        assert Path(backup).read_text() == text
    assert sg.convert("mine.csv", output="other.csv")["backup"] is None


def test_an_output_inside_an_input_folder_is_refused():
    sg.write("d", sg.Puzzles(seed=1), splits={"train": 3, "test": 2})
    for source, output, options in [
        ("d/test", "d/manifest.json", {}),
        ("d", "d/more", {"splits": {"train": 100}}),
    ]:
        with pytest.raises(ValueError, match="inside this input"):
            sg.convert(source, output=output, **options)
    assert sg.verify("d")["records"] == 5


@pytest.mark.parametrize("size", [4, 9, 16])
def test_a_wrong_solution_is_never_a_label(size):
    x, y = sg.Puzzles(seed=1, size=size)[:3]
    wrong = y[[0, 2, 2]]
    with pytest.raises(ValueError, match=r"record 1: .*valid=True"):
        sg.write("a.csv", x, wrong)
    with pytest.raises(ValueError, match=r"record 1: .*sg\.score"):
        sg.augment(x, 2, solutions=wrong)
    assert not os.listdir()

    assert sg.write("a.csv", x, wrong, valid=True) == 2
    keep = sg.score(x, wrong)["solved"]
    more, labels = sg.augment(x[keep], 2, solutions=wrong[keep])
    assert len(more) == 4 and (sg.solve(more) == labels).all()


def test_boards_of_another_box_are_an_error_that_names_it():
    x, y = sg.Puzzles(seed=1, box="2x6")[:4]
    replies = [str(grid) for grid in y]
    # These puzzles fit any box, so only their solutions tell.
    empty = np.zeros_like(y)
    for call in [
        lambda **box: sg.reward(replies, x, **box),
        lambda **box: sg.augment(x, 2, solutions=y, **box),
        lambda **box: sg.augment(empty, 2, solutions=y, **box),
        lambda **box: sg.solve(x, size=12, **box),
        lambda **box: sg.score(x, y, **box),
        lambda **box: sg.write("a.npy", x, y, **box),
        lambda **box: sg.read("a.npy", **box),
    ]:
        with pytest.raises(ValueError, match='needs box="2x6"'):
            call()
        call(box="2x6")
    assert sg.reward(replies, x, box=["2x6"] * 4) == [1.0] * 4
    assert sg.reward(replies, x, box="3x4") == [0.0] * 4


def test_one_call_unpacks_a_whole_file():
    puzzles = sg.Puzzles(seed=1, clues=60, count=5_000)
    for name in ["a.csv", "a.csv.gz", "a.csv.zst"]:
        sg.write(name, puzzles)
    text = Path("a.csv").read_bytes()
    assert len(text) > 3 << 18
    assert zlib.decompress(Path("a.csv.gz").read_bytes(), wbits=31) == text
    assert zstandard.decompress(Path("a.csv.zst").read_bytes()) == text


def test_a_mistyped_extension_is_refused():
    with pytest.raises(ValueError, match=r"use \.parquet"):
        sg.write("a.parqet", sg.Puzzles(seed=1), splits={"train": 1})


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
def test_the_cores_are_counted_at_each_call():
    script = """
import os, sudoku_gen as sg
cores = os.sched_getaffinity(0)
os.sched_setaffinity(0, [min(cores)])
x, _ = sg.Puzzles(seed=1, threads=len(cores))[:100]
os.sched_setaffinity(0, cores)
sg.solve(x, threads=len(cores))
masks = [os.sched_getaffinity(int(thread)) for thread in os.listdir("/proc/self/task")]
assert masks.count(cores) > len(cores) or len(cores) == 1, masks
"""
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-c", script], check=True, env=environment)


def test_convert_never_replaces_an_input_that_has_bad_rows(tmp_path):
    path = tmp_path / "mine.csv"
    sg.write(path, sg.Puzzles(seed=1, count=3))
    text = path.read_text() + "n/a,n/a,0,none\n"
    path.write_text(text)
    with pytest.raises(ValueError, match="left as it was"):
        sg.convert(path, output=path, keep_going=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == [text]

    done = sg.convert(path, output=tmp_path / "new.csv", keep_going=True)
    assert (done["unreadable"], done["left_behind"]) == (1, [])


def test_advice_names_keywords_and_leaves_file_names_alone(tmp_path):
    path = tmp_path / "--valid.txt"
    path.write_text("1234341221434321\n")
    with pytest.raises(ValueError, match=r"--valid\.txt.*needs size=4"):
        sg.read(path)
    with pytest.raises(ValueError, match=r"^first_digit"):
        sg.Grids(seed=1, size=4, first_digit=5)
