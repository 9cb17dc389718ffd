"""Workers of a loader, other threads, and Ctrl-C."""

import multiprocessing
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import sudoku_gen as sg

METHODS = [it for it in ("fork", "spawn") if it in multiprocessing.get_all_start_methods()]


@pytest.fixture
def heeding_ctrl_c():
    """A background job starts with Ctrl-C ignored, and would pass that on to its children."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


def take_shard(puzzles, rank):
    x, y = map(np.concatenate, zip(*puzzles.batches(16, shard=(rank, 3)), strict=True))
    assert np.array_equal(sg.solve(x), y)
    return y


@pytest.mark.parametrize("method", METHODS)
def test_workers_take_disjoint_shards_after_the_parent_has_used_its_threads(method):
    puzzles = sg.Puzzles(clues=40, count=200)
    _, whole = puzzles[:]
    with multiprocessing.get_context(method).Pool(3) as pool:
        shards = pool.starmap_async(take_shard, [(puzzles, rank) for rank in range(3)]).get(120)
    assert sorted(map(bytes, np.concatenate(shards))) == sorted(map(bytes, whole))
    assert np.array_equal(puzzles[:][1], whole)


@pytest.mark.parametrize("method", METHODS)
def test_the_loader_of_pytorch(method):
    data = pytest.importorskip("torch.utils.data")
    puzzles = sg.Puzzles(seed=1, clues=40, count=100)
    whole = puzzles[:]
    workers = {"num_workers": 2, "multiprocessing_context": method, "timeout": 120}
    for loader in [
        data.DataLoader(puzzles, batch_size=16, **workers),
        data.DataLoader(puzzles.batches(16), batch_size=None, **workers),
    ]:
        batches = list(loader)
        assert np.array_equal(np.concatenate([np.stack(it) for it in batches], axis=1), whole)
        assert np.array_equal(sg.solve(batches[0][0]), batches[0][1])
    x, _ = next(iter(data.DataLoader(sg.Puzzles(seed=1, clues=40), batch_size=4, **workers)))
    assert np.array_equal(x, whole[0][:4])


def test_threads_can_call_at_once(pairs):
    with ThreadPoolExecutor(8) as pool:
        solved = pool.map(lambda at: sg.solve(pairs[0], threads=1 + at % 6), range(60))
        assert all(np.array_equal(solutions, pairs[1]) for solutions in solved)


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="it needs POSIX signals")
def test_another_thread_runs_during_an_endless_call(heeding_ctrl_c):
    threading.Timer(0.2, signal.pthread_kill, (threading.get_ident(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        sg.count_solutions("." * 81, 2**62)
    assert sg.count_solutions(["." * 81], 7).tolist() == [7]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")
@pytest.mark.parametrize(
    "call",
    [
        "sg.Puzzles(1)[:5_000_000]",
        "sg.Puzzles(1, se=(10.5, None), effort=99)[0]",
        "sg.Puzzles(1, se=(11.6, None))[0]",
        "sg.rate(np.tile(x, (5000, 1, 1)))",
        "sg.explain(np.tile(x, (5000, 1, 1)))",
        "sg.write('old.csv', sg.Puzzles(1, count=10**7))",
    ],
)
def test_ctrl_c_stops_a_call_that_would_take_minutes(call, tmp_path, heeding_ctrl_c):
    (tmp_path / "old.csv").write_text("old")
    setup = "import numpy as np, sudoku_gen as sg; x, _ = sg.Puzzles(1)[:100]; print(flush=True)"
    arguments = [sys.executable, "-c", f"{setup}; {call}"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        time.sleep(0.5)
        child.send_signal(signal.SIGINT)
        try:
            assert b"KeyboardInterrupt" in child.communicate(timeout=10)[1]
        finally:
            child.kill()
    assert [(it.name, it.read_text()) for it in tmp_path.iterdir()] == [("old.csv", "old")]
