"""The other sizes, against the write floor, Tatham's Solo and cadical."""

import random
import subprocess
import time
from collections.abc import Iterator
from functools import partial

from .case import Case, Reading, cost, duration, rounded, speed
from .cases import MILLION, SIZES
from .sat import SATISFIABLE, UNSATISFIABLE, formula
from .timing import Bench, Timer, pinned

SOLO = "/usr/games/sgt-solo"
BYTES_AT_16 = 625

# Backtracking is at its worst near this share of clues.
HARDEST_SHARE = 0.45


def against_solo(
    bench: Bench, flags: str, parameters: str, count: int, scale: int
) -> tuple[Timer, Timer]:
    ours = bench.ours(f"puzzles {flags} -qt1 -o- -c {scale * count}", pin=True)
    solo = [SOLO, "--generate", str(scale * count), parameters]
    return ours, partial(bench.seconds, solo, pin=True)


def cadical(bench: Bench, text: str, is_satisfiable: bool = True) -> float:
    path = bench.folder / "puzzle.cnf"
    path.write_text(text)
    with pinned(True):
        started = time.perf_counter()
        status = subprocess.call(["cadical", "-q", path], stdout=subprocess.DEVNULL)
        assert status == (SATISFIABLE if is_satisfiable else UNSATISFIABLE)
        return time.perf_counter() - started


def size_cases(bench: Bench) -> Iterator[Case]:
    def to_file(scale: int) -> tuple[Timer, Timer]:
        large = bench.with_grid_bytes(BYTES_AT_16)
        grids = scale * MILLION
        return large.to_file("--size 16 --uniform=false", grids), large.floor(grids)

    def slowest_solve(scale: int, _runs: int) -> Reading:
        line = f"--size 25 --seed 1 --format line -c {scale * 100}"
        grids = (bench.folder / bench.made(f"large-{scale}.txt", line)).read_text().split()
        draws = random.Random(1)
        pairs = []
        for grid in grids:
            given = set(draws.sample(range(len(grid)), round(HARDEST_SHARE * len(grid))))
            puzzle = "".join(it if cell in given else "." for cell, it in enumerate(grid))
            (bench.folder / "puzzle.txt").write_text(puzzle)
            ours = bench.ours("solve puzzle.txt --size 25 -t1", pin=True)
            pairs.append((ours(), cadical(bench, formula(puzzle, 5, 5))))
        ours_at_worst, other = max(pairs, key=lambda pair: pair[0] / pair[1])
        return Reading(ours_at_worst / other, duration(ours_at_worst), duration(other))

    def peak(_scale: int, _runs: int) -> Reading:
        line = "--size 25 --uniform=false -c 3M -qt8 -o-"
        most = max(bench.peak_mib(line, delay=1) for _ in range(3))
        return Reading(most, f"{rounded(most)} MiB")

    title = "1M grids of 16 x 16 to a new file, `--uniform=false`"
    yield cost(title, "x its floor", 4, to_file).published(SIZES, "all")
    for edge, count, target in ((4, 100, 25), (5, 10, 100)):
        title = f"{count} easy puzzles of {edge * edge} x {edge * edge}"
        flags = f"--size {edge * edge} --difficulty easy"
        pair = partial(against_solo, bench, flags, f"{edge}x{edge}dba", count)
        yield speed(title, "x Solo", target, pair).published(SIZES)
    title = "solve a 25 x 25 with 45% given, the worst of 100"
    yield Case(title, "x cadical", 10, slowest_solve).published(SIZES)
    yield Case("peak memory, 3M fast grids of 25 x 25", "MiB", 64, peak).published(SIZES, "8")
