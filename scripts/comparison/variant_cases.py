"""Killers, jigsaws and diagonal sudoku, against Tatham's Solo and cadical."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .case import Case, speed
from .cases import VARIANTS
from .sat import formula
from .size_cases import against_solo, cadical
from .timing import Bench, Timer

# A title, our flags, Solo's parameters, a count and the target.
MAKING = [
    ("easy killers", "killer --difficulty easy", "3x3kadb", 200, 15),
    ("easy jigsaws", "jigsaw --difficulty easy", "9jdb", 100, 10),
    ("minimal jigsaws", "jigsaw", "9jdu", 20, 10),
    ("easy diagonals", "diagonal --difficulty easy", "3x3xdb", 1_000, 3),
]


def variant_cases(bench: Bench, killers: Path | None) -> Iterator[Case]:
    def solving(path: Path, must_be_unique: bool, _scale: int) -> tuple[Timer, Timer]:
        rows = map(json.loads, path.read_text().splitlines())
        texts = [formula(it["puzzle"], 3, 3, it["solution"] * must_be_unique, it) for it in rows]
        ours = bench.ours(f"solve {path} -t1", pin=True)
        return ours, lambda: sum(cadical(bench, text, not must_be_unique) for text in texts)

    for title, flags, parameters, count, target in MAKING:
        pair = partial(against_solo, bench, f"--variant {flags}", parameters, count)
        yield speed(f"{count:,} {title}", "x Solo", target, pair).published(VARIANTS)
    if killers:
        for unit, must_be_unique in (
            ("x cadical finding a solution", False),
            ("x cadical ruling out a second", True),
        ):
            pair = partial(solving, killers, must_be_unique)
            yield speed("solve 35 very hard killers", unit, 3, pair).published(VARIANTS)
