"""A sudoku of any size as a formula for a SAT solver."""

from itertools import combinations

DIGITS = "123456789ABCDEFGHIJKLMNOP"


def formula(puzzle: str, rows: int, columns: int, other_than: str = "") -> str:
    """In DIMACS form, for boxes of `rows` by `columns`. It rules out the grid `other_than`."""
    side = rows * columns
    cells = range(side * side)

    def claim(cell: int, digit: int) -> int:
        return cell * side + digit + 1

    units: dict[tuple[str, int], list[int]] = {}
    for cell in cells:
        row, column = divmod(cell, side)
        box = row // rows * rows + column // columns
        for unit in (("row", row), ("column", column), ("box", box)):
            units.setdefault(unit, []).append(cell)
    needs = [[claim(cell, digit) for digit in range(side)] for cell in cells]
    needs += [[claim(cell, it) for cell in unit] for unit in units.values() for it in range(side)]

    def claims_of(board: str) -> list[int]:
        return [claim(cell, DIGITS.index(it)) for cell, it in enumerate(board) if it != "."]

    clauses = [[clue] for clue in claims_of(puzzle)] + needs
    clauses += [[-one, -other] for need in needs for one, other in combinations(need, 2)]
    clauses += [[-it for it in claims_of(other_than)]] if other_than else []
    lines = (" ".join(map(str, clause)) + " 0\n" for clause in clauses)
    return f"p cnf {side**3} {len(clauses)}\n{''.join(lines)}"
