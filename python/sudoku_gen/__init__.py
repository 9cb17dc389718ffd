"""Sudoku data in bulk: fast and reproducible.

A board is a square of uint8, with 0 for a blank: 9 x 9, or any `size` from 4 to 25. Functions take
one board or a batch, as strings, nested lists or arrays.

>>> puzzles = sg.Puzzles(seed=1, clues=30)
>>> x, y = puzzles[:256]
>>> x.shape, bool((sg.solve(x) == y).all())
((256, 9, 9), True)
"""

from . import _native
from ._board import Board
from ._native import (
    TECHNIQUES,
    Step,
    augment,
    canonical,
    completion,
    convert,
    count_solutions,
    explain,
    grade,
    moves,
    prompt,
    rank,
    rate,
    read,
    reward,
    score,
    solve,
    stats,
    trace,
    unrank,
    verify,
    write,
)
from ._seeded import Batches, Grids, Puzzles

__version__ = _native.VERSION

__all__ = [
    "TECHNIQUES",
    "Batches",
    "Board",
    "Grids",
    "Puzzles",
    "Step",
    "augment",
    "canonical",
    "completion",
    "convert",
    "count_solutions",
    "explain",
    "grade",
    "moves",
    "prompt",
    "rank",
    "rate",
    "read",
    "reward",
    "score",
    "solve",
    "stats",
    "trace",
    "unrank",
    "verify",
    "write",
]
