"""The headline rows beside the release, which show in a few minutes what a change has cost."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .case import Case, against_release
from .cases import MILLION, PUZZLE_SETS, peak_against_release, solving, title_of_solving
from .timing import Bench, Timer

# Two builds of the same code differ by nearly this much.
NO_SLOWER = 0.95

# The row, its command, the usual count and the target. Each runs on one core.
MAKING = [
    ("uniform grids", "--uniform", MILLION, 1.3),
    ("grids as Parquet", "--format parquet", MILLION, 1.5),
    ("uniform grids of 16 x 16", "--size 16 --uniform", 2_000, 2.5),
    ("uniform grids of 25 x 25", "--size 25 --uniform", 400, 2.5),
    ("puzzles of 6 x 6", "puzzles --size 6", 10_000, 2),
    ("puzzles of 8 x 8", "puzzles --size 8", 2_000, 2),
    ("puzzles of 9 x 9", "puzzles", 10_000, NO_SLOWER),
    ("puzzles with their SE", "puzzles --columns se", 2_000, NO_SLOWER),
]


def headline_cases(bench: Bench, sets: dict[str, Path]) -> Iterator[Case]:
    def main_job(over_old: bool, it: Bench, scale: int) -> Timer:
        return it.to_file("-t8", scale * MILLION, over_old)

    def making(line: str, count: int, it: Bench, scale: int) -> Timer:
        return it.ours(f"{line} --seed 1 -qt1 -o /dev/null -c {scale * count}", pin=True)

    def solving_minimal(it: Bench, scale: int) -> Timer:
        line = f"puzzles --seed 1 --format line -c {scale * 100_000}"
        return it.ours(f"solve -t1 {bench.made(f'random-{scale}.txt', line)}", pin=True)

    def verifying(it: Bench, scale: int) -> Timer:
        return it.ours(f"verify {bench.made(f'grids-{scale}.text', f'-c {scale}M')}")

    for where, over_old in (("to a new file", False), ("over an old file", True)):
        title = f"the main job {where}"
        yield against_release(bench, title, NO_SLOWER, partial(main_job, over_old))
    yield peak_against_release(bench, "the main job", "-c 1M -o /dev/null")
    for name, line, count, target in MAKING:
        yield against_release(bench, f"{count:,} {name}", target, partial(making, line, count))
    for name, source in sets.items():
        timer = partial(solving, source, PUZZLE_SETS[name][1])
        yield against_release(bench, title_of_solving(name), 1.2, timer)
    yield against_release(bench, "solve 100,000 minimal puzzles", 1.2, solving_minimal)
    yield against_release(bench, "`verify` of 1M grids", NO_SLOWER, verifying)
