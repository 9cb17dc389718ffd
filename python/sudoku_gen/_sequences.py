"""The migration of pickles that have no version. They call these names, with every option."""

from typing import Any

from . import _seeded
from ._seeded import Batches, Grids

__all__ = ["Batches", "Grids", "Puzzles"]


def Puzzles(**options: Any) -> _seeded.Puzzles:
    """When these pickles were made, every filter shared the solutions of its seed."""
    return _seeded.Puzzles(**options, share_solutions=True)
