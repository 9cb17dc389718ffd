"""Seeded sequences: indexing, batches and pickling. The records are made natively."""

import operator
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, ClassVar, Generic, Literal, SupportsIndex, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from ._board import Board
from ._native import Source

Array = NDArray[np.uint8]
# A position, and how many records are taken from there on.
Run = tuple[int, int]
One = TypeVar("One")
Many = TypeVar("Many")

_MOST_RECORDS = 2**36

# That of manifests too. `_sequences` opens the pickles that have none.
_FORMAT_VERSION = 3

# Workers are slow to wake, and idle while the last of them ends a call. So quick batches are made
# several at a time: for about this long, and up to this many records.
_SECONDS_AHEAD = 0.1
_RECORDS_AHEAD = 2**15


class _Seeded(Generic[One, Many]):
    """Record n depends on the seed, the options and n, and on nothing else."""

    _source: Source
    _positions: range
    _options: dict[str, Any]
    # The arrays in a batch, and the records that a plain loop makes at a time.
    _ARRAYS: ClassVar[int]
    _STRIDE: ClassVar[int]

    def _start(self: Any, source: Source) -> None:
        # The class is frozen. A fresh seed must show in its repr and its pickle, but the pickle
        # leaves the usual first digit open, since splits have another.
        vars(self).update(seed=source.seed)
        options = {field.name: getattr(self, field.name) for field in fields(self)}
        vars(self).update(_options=options, first_digit=source.first_digit or "any")
        vars(self).update(_source=source, _positions=range(source.start, source.stop))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (_FORMAT_VERSION, self.__class__, self._options)

    def __len__(self) -> int:
        return _length(self._positions)

    def __bool__(self) -> bool:
        return bool(self._positions)

    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[np.integer[Any]]) -> Many: ...
    @overload
    def __getitem__(self, index: SupportsIndex) -> One: ...
    def __getitem__(self, index: Any) -> Any:
        """One record, or a batch for a slice or a list of indices."""
        if isinstance(index, slice):
            return _together(self._make(_runs(self._positions[index])))
        if isinstance(index, tuple) or np.ndim(index) == 0:
            return self.__getitems__([index])[0]
        return _together(self._make(_runs([self._position(it) for it in index])))

    def __getitems__(self, indices: Sequence[SupportsIndex]) -> list[One]:
        """Several single records. PyTorch's loader asks for a batch this way."""
        return self._singles([self._position(index) for index in indices])

    def __iter__(self) -> Iterator[One]:
        # The first record should not wait for many others, which may be slow to find.
        rest, size = self._positions, 1
        while rest:
            yield from self._singles(rest[:size])
            rest, size = rest[size:], min(2 * size, self._STRIDE)

    def batches(
        self, size: int, start: int = 0, shard: tuple[int, int] = (0, 1)
    ) -> "Batches[Many]":
        """Batches of `size` records, from index `start` on. Only the last may be shorter.

        With `shard=(rank, world)` it gives every `world`th batch from number `rank`, so shards
        never overlap. To resume after each has taken n batches, start at `n * world * size`.

        >>> batches = sg.Grids(seed=1).batches(256, shard=(1, 4))
        >>> bool((next(batches) == sg.Grids(seed=1)[256:512]).all())
        True
        """
        rank, world = map(operator.index, shard)
        if operator.index(size) < 1 or operator.index(start) < 0:
            raise ValueError(f"size must be from 1 and start from 0, not {size} and {start}")
        if not 0 <= rank < world:
            raise ValueError(f"shard must be (rank, world) with 0 <= rank < world, not {shard}")
        return Batches(self, self._positions[start::size][rank::world], int(size))

    def _position(self, index: SupportsIndex) -> int:
        if isinstance(index, bool | np.bool_):
            raise TypeError("an index must be a whole number, not a truth value")
        try:
            return self._positions[operator.index(index)]
        except IndexError:
            raise IndexError(f"the sequence has no record {index}") from None

    def _singles(self, positions: Sequence[int]) -> list[One]:
        arrays = self._make(_runs(positions))
        boards = ([board.view(Board) for board in it] for it in arrays[:2])
        return [_together(record) for record in zip(*boards, *arrays[2:], strict=True)]

    def _make(self, runs: list[Run]) -> list[Array]:
        if self._options.get("variant") is not None:
            return self._source.variants(runs)
        side = self._source.side
        shape = (sum(count for _, count in runs), side, side)
        arrays = [np.empty(shape, np.uint8) for _ in range(self._ARRAYS)]
        self._source.fill(runs, *arrays)
        return arrays


def _unpickle(version: int, kind: type, options: dict[str, Any]) -> Any:
    if version > _FORMAT_VERSION:
        raise ValueError(f"this pickle has format version {version}, which needs a later release")
    return kind(**options)


def _length(numbers: range) -> int:
    """Python has no length above `sys.maxsize`. Indexing goes on past it."""
    return len(numbers[: sys.maxsize])


def _together(parts: Sequence[Any]) -> Any:
    """A grid stands alone, and a puzzle with its solution and any cages or regions."""
    return parts[0] if len(parts) == 1 else tuple(parts)


