from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, Literal, SupportsIndex, TypeAlias, final, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._board import Board
from ._seeded import Grids, Puzzles

_Array: TypeAlias = NDArray[np.uint8]
_Path: TypeAlias = str | PathLike[str]
# Only these types tell that they are one board. An array or a list may be one or a batch.
_One: TypeAlias = str | bytes | Board
_Boards: TypeAlias = ArrayLike | Sequence[Any]
_Number: TypeAlias = SupportsIndex | None
_Size: TypeAlias = SupportsIndex | str | None
_Box: TypeAlias = str | tuple[int, int] | None
# The value of the keyword variant, cages or regions.
_Rule: TypeAlias = str | ArrayLike | Sequence[Any] | None

__all__ = [
    "TECHNIQUES",
    "VERSION",
    "Source",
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
    "to_array",
    "to_line",
    "to_svg",
    "trace",
    "unrank",
    "verify",
    "write",
]

TECHNIQUES: tuple[str, ...]
VERSION: str

@overload
def solve(  # type: ignore[overload-overlap]
    puzzles: _One, *, size: _Size = None, box: _Box = None, threads: _Number = None, **rules: _Rule
) -> Board | None: ...
@overload
def solve(
    puzzles: _Boards,
    *,
    size: _Size = None,
    box: _Box = None,
    threads: _Number = None,
    **rules: _Rule,
) -> _Array: ...
@overload
def count_solutions(
    puzzles: _One,
    limit: _Number = None,
    *,
    size: _Size = None,
    box: _Box = None,
    threads: _Number = None,
    **rules: _Rule,
) -> int: ...
@overload
def count_solutions(
    puzzles: _Boards,
    limit: _Number = None,
    *,
    size: _Size = None,
    box: _Box = None,
    threads: _Number = None,
    **rules: _Rule,
) -> Any: ...
def grade(
    puzzles: _Boards,
    *,
    size: _Size = None,
    box: _Box = None,
    threads: _Number = None,
    **rules: _Rule,
) -> dict[str, Any]: ...
def rate(puzzles: _Boards, *, threads: _Number = None) -> dict[str, Any]: ...
def score(
    puzzles: _Boards | _Path,
    answers: _Boards | dict[str, Any] | _Path | None = None,
    *,
    answer_column: str | None = None,
    report: bool = False,
    by: str | None = None,
    size: _Size = None,
    box: _Box = None,
    threads: _Number = None,
    **rules: _Rule,
) -> dict[str, Any]: ...
def reward(
    completions: _Boards,
    puzzle: _Boards | None,
    *,
    partial: bool = False,
    strict: bool = False,
    size: _Size | list[Any] = None,
    box: _Box | list[Any] = None,
    **columns: Any,
) -> list[float | Any]: ...
@overload
def explain(
    puzzles: _One,
    steps: _Number = None,
    *,
    hint: bool = False,
    size: _Size = None,
    box: _Box = None,
    threads: _Number = None,
    **rules: _Rule,
) -> list[Step] | None: ...
@overload
def explain(
    puzzles: _Boards,
    steps: _Number = None,
    *,
    hint: bool = False,
    size: _Size = None,
    box: _Box = None,
    threads: _Number = None,
    **rules: _Rule,
) -> Any: ...
@overload
def moves(  # type: ignore[overload-overlap]
    puzzles: _One, *, size: _Size = None, box: _Box = None, threads: _Number = None, **rules: _Rule
) -> _Array | None: ...
@overload
def moves(
    puzzles: _Boards,
    *,
    size: _Size = None,
    box: _Box = None,
    threads: _Number = None,
    **rules: _Rule,
) -> _Array: ...
@overload
def trace(
    puzzles: _One, *, size: _Size = None, box: _Box = None, threads: _Number = None, **rules: _Rule
) -> _Array | None: ...
@overload
def trace(
    puzzles: _Boards,
    *,
    size: _Size = None,
    box: _Box = None,
    threads: _Number = None,
    **rules: _Rule,
) -> Any: ...
@overload
def prompt(
    puzzles: _One,
    prompt: str | None = None,
    *,
    board: str = "line",
    blank: str = ".",
    symbols: str | None = None,
    size: _Size = None,
    box: _Box = None,
    threads: _Number = None,
    **rules: _Rule,
) -> str: ...
@overload
def prompt(
    puzzles: _Boards,
    prompt: str | None = None,
    *,
    board: str = "line",
    blank: str = ".",
    symbols: str | None = None,
    size: _Size = None,
    box: _Box = None,
    threads: _Number = None,
    **rules: _Rule,
) -> Any: ...
@overload
def completion(
    puzzles: _One,
    *,
    think: str | None = None,
    board: str = "line",
    symbols: str | None = None,
    size: _Size = None,
    box: _Box = None,
    threads: _Number = None,
    **rules: _Rule,
) -> str | None: ...
@overload
def completion(
    puzzles: _Boards,
    *,
    think: str | None = None,
    board: str = "line",
    symbols: str | None = None,
    size: _Size = None,
    box: _Box = None,
    threads: _Number = None,
    **rules: _Rule,
) -> Any: ...
@overload
def canonical(boards: _One, *, threads: _Number = None) -> Board: ...
@overload
def canonical(boards: _Boards, *, threads: _Number = None) -> _Array: ...
@overload
def augment(
    boards: _Boards,
    copies: _Number = None,
    *,
    solutions: None = None,
    seed: _Number = None,
    size: _Size = None,
    box: _Box = None,
    threads: _Number = None,
) -> _Array: ...
@overload
def augment(
    boards: _Boards,
    copies: _Number = None,
    *,
    solutions: _Boards,
    seed: _Number = None,
    size: _Size = None,
    box: _Box = None,
    threads: _Number = None,
) -> tuple[_Array, _Array]: ...
@overload
def rank(grids: _One, *, threads: _Number = None) -> int: ...
@overload
def rank(grids: _Boards, *, threads: _Number = None) -> Any: ...
@overload
def unrank(ranks: int | np.integer[Any], *, threads: _Number = None) -> Board: ...
@overload
def unrank(ranks: Iterable[SupportsIndex], *, threads: _Number = None) -> _Array: ...
def read(
    path: _Path | Sequence[_Path],
    *more: _Path,
    keep_going: bool = False,
    puzzle_column: str | None = None,
    solution_column: str | None = None,
    size: _Size = None,
    box: _Box = None,
    symbols: str | None = None,
    **rules: _Rule,
) -> tuple[Any, ...]: ...
def write(
    path: _Path,
    boards: _Boards | Grids | Puzzles,
    solutions: _Boards | None = None,
    *,
    format: str | None = None,
    columns: str | Sequence[str] | None = None,
    blank: str = ".",
    line_ending: str = "lf",
    board: str = "line",
    no_header: bool = False,
    prompt: str | None = None,
    think: str | None = None,
    title: str | None = None,
    compression: str | None = None,
    splits: dict[str, int] | None = None,
    parts: _Number = None,
    valid: bool = False,
    sync: bool = False,
    size: _Size = None,
    box: _Box = None,
    symbols: str | None = None,
    threads: _Number = None,
    **rules: _Rule,
) -> int: ...
def verify(
    *inputs: _Path | _Boards,
    solutions: _Boards | None = None,
    up_to_symmetry: bool = False,
    distinct_solutions: bool = False,
    count: _Number = None,
    first_digit: _Number | Literal["any"] = None,
    keep_going: bool = False,
    memory: _Number = None,
    puzzle_column: str | None = None,
    solution_column: str | None = None,
    size: _Size = None,
    box: _Box = None,
    symbols: str | None = None,
    threads: _Number = None,
    **rules: _Rule,
) -> dict[str, Any]: ...
def stats(
    *inputs: _Path | _Boards,
    columns: str | Sequence[str] | None = None,
    keep_going: bool = False,
    memory: _Number = None,
    puzzle_column: str | None = None,
    solution_column: str | None = None,
    size: _Size = None,
    box: _Box = None,
    symbols: str | None = None,
    threads: _Number = None,
    **rules: _Rule,
) -> dict[str, Any]: ...
def convert(
    *inputs: _Path | _Boards,
    output: _Path,
    keep_going: bool = False,
    valid: bool = False,
    difficulty: str | Sequence[str] | None = None,
    se: float | tuple[float | None, float | None] | None = None,
    dedupe: str | None = None,
    exclude: _Path | _Boards | None = None,
    exclude_by: str | None = None,
    sort: str | None = None,
    splits: dict[str, float] | None = None,
    augment: _Number = None,
    clues: int | tuple[int, int] | range | None = None,
    canonical: bool = False,
    seed: _Number = None,
    memory: _Number = None,
    format: str | None = None,
    columns: str | Sequence[str] | None = None,
    blank: str | None = None,
    line_ending: str = "lf",
    board: str = "line",
    no_header: bool = False,
    prompt: str | None = None,
    think: str | None = None,
    title: str | None = None,
    compression: str | None = None,
    sync: bool = False,
    puzzle_column: str | None = None,
    solution_column: str | None = None,
    size: _Size = None,
    box: _Box = None,
    symbols: str | None = None,
    threads: _Number = None,
    **rules: _Rule,
) -> dict[str, Any]: ...
def to_array(board: _Boards, size: _Size = None) -> Board: ...
def to_line(board: _Boards) -> str: ...
def to_svg(board: _Boards) -> str: ...

@final
class Step:
    @property
    def technique(self) -> str: ...
    @property
    def se(self) -> float | None: ...
    @property
    def text(self) -> str: ...
    @property
    def place(self) -> list[tuple[int, int, int]]: ...
    @property
    def remove(self) -> list[tuple[int, int, int]]: ...
    def to_dict(self) -> dict[str, Any]: ...
    def _repr_svg_(self) -> str: ...
    def _repr_html_(self) -> str: ...

@final
class Source:
    @staticmethod
    def grids(options: Grids) -> Source: ...
    @staticmethod
    def puzzles(options: Puzzles) -> Source: ...
    @property
    def seed(self) -> int: ...
    @property
    def first_digit(self) -> int | None: ...
    @property
    def side(self) -> int: ...
    @property
    def start(self) -> int: ...
    @property
    def stop(self) -> int: ...
    def variants(self, runs: list[tuple[int, int]]) -> list[_Array]: ...
    def fill(
        self, runs: list[tuple[int, int]], boards: _Array, solutions: _Array | None = None
    ) -> None: ...
