"""One board, as an array that can show itself."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native


class Board(np.ndarray[Any, np.dtype[np.uint8]]):
    """One board: a square of uint8, which prints as its cells and draws itself in a notebook.

    Every single board that this package returns is one. Make one from any other form:

    >>> board = sg.Board("5" + "." * 80)
    >>> int(board[0, 0]), str(board)[:3]
    (5, '5..')
    """

    __module__ = "sudoku_gen"

    def __new__(cls, board: ArrayLike, *, size: int | str | None = None) -> "Board":
        return _native.to_array(board, size).view(cls)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """A sum or a comparison is no board."""
        return array.view(np.ndarray)[()]

    def argsort(self, *args: Any, **kwargs: Any) -> Any:
        """Nor are indices, though they too are small numbers."""
        return self.view(np.ndarray).argsort(*args, **kwargs)

    def argpartition(self, *args: Any, **kwargs: Any) -> Any:
        return self.view(np.ndarray).argpartition(*args, **kwargs)

    def __str__(self) -> str:
        return self._if_whole(_native.to_line) or str(self.view(np.ndarray))

    def _repr_svg_(self) -> str | None:
        return self._if_whole(_native.to_svg)

    def _if_whole(self, show: Callable[["Board"], str]) -> str | None:
        """A row or a copy of another type is of this class too."""
        try:
            return show(self)
        except (TypeError, ValueError):
            return None