def _runs(positions: Sequence[int]) -> list[Run]:
    if positions[_MOST_RECORDS:]:
        raise MemoryError("no array holds that many boards; give the slice an end")
    if isinstance(positions, range) and positions.step == 1:
        return [(positions.start, len(positions))]
    return [(position, 1) for position in positions]


@dataclass(frozen=True)
class Grids(_Seeded[Board, Array]):
    """The distinct solved grids of a seed: the same that `sudoku -c` writes.

    The options are the command's flags. Without a seed it takes a fresh one, and without a count
    it has all the grids of that seed. By default, grids of 9 x 9 come from the fast method and
    start with 4. `uniform=True` makes every grid equally likely, and is the default in splits and
    at other sizes.

    >>> grids = sg.Grids(seed=1)
    >>> grids[:1000].shape, str(grids[0])[:9]
    ((1000, 9, 9), '476291358')
    """

    seed: int | None = None
    _: KW_ONLY
    size: int | str | None = None
    box: str | tuple[int, int] | None = None
    uniform: bool | None = None
    first_digit: int | Literal["any", "usual"] = "usual"
    skip: int = 0
    count: int | None = None
    threads: int | None = None

    _ARRAYS: ClassVar[int] = 1
    _STRIDE: ClassVar[int] = 4096

    def __post_init__(self) -> None:
        self._start(Source.grids(self))


@dataclass(frozen=True)
class Puzzles(_Seeded[tuple[Board, ...], tuple[Array, ...]]):
    """The puzzles of a seed, each with its solution: the same that `sudoku puzzles` writes.

    The options are the command's flags. `clues` and `se` take a number or a pair with both ends
    included, and an end of `se` may be None. `difficulty` and `technique` take a name or a list.
    Sequences with different filters are unrelated, unless they have `share_solutions=True`.

    >>> puzzles = sg.Puzzles(seed=1, clues=(28, 32), difficulty=["easy", "medium"])
    >>> x, y = next(puzzles.batches(5))
    >>> sorted((x > 0).sum(axis=(1, 2)).tolist())
    [28, 29, 30, 31, 32]

    A killer has a third array, with the number of each cell's cage, from 1, and that cage's sum.
    A jigsaw's has the number of each cell's region, from 0.

    >>> x, y, cages = sg.Puzzles(seed=1, variant="killer")[:4]
    >>> cages.shape, bool((sg.solve(x, cages=cages) == y).all())
    ((4, 9, 9, 2), True)
    """

    seed: int | None = None
    _: KW_ONLY
    size: int | str | None = None
    box: str | tuple[int, int] | None = None
    variant: str | None = None
    clues: int | tuple[int, int] | range | None = None
    difficulty: str | Sequence[str] | None = None
    se: float | tuple[float | None, float | None] | None = None
    technique: str | Sequence[str] | None = None
    balance: bool = False
    search: bool | None = None
    share_solutions: bool = False
    hardest: bool = False
    family: int | None = None
    effort: float = 1.0
    solutions: str = "one"
    symmetry: str = "none"
    first_digit: int | Literal["any"] = "any"
    skip: int = 0
    count: int | None = None
    threads: int | None = None

    _ARRAYS: ClassVar[int] = 2
    _STRIDE: ClassVar[int] = 64

    def __post_init__(self) -> None:
        # A list that its owner changed later would change what the pickle makes.
        lists = {name: tuple(it) for name, it in vars(self).items() if isinstance(it, list)}
        vars(self).update(lists)
        self._start(Source.puzzles(self))


class Batches(Generic[Many]):
    """An iterator over batches, which pickles with its place. Threads may share one.

    It can be indexed too, so it suits `DataLoader(batches, batch_size=None, num_workers=4)`.
    """

    def __init__(self, sequence: _Seeded[Any, Many], starts: range, size: int) -> None:
        self._sequence, self._starts, self._size = sequence, starts, size
        self._taken, self._at_once = 0, 1
        self._ready: deque[Many] = deque()
        # One for each process, since a fork may copy a lock that another thread holds.
        self._locks: dict[int, threading.Lock] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_ready": deque(), "_locks": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _locks={})

    def __len__(self) -> int:
        return _length(self._starts)

    def __getitem__(self, index: SupportsIndex) -> Many:
        return self._make([self._starts[operator.index(index)]])[0]

    def __iter__(self) -> "Batches[Many]":
        return self

    def __next__(self) -> Many:
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            return self._take()

    def _take(self) -> Many:
        if not self._ready:
            began = time.perf_counter()
            self._ready.extend(self._make(self._starts[self._taken :][: self._at_once]))
            is_quick = time.perf_counter() - began < _SECONDS_AHEAD
            if is_quick and 2 * self._at_once * self._size <= _RECORDS_AHEAD:
                self._at_once *= 2
        if not self._ready:
            raise StopIteration
        self._taken += 1
        return self._ready.popleft()

    def _make(self, starts: Sequence[int]) -> list[Many]:
        size, stop = self._size, self._sequence._positions.stop
        arrays = self._sequence._make([(start, min(size, stop - start)) for start in starts])
        offsets = range(0, len(starts) * size, size)
        return [_together([array[at : at + size] for array in arrays]) for at in offsets]
