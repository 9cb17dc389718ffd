#!/usr/bin/env python3
"""Have cadical check puzzles of each variant and size.

Usage: test_variants.py SUDOKU
"""

import json
import subprocess
import sys
from itertools import chain, product

from comparison.sat import Rules, cages_of, formula, is_satisfiable, units_of

BOXES = {6: (2, 3), 8: (2, 4), 9: (3, 3)}


def is_connected(cells: list[int], side: int) -> bool:
    reached = [cells[0]]
    for row, column in (divmod(cell, side) for cell in reached):
        near = (it for it in cells if abs(it // side - row) + abs(it % side - column) == 1)
        reached += [it for it in near if it not in reached]
    return len(reached) == len(cells)


def check_shapes(row: Rules, side: int) -> None:
    if row["variant"] == "killer":
        cages = [cells for _, cells in cages_of(row["cages"], side)]
        assert sorted(chain(*cages)) == list(range(side * side))
        assert all(len(cells) > 1 and is_connected(cells, side) for cells in cages)
    elif row["variant"] == "jigsaw":
        assert "".join(dict.fromkeys(row["regions"])) == "ABCDEFGHI"[:side]
        assert all(is_connected(cells, side) for cells in units_of(*BOXES[side], row))


def check(row: Rules, side: int, clues: int | None) -> None:
    def is_solvable(board: str, other_than: str = "", rules: Rules = row) -> bool:
        return is_satisfiable(formula(board, *BOXES[side], other_than, rules))

    puzzle, solution = row["puzzle"], row["solution"]
    given = [cell for cell, clue in enumerate(puzzle) if clue != "."]
    assert "." not in solution and all(puzzle[cell] == solution[cell] for cell in given)
    assert is_solvable(solution) and not is_solvable(puzzle, solution)
    assert not is_solvable(solution, rules={}) or is_solvable(puzzle, solution, rules={})
    check_shapes(row, side)
    if clues or row["variant"] == "killer":
        assert len(given) == (clues or 0)
    else:
        assert all(is_solvable(f"{puzzle[:it]}.{puzzle[it + 1 :]}", solution) for it in given)


def main() -> None:
    for variant, side in product(("killer", "jigsaw", "diagonal"), BOXES):
        fullest = side * side - 4
        for flags, clues in (
            ("-c 1", None),
            ("-c 3 --difficulty easy,medium,extreme --balance", None),
            (f"-c 1 --clues {3 * side} --symmetry diagonal", 3 * side),
            (f"-c 1 --clues {fullest - 4}", fullest - 4),
        ):
            line = f"puzzles --variant {variant} --size {side} {flags} --seed 1 --format jsonl -qo-"
            rows = subprocess.check_output([sys.argv[1], *line.split()], text=True).splitlines()
            assert rows, line
            for row in rows:
                check(json.loads(row), side, clues)
    print("Puzzles of each variant have one solution, and need their rule")


if __name__ == "__main__":
    main()
