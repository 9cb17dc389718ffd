"""A sudoku of any size or variant as a formula for a SAT solver."""

import re
import subprocess
from collections.abc import Iterator, Mapping
from itertools import combinations

DIGITS = "123456789ABCDEFGHIJKLMNOP"
SATISFIABLE, UNSATISFIABLE = 10, 20

# A record's columns variant, cages and regions. Plain sudoku has none.
Rules = Mapping[str, str]
PLAIN: Rules = {}


def cages_of(text: str, side: int) -> Iterator[tuple[int, list[int]]]:
    """The sum and the cells of each cage."""
    for cage in text.split():
        total, *lines = map(int, re.findall(r"\d+", cage))
        pairs = zip(lines[::2], lines[1::2], strict=True)
        yield total, [(row - 1) * side + column - 1 for row, column in pairs]


def units_of(rows: int, columns: int, rules: Rules) -> list[list[int]]:
    side = rows * columns
    units: dict[tuple[str, object], list[int]] = {}
    for cell in range(side * side):
        row, column = divmod(cell, side)
        block = rules["regions"][cell] if "regions" in rules else (row // rows, column // columns)
        for unit in (("row", row), ("column", column), ("block", block)):
            units.setdefault(unit, []).append(cell)
    diagonals = [
        [it * (side + 1) for it in range(side)],
        [(it + 1) * (side - 1) for it in range(side)],
    ]
    return [*units.values(), *(diagonals if rules.get("variant") == "diagonal" else [])]


def formula(
    puzzle: str, rows: int, columns: int, other_than: str = "", rules: Rules = PLAIN
) -> str:
    """In DIMACS form, for boxes of `rows` by `columns`. It rules out the grid `other_than`."""
    side = rows * columns
    digits = range(side)

    def claim(cell: int, digit: int) -> int:
        return cell * side + digit + 1

    def claims_of(board: str) -> list[int]:
        return [claim(cell, DIGITS.index(it)) for cell, it in enumerate(board) if it != "."]

    units = units_of(rows, columns, rules)
    needs = [[claim(cell, digit) for digit in digits] for cell in range(side * side)]
    needs += [[claim(cell, it) for cell in unit] for unit in units for it in digits]
    clauses = [[clue] for clue in claims_of(puzzle)] + needs
    clauses += [[-one, -other] for need in needs for one, other in combinations(need, 2)]
    clauses += [[-it for it in claims_of(other_than)]] if other_than else []

    # A cage has a variable for each set of digits with its size and sum.
    last = side**3
    for total, cells in cages_of(rules.get("cages", ""), side):
        fitting = [it for it in combinations(digits, len(cells)) if sum(it) + len(it) == total]
        sets = dict(enumerate(fitting, last + 1))
        last += len(sets)
        clauses += [list(sets), *([-one, -other] for one, other in combinations(sets, 2))]
        for digit in digits:
            places = [claim(cell, digit) for cell in cells]
            choices = [choice for choice, chosen in sets.items() if digit in chosen]
            clauses += [[-one, -other] for one, other in combinations(places, 2)]
            clauses += [[-place, *choices] for place in places] + [[-it, *places] for it in choices]
    lines = (" ".join(map(str, clause)) + " 0\n" for clause in clauses)
    return f"p cnf {last} {len(clauses)}\n{''.join(lines)}"


def is_satisfiable(text: str) -> bool:
    """Asks cadical."""
    status = subprocess.run(
        ["cadical", "-q"], input=text, text=True, capture_output=True
    ).returncode
    assert status in (SATISFIABLE, UNSATISFIABLE)
    return status == SATISFIABLE
